// Compiles the Python files in a folder with Pyodide's own Python. Without that, the browser would have to compile
// sympy at every start. Run it as `node compile.mjs FOLDER`, beside node_modules.
import { loadPyodide } from "pyodide";

// Compiled code keeps its path, by which exactcards knows its own functions. So this is the folder that worker.js uses.
const PACKAGES = "/packages";

const pyodide = await loadPyodide();
pyodide.mountNodeFS(PACKAGES, process.argv[2]);
const compiled = pyodide.runPython(`
import compileall, warnings
warnings.simplefilter("ignore", SyntaxWarning)
compileall.compile_dir("${PACKAGES}", quiet=1, legacy=True)`);
process.exit(compiled ? 0 : 1);
