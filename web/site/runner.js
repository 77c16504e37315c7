// What the Query and Check views share: some fields, a button that sends them, and a result that may be out of date.
import { askWithStop, byId, element, replaceText, showError } from "./dom.js";
import { cancel } from "./engine.js";
import { fieldsOf, save } from "./state.js";

/** Return the actions of a view. `fields` has its `text` area and any menus, and `show` lays out a reply. */
export function runner(name, fields, show) {
  const [result, error, busy] = ["result", "error", "busy"].map((part) => byId(`${name}-${part}`));
  const values = () => Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, field.value]));

  function showMistake(message, text) {
    showError(error, fields.text, message);
    const line = text.split("\n")[message.match(/^line (\d+)/)?.[1] - 1];
    if (line) error.append(element("code", {}, line.trim()));
  }

  async function run() {
    const request = values();
    save(name, { ...request, ran: "1" });
    showError(error, fields.text);
    result.classList.add("stale");
    const reply = await askWithStop({ kind: name, ...request }, busy);
    if (!reply) return;
    result.replaceChildren();
    result.classList.toggle("stale", JSON.stringify(request) !== JSON.stringify(values()));
    if (reply.stopped) {
      save(name, { ran: "" });
      result.append(element("p", {}, "Stopped."));
    } else if (reply.error) showMistake(reply.error, request.text);
    else result.append(...show(reply, request).filter(Boolean));
    (reply.error ? error : result).scrollIntoView({ block: "nearest" });
  }

  /** Put a text in, and send it. */
  function runText(text) {
    replaceText(fields.text, text);
    run();
  }

  /** Fill the fields from the saved state, and forget all that belongs to what they held. */
  function restore() {
    const saved = { ...fieldsOf(name) };
    for (const [key, menu] of Object.entries(fields)) if (key !== "text") menu.value = saved[key] ?? menu[0].value;
    replaceText(fields.text, saved.text ?? "");
    cancel(name);
    Object.assign(busy, { latest: null, hidden: true });
    showError(error, fields.text);
    result.replaceChildren();
    if (saved.ran && saved.text?.trim()) run();
  }

  for (const field of Object.values(fields)) {
    field.oninput = () => {
      save(name, { ...values(), ran: "" });
      result.classList.add("stale");
    };
  }
  return { run, runText, restore };
}
