// The Deck view: a list, the cards that were read from it, a question from menus, and its odds.
import { askWithStop, byId, copyButton, element, replaceText, showError, takeFiles } from "./dom.js";
import { cancel } from "./engine.js";
import * as query from "./query.js";
import { chart } from "./show.js";
import { fieldsOf, open, save } from "./state.js";

const EXAMPLE = `// Lands
12 Mountain
8 Island
4 Steam Vents

// Spells
4 Lightning Bolt
4 Opt
4 Counterspell
4 Shock
4 Consider

// Creatures
4 Delver of Secrets
4 Monastery Swiftspear
4 Young Pyromancer
4 Goblin Guide

Sideboard
3 Negate
2 Abrade`;
const HOWS = ["at least", "exactly", "at most"];

const list = byId("deck-text");
let deck = null; // as the package read it
let groups = []; // of demands, each {how, count, what}
let labels = new Map(); // the user's own categories for each card, parted by commas
let typing;

/** Return what `convert` makes of a list in JSON, or of an empty list if it cannot be read. */
function parsed(json, convert) {
  try {
    return convert(JSON.parse(json));
  } catch {
    return convert([]); // a link can hold anything
  }
}

function categories() {
  const own = deck.cards.flatMap((card) => (labels.get(card.name) ?? "").split(",").map((name) => name.trim()));
  const all = [...deck.cards.flatMap((card) => card.categories), ...own].filter(Boolean);
  return all.filter((name, place) => all.findIndex((other) => other.toLowerCase() === name.toLowerCase()) === place);
}

const newDemand = () => ({ how: HOWS[0], count: "1", what: deck.cards[0].name });

/** Save the question and answer it. One that the user has `built` is never replaced by one of ours. */
function changed(fields = { built: "1" }) {
  const menus = { word: byId("word").value, groups: JSON.stringify(groups), labels: JSON.stringify([...labels]) };
  save("deck", { ...menus, ...fields });
  answer();
}

function demandRow(demand, group) {
  const options = (names) => names.map((name) => element("option", { value: name }, name));
  const optionGroup = (label, names) => names.length > 0 && element("optgroup", { label }, options(names));
  const how = element("select", { ariaLabel: "At least, exactly or at most" }, options(HOWS));
  const count = element("input", { type: "number", min: 0, inputMode: "numeric", ariaLabel: "How many" });
  const what = element(
    "select",
    { ariaLabel: "Card or category" },
    optionGroup("Categories", categories()),
    optionGroup("Cards", deck.cards.map((card) => card.name)),
  );
  if (![...what.options].some((option) => option.value === demand.what)) what.prepend(...options([demand.what]));
  for (const [key, field] of Object.entries({ how, count, what })) {
    field.value = demand[key];
    field.oninput = () => {
      demand[key] = field.value;
      changed();
    };
  }
  const remove = element("button", { type: "button", className: "quiet", ariaLabel: "Remove this line" }, "✕");
  remove.hidden = groups.flat().length === 1;
  remove.onclick = () => {
    group.splice(group.indexOf(demand), 1);
    groups = groups.filter((other) => other.length);
    showMenus(groups.at(-1).at(-1));
    changed();
  };
  return element("div", { className: "demand", demand }, how, count, what, remove);
}

/** Draw the menus again, and move the keyboard to those of one demand. */
function showMenus(focused) {
  const outer = byId("word").value;
  const inner = outer === "and" ? "or" : "and";
  const joined = (parts, word) => parts.flatMap((part, i) => [i > 0 && element("p", { className: "word" }, word), part]);
  const adding = (word, add) => {
    const button = element("button", { type: "button", className: "quiet" }, `+ ${word}`);
    button.onclick = () => {
      const demand = newDemand();
      add(demand);
      showMenus(demand);
      changed();
    };
    return button;
  };
  const boxes = groups.map((group) => {
    const rows = joined(group.map((demand) => demandRow(demand, group)), inner);
    return element("div", { className: "group" }, rows, adding(inner, (demand) => group.push(demand)));
  });
  byId("groups").replaceChildren(element("div", {}, joined(boxes, outer), adding(outer, (one) => groups.push([one]))));
  byId("word").parentElement.hidden = groups.length < 2 && outer === "and";
  [...document.querySelectorAll(".demand")].find((row) => row.demand === focused)?.firstChild.focus();
}

