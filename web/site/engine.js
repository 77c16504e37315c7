// The page's side of the worker. Requests wait in a queue, and are sent one at a time.
// Python cannot be interrupted, so to stop one we end the worker and start another.

const queue = []; // the first one is with the worker, once that is ready
let worker;
let isReady = false;
let onStatus = () => {};

function sendNext() {
  if (isReady && queue.length && !queue[0].isSent) {
    queue[0].isSent = true;
    worker.postMessage(queue[0].request);
  }
}

function finish(reply) {
  queue.shift().resolve(reply);
  sendNext();
}

function fail(why) {
  worker.terminate();
  worker = undefined;
  onStatus({ broken: why });
  for (const { resolve } of queue.splice(0)) resolve({ error: "exactcards could not be loaded; see above" });
}

function restart() {
  worker?.terminate();
  isReady = false;
  onStatus({ progress: 0, doing: "Starting" });
  worker = new Worker("worker.js", { type: "module" });
  worker.onerror = (event) => fail(event.message ?? "its files were not found");
  worker.onmessage = ({ data }) => {
    if (data.reply) return finish(data.reply);
    if (data.broken) return fail(data.broken);
    if (data.crashed) {
      restart();
      return finish({ error: `this failed in the browser, perhaps for lack of memory: ${data.crashed}` });
    }
    isReady = Boolean(data.ready);
    onStatus(data);
    sendNext();
  };
}

/** Start loading. `report` is told of the progress, and at last that the engine is ready or broken. */
export function start(report) {
  onStatus = report;
  restart();
}

/** Give up a request, also if it is being worked on. */
function giveUp(entry) {
  if (!queue.includes(entry)) return;
  queue.splice(queue.indexOf(entry), 1);
  if (entry.isSent) restart();
  entry.resolve(null);
}

/** Give up the requests of a kind. One that is being worked on may finish if it is quick, since a restart is not. */
export function cancel(kind) {
  for (const entry of queue.filter((other) => other.request.kind === kind)) {
    if (entry.isSent) setTimeout(() => giveUp(entry), 2000);
    else giveUp(entry);
  }
}

/** Return the package's reply to a request. It is null if the request was stopped, or a later one took its place. */
export function ask(request) {
  cancel(request.kind);
  if (!worker) restart();
  return new Promise((resolve) => {
    queue.push({ request, resolve });
    sendNext();
  });
}

/** Give up the request that all others wait for, whichever view it came from. */
export const stop = () => giveUp(queue[0]);
