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

/** Write the state out now. It is otherwise written a moment after the last change. */
export function flush() {
  clearTimeout(timer);
  try {
    for (const [name, fields] of Object.entries(states)) {
      sessionStorage.setItem(`exactcards ${name}`, new URLSearchParams(fields));
    }
  } catch {
    // Storage is full or turned off, and the address still holds the open view.
  }
  const fields = String(new URLSearchParams(fieldsOf(view)));
  history.replaceState(null, "", `#${view}${fields && "?"}${fields}`);
}

export function save(name, fields) {
  Object.assign(fieldsOf(name), fields);
  clearTimeout(timer);
  timer = setTimeout(flush, 150);
}

export function open(name) {
  view = name;
  flush();
  listeners.forEach((listener) => listener());
}

/** Read the address now and whenever it changes. `names` are the views. */
export function follow(names, listener) {
  const read = () => {
    const [, name, fields] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
    view = names.includes(name) ? name : view;
    if (fields && name === view) states[view] = Object.fromEntries(new URLSearchParams(fields));
    listener();
  };
  listeners.push(listener);
  addEventListener("hashchange", read);
  addEventListener("pagehide", flush);
  read();
}
