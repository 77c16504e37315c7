// Runs exactcards under Pyodide, away from the page's own thread. It answers each message with the package's reply.
import { loadPyodide } from "./runtime/pyodide.mjs";

const PACKAGES = "/packages";

async function download(file, onBytes = () => {}) {
  const response = await fetch(`runtime/${file}`);
  if (!response.ok) throw new Error(`${file} could not be loaded (${response.status})`);
  const chunks = [];
  for (const reader = response.body.getReader(); ; ) {
    const { done, value } = await reader.read();
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    onBytes(value.length);
  }
}

function install(pyodide, archive, bytes) {
  if (archive.unpacked) {
    pyodide.unpackArchive(bytes, "zip", { extractDir: PACKAGES });
  } else {
    pyodide.FS.writeFile(`/${archive.file}`, bytes);
    pyodide.runPython(`import sys; sys.path.append("/${archive.file}")`);
  }
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
}

async function start() {
  const archives = JSON.parse(new TextDecoder().decode(await download("manifest.json")));
  const first = archives.filter((archive) => !archive.later);
  // Downloading counts for 70% of the progress that is shown, and starting Python for the rest.
  const total = first.reduce((sum, archive) => sum + archive.bytes, 0);
  let progress = 0;
  const advance = (share, doing) => postMessage({ progress: (progress += share), doing });
  const downloads = first.map((archive) => download(archive.file, (n) => advance((0.7 * n) / total, "Downloading")));
  const [pyodide, ...contents] = await Promise.all([loadPyodide({ env: { PYTHONPATH: PACKAGES } }), ...downloads]);
  advance(0.1, "Unpacking");
  first.forEach((archive, place) => install(pyodide, archive, contents[place]));
  advance(0.1, "Starting");
  pyodide.runPython("import exactcards.app.page.odds, exactcards.games.deal.hand");
  const later = archives.filter((archive) => archive.later);
  const rest = Promise.all(later.map((archive) => download(archive.file)));
  rest.catch(() => {}); // the first request that needs these reports the failure
  let installed;
  const installRest = async () => (await rest).forEach((bytes, place) => install(pyodide, later[place], bytes));
  return { respond: pyodide.pyimport("exactcards.app.page").respond, needRest: () => (installed ??= installRest()) };
}

const started = start();
started.then(
  () => postMessage({ ready: true }),
  (error) => postMessage({ broken: error.message }),
);

onmessage = async ({ data: request }) => {
  try {
    const { respond, needRest } = await started;
    if (request.kind === "query" || request.kind === "check") await needRest();
    postMessage({ reply: JSON.parse(respond(JSON.stringify(request))) });
  } catch (error) {
    postMessage({ crashed: String(error.message ?? error).trim().split("\n").pop() });
  }
};
