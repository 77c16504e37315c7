// The Check view: a write-up, the verdict on each of its numbers, and the text with the wrong ones corrected.
import { byId, copyButton, element, takeFiles } from "./dom.js";
import { runner } from "./runner.js";

const EXAMPLE = `<!-- exact: aces = deal({"ace": 4, "other": 48}, 5).count("ace") -->
A poker hand holds an ace 33.0%<!-- exact: P(aces >= 1) --> of the time,
and every ace in 1 in 54,145<!-- exact: P(aces == 4) --> hands.
It holds exactly two 3.99%<!-- exact: P(aces == 2) --> of the time, and three 0.17%.`;
const SUFFIXES = { markdown: "md", html: "html", latex: "tex" };
const SIGNS = { right: "✓", noise: "✓", wrong: "✗", truncated: "≈", unchecked: "?" };

const fields = { text: byId("check-text"), form: byId("check-form"), decimal: byId("check-decimal") };

function marked({ text, verdict, correction }) {
  if (!verdict) {
    // The markers are shown faintly, so that the sentences can be read past them.
    const parts = text.split(/(<!--\s*exact:[^]*?-->)/);
    return parts.map((part, place) => (place % 2 ? element("span", { className: "marker" }, part) : part));
  }
  const said = verdict !== "unmarked" && ` ${SIGNS[verdict]} ${verdict}${correction ? `: ${correction}` : ""}`;
  return element("mark", { className: verdict, title: verdict }, text, said && element("small", {}, said));
}

function explained({ line, printed, verdict, exact, correction, note, fixed }) {
  const byHand = correction && !fixed && "the corrected text leaves this one to you";
  const facts = [exact && `the exact value is ${exact}`, correction && `it should be ${correction}`, note, byHand];
  const head = element("strong", {}, `Line ${line}: ${printed ? `“${printed}”` : "this marker"} is ${verdict}`);
  return element("li", {}, head, facts.filter(Boolean).map((fact) => `; ${fact}`), ".");
}

function corrected(text, form) {
  const download = element("a", { className: "button", download: `corrected.${SUFFIXES[form]}` }, "Download it");
  download.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  return [
    element("h2", {}, "The corrected text"),
    element("textarea", { id: "corrected", value: text, readOnly: true, rows: 6, ariaLabel: "The corrected text" }),
    element("p", { className: "buttons" }, copyButton("Copy it", () => text), download),
  ];
}

function show({ summary, pieces, warnings, fixed }, { form }) {
  const claims = pieces.filter((piece) => piece.verdict && piece.verdict !== "unmarked");
  const isUnmarked = pieces.some((piece) => piece.verdict === "unmarked");
  const notable = claims.filter((claim) => claim.verdict !== "right");
  const advice = "A number with a dotted line has no marker, so it was not checked.";
  return [
    element("h2", { id: "summary" }, summary[0].toUpperCase() + summary.slice(1)),
    element("div", { className: "write-up" }, pieces.flatMap(marked)),
    isUnmarked && element("p", { className: "hint" }, advice),
    element("ul", {}, notable.map(explained), warnings.map((warning) => element("li", {}, `Warning, ${warning}.`))),
    ...(fixed ? corrected(fixed, form) : []),
  ];
}

export const { run, runText, restore } = runner("check", fields, show);

byId("check").onclick = run;
byId("check-example").onclick = () => {
  fields.form.value = "markdown";
  runText(EXAMPLE);
};
takeFiles(fields.text, byId("check-file"), byId("check-error"), (text, name) => {
  fields.form.value = /\.(tex|ltx)$/i.test(name) ? "latex" : /\.x?html?$/i.test(name) ? "html" : "markdown";
  runText(text);
});
