// Building the page's parts. Text only ever becomes text nodes and properties, and never HTML.
import { ask, stop } from "./engine.js";

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

/** Show a message under the field that caused it, or clear it. */
export function showError(place, field, message = "") {
  const sentence = message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  place.textContent = sentence && sentence + (/[.?]$/.test(sentence) ? "" : ".");
  field?.setAttribute("aria-invalid", Boolean(message));
}

/** Put other text into a text area. Doing so by the browser's own command lets Undo bring back what was there. */
export function replaceText(area, text) {
  if (area.value === text) return;
  const focused = document.activeElement;
  if (area.value) {
    area.focus({ preventScroll: true });
    area.select();
  }
  if (!area.value || !document.execCommand("insertText", false, text)) area.value = text;
  area.scrollTop = 0;
  focused.focus({ preventScroll: true });
}

export function copyButton(label, getText) {
  const button = element("button", { type: "button" }, label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(getText());
      button.textContent = "Copied";
    } catch {
      prompt("Copy this:", getText()); // a page that is not served securely has no clipboard
    }
    setTimeout(() => (button.textContent = label), 1500);
  };
  return button;
}

/** Return the reply to a request, and show a Stop button while it takes time. It is null if another took its place. */
export async function askWithStop(request, busy) {
  const mine = (busy.latest = {});
  const timer = setTimeout(() => busy.latest === mine && (busy.hidden = false), 250);
  busy.querySelector("button").onclick = stop;
  const reply = await ask(request);
  clearTimeout(timer);
  if (busy.latest !== mine) return null;
  busy.hidden = true;
  return reply ?? { stopped: true };
}

/** Let a text area take a file, by dropping it there or through a file input. */
export function takeFiles(area, input, errorPlace, onText) {
  const read = async (file) => {
    if (!file) return;
    if (file.size > 2e6) return showError(errorPlace, area, `${file.name} is over 2 MB, which is too large`);
    const reply = await ask({ kind: "file", name: file.name, data: [...new Uint8Array(await file.arrayBuffer())] });
    if (reply?.error) return showError(errorPlace, area, reply.error);
    if (reply) onText(reply.text, file.name);
  };
  input.onchange = () => read(input.files[0]).then(() => (input.value = ""));
  const view = area.closest("section");
  view.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  view.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  });
}