function showCards() {
  const row = ({ name, copies, categories }) => {
    const own = element("input", { value: labels.get(name) ?? "", ariaLabel: `Your categories for ${name}` });
    own.autocapitalize = "off";
    own.oninput = () => {
      own.value.trim() ? labels.set(name, own.value) : labels.delete(name);
      showMenus();
      changed({});
    };
    const listed = categories.length > 0 && element("span", { className: "hint" }, ` (${categories.join(", ")})`);
    const cells = [element("td", { className: "number" }, copies), element("td", {}, name, listed)];
    return element("tr", {}, cells, element("td", {}, own));
  };
  const leftOut = deck.leftOut.map(({ part, cards }) => {
    return element("p", {}, `Left out (${part}): ${cards.map(([name, copies]) => `${copies} ${name}`).join("; ")}.`);
  });
  byId("deck-size").textContent = `The deck has ${deck.size} card${deck.size === 1 ? "" : "s"}.`;
  byId("left-out").replaceChildren(...leftOut);
  byId("cards").replaceChildren(...deck.cards.map(row));
}

async function answer() {
  const [seen, word] = [byId("seen").value, byId("word").value];
  const request = { kind: "odds", text: deck.text, labels: Object.fromEntries(labels), seen, word, groups };
  byId("odds").classList.add("stale");
  const odds = await askWithStop(request, byId("deck-busy"));
  if (!odds || !deck) return;
  showError(byId("question-error"), null, odds.stopped ? "stopped; change the question to ask again" : odds.error);
  byId("odds").hidden = !odds.query;
  if (!odds.query) return;
  byId("odds").classList.toggle("stale", request.text !== list.value);
  byId("percent").textContent = odds.percent;
  byId("fraction").textContent = odds.fraction;
  byId("asked").textContent = `${odds.question} among ${odds.seen} card${odds.seen === 1 ? "" : "s"}`;
  byId("odds-chart").replaceChildren(chart(odds.chart, byId("odds-chart").clientWidth));
  byId("odds-query").textContent = odds.query;
}

async function read() {
  const text = list.value;
  byId("odds").classList.add("stale");
  const reply = text.trim() ? await askWithStop({ kind: "deck", text }, byId("list-busy")) : {};
  if (!reply || text !== list.value) return;
  showError(byId("deck-error"), list, reply.stopped ? "stopped; edit the list to read it again" : reply.error);
  deck = reply.cards ? { ...reply, text } : null;
  byId("deck-read").hidden = byId("deck-question").hidden = !deck;
  if (!deck) return cancel("odds");
  const { built, seen } = fieldsOf("deck");
  const names = [...deck.cards.map((card) => card.name), ...categories()];
  if (!groups.length || !(built || groups.flat().every(({ what }) => names.includes(what)))) groups = [[newDemand()]];
  if (seen === undefined) byId("seen").value = Math.min(7, deck.size);
  showCards();
  showMenus();
  changed({});
}

function setList(text) {
  replaceText(list, text);
  save("deck", { text: list.value });
  read();
}

export function restore() {
  const fields = fieldsOf("deck");
  replaceText(list, fields.text ?? "");
  byId("seen").value = fields.seen ?? "7";
  byId("word").value = fields.word === "or" ? "or" : "and";
  const demand = ({ how, count, what }) => ({ how: String(how), count: String(count), what: String(what) });
  groups = parsed(fields.groups, (all) => all.map((group) => group.map(demand)).filter((group) => group.length));
  labels = parsed(fields.labels, (pairs) => new Map(pairs.map(([card, own]) => [String(card), String(own)])));
  read();
}

list.oninput = () => {
  save("deck", { text: list.value });
  byId("odds").classList.add("stale");
  clearTimeout(typing);
  typing = setTimeout(read, 300);
};
byId("seen").oninput = () => changed({ seen: byId("seen").value });
byId("word").oninput = () => {
  showMenus();
  changed();
};
byId("deck-example").onclick = () => {
  groups = [[{ how: HOWS[0], count: "2", what: "Lands" }], [{ how: HOWS[0], count: "1", what: "Lightning Bolt" }]];
  save("deck", { built: "" });
  setList(EXAMPLE);
};
byId("open-query").onclick = () => {
  save("query", { ran: "" });
  open("query");
  query.runText(byId("odds-query").textContent);
};
byId("open-query").before(copyButton("Copy the query", () => byId("odds-query").textContent));
takeFiles(list, byId("deck-file"), byId("deck-error"), setList);
