// What the user has typed. The address holds the view that is open, so a link shares that view and no other.
// The others are kept in the tab's session storage, so that a reload loses nothing.

const listeners = [];
const states = {};
let timer;
export let view = "deck";

function stored(name) {
  try {
    return new URLSearchParams(sessionStorage.getItem(`exactcards ${name}`) ?? "");
  } catch {
    return new URLSearchParams(); // storage may be turned off
  }
}

/** Return the fields of a view. All are text. */
export function fieldsOf(name) {
  return (states[name] ??= Object.fromEntries(stored(name)));
}

function fragment() {
  const fields = String(new URLSearchParams(fieldsOf(view)));
  return `#${view}${fields && "?"}${fields}`;
}

/** Write the address now. Browsers limit how often that may be done, so `save` waits for a pause in the typing. */
export function flush() {
  clearTimeout(timer);
  history.replaceState(null, "", fragment());
}

export function save(name, fields) {
  Object.assign(fieldsOf(name), fields);
  try {
    sessionStorage.setItem(`exactcards ${name}`, new URLSearchParams(states[name]));
  } catch {
    // Storage is full or turned off, and the address still holds the open view.
  }
  clearTimeout(timer);
  timer = setTimeout(flush, 150);
}

export function open(name) {
  if (name === view) return;
  flush();
  view = name;
  history.pushState(null, "", fragment());
  listeners.forEach((listener) => listener());
}

/** Read the address now and whenever it changes. `names` are the views. */
export function follow(names, listener) {
  const read = ({ isReload }) => {
    const [, name, fields] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
    view = names.includes(name) ? name : names[0];
    // After a reload the storage is the newer of the two, since the address lags behind the typing.
    if (fields && name === view && !(isReload && String(stored(view)))) {
      states[view] = {};
      save(view, Object.fromEntries(new URLSearchParams(fields)));
    }
    listener();
  };
  listeners.push(listener);
  addEventListener("hashchange", read);
  read({ isReload: performance.getEntriesByType("navigation")[0]?.type === "reload" });
}
