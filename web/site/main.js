// Starts the engine, and shows the view that the address names.
import * as check from "./check.js";
import * as deck from "./deck.js";
import { byId, copyButton } from "./dom.js";
import { start } from "./engine.js";
import * as query from "./query.js";
import * as state from "./state.js";

const VIEWS = { deck, query, check };
const shown = {}; // the fields that each view shows. A link brings others, and the view is then filled again.

function showStatus({ progress, doing, ready, broken }) {
  document.body.dataset.engine = ready ? "ready" : broken ? "broken" : "loading";
  byId("loading").querySelector("progress").value = progress ?? 1;
  const text = broken
    ? `exactcards could not be loaded: ${broken}. Check your connection, and reload the page.`
    : `${doing}… You can type already.`;
  if (!ready && byId("doing").textContent !== text) byId("doing").textContent = text;
}

function showView() {
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== state.view;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === state.view ? "page" : null;
  }
  const fields = state.fieldsOf(state.view);
  if (shown[state.view] !== fields) VIEWS[state.view].restore();
  shown[state.view] = fields;
}

for (const link of document.querySelectorAll("nav a")) {
  link.onclick = (event) => {
    event.preventDefault();
    state.open(link.hash.slice(1));
  };
}

byId("share").append(
  copyButton("Copy a link to this view", () => {
    state.flush();
    return location.href;
  }),
);
start(showStatus);
state.follow(Object.keys(VIEWS), showView);
