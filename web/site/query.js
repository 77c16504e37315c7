// The Query view: an editor, and the value of what is in it.
import { askWithStop, byId, copyButton, element, replaceText, showError } from "./dom.js";
import { stop } from "./engine.js";
import { chart, mathematics, table } from "./show.js";
import { fieldsOf, save } from "./state.js";

const editor = byId("query-text");
const result = byId("query-result");

function show({ value, tables = [], chart: picture, markdown, latex }) {
  const parts = [];
  if (value) {
    const shown = value.tex ? mathematics(value.tex, value.text, true) : element("code", {}, value.text);
    parts.push(element("div", { className: "value scrolls", tabIndex: 0 }, shown), element("p", {}, value.note));
  }
  if (picture) parts.push(chart(picture, result.clientWidth));
  const copies = [copyButton("Copy as Markdown", () => markdown), copyButton("Copy as LaTeX", () => latex)];
  result.replaceChildren(...parts, ...tables.map(table), element("p", { className: "buttons" }, copies));
}

/** Show an error, and the line of the query that it names. */
function showMistake(message, text) {
  showError(byId("query-error"), editor, message);
  const line = text.split("\n")[message.match(/^line (\d+)/)?.[1] - 1];
  if (line) byId("query-error").append(element("code", {}, line.trim()));
}

async function run() {
  const text = editor.value;
  save("query", { text, ran: "1" });
  showError(byId("query-error"), editor);
  result.classList.add("stale");
  if (!byId("query-busy").hidden) stop("query"); // else the new query would wait for a long one
  const reply = await askWithStop({ kind: "query", text }, byId("query-busy"));
  if (!reply) return;
  result.replaceChildren();
  result.classList.remove("stale");
  if (reply.stopped) {
    save("query", { ran: "" });
    result.append(element("p", {}, "Stopped."));
  } else if (reply.error) showMistake(reply.error, text);
  else show(reply);
  (reply.error ? byId("query-error") : result).scrollIntoView({ block: "nearest" });
}

export function restore() {
  const { text = "", ran } = fieldsOf("query");
  editor.value = text;
  result.replaceChildren();
  if (ran && text.trim()) run();
}

editor.oninput = () => {
  save("query", { text: editor.value, ran: "" });
  result.classList.add("stale");
};
editor.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run();
  }
};
byId("run").onclick = run;

fetch("examples.json")
  .then((response) => response.json())
  .then((examples) => {
    for (const [title, text] of Object.entries(examples)) {
      const button = element("button", { type: "button", className: "quiet" }, title);
      button.onclick = () => {
        replaceText(editor, text);
        run();
      };
      byId("examples").append(button);
    }
  });
