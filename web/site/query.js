// The Query view: an editor, and the value of what is in it.
import { byId, copyButton, element } from "./dom.js";
import { runner } from "./runner.js";
import { chart, mathematics, table } from "./show.js";

function single({ tex, text, note }) {
  const shown = tex ? mathematics(tex, text, true) : element("code", {}, text);
  return [element("div", { className: "value scrolls", tabIndex: 0 }, shown), element("p", {}, note)];
}

function show({ value, tables = [], chart: picture, markdown, latex }) {
  const copies = [copyButton("Copy as Markdown", () => markdown), copyButton("Copy as LaTeX", () => latex)];
  return [
    ...(value ? single(value) : []),
    picture && chart(picture, byId("query-result").clientWidth),
    ...tables.map(table),
    element("p", { className: "buttons" }, copies),
  ];
}

export const { run, runText, restore } = runner("query", { text: byId("query-text") }, show);

byId("run").onclick = run;
byId("query-text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    run();
  }
};

fetch("examples.json")
  .then((response) => response.json())
  .then((examples) => {
    for (const [title, text] of Object.entries(examples)) {
      byId("examples").append(element("button", { type: "button", className: "quiet", onclick: () => runText(text) }, title));
    }
  });
