// Starts the wasm, and loads its deferred part when asked.
// It is a file because the Content-Security-Policy allows no inline script.
// Trunk writes the hashed file names into this element: see Trunk.toml.
const files = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=offerlab-files]"));

const RETRY = "Part of the page could not be fetched. Check your connection, and press OK to try again.";
const STOPPED = "Part of the page could not be fetched";
const UNSTARTED = "Offerlab could not start. It needs WebAssembly, and a connection to fetch it";

/** @type {{ stop: (cause: unknown, title: string) => void }} From rescue.js, which has run first. */
const rescue = Reflect.get(globalThis, "offerlabRescue");

/** The address of the part that is still to load. Only `cargo xtask dist` makes one. */
let missing = files.dataset.deferred;
/** @type {() => WebAssembly.Exports} */
let primary;

/** @type {Promise<unknown> | undefined} */
let styling;

/** Resolves once the page has the styles of its deferred screens. */
function fetchStyles() {
  const href = files.dataset.style;
  if (!href) return undefined;
  return styling ??= new Promise((resolve, reject) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    link.onload = resolve;
    link.onerror = () => {
      link.remove();
      styling = undefined;
      reject(new Error(`${href} could not be fetched`));
    };
    document.head.append(link);
  });
}

/** Resolves once the page has all of its code and styles. */
async function fetchDeferred() {
  await Promise.all([fetchCode(), fetchStyles()]);
}

async function fetchCode() {
  if (!missing) return;
  const response = await fetch(missing);
  await WebAssembly.instantiate(await response.arrayBuffer(), { primary: primary() });
  missing = undefined;
}

/** The safety net: blocks the page until it has all of its code. */
function fetchDeferredNow() {
  if (!missing) return;
  const request = new XMLHttpRequest();
  request.open("GET", missing, false);
  // A blocking request can only give text. In this character set, each low byte is the file's.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const bytes = Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
  new WebAssembly.Instance(new WebAssembly.Module(bytes), { primary: primary() });
  missing = undefined;
  // Styles cannot be waited for here. After a failure, the gate asks for them again.
  fetchStyles()?.catch(() => {});
}

/**
 * Stands in for a deferred function that is called before it has been fetched.
 * @param {number} slot Its place in the table that wasm-split adds, which is the last.
 * @param {unknown[]} parameters
 */
function callEarly(slot, parameters) {
  // The wasm is in mid-call and cannot back out, so the only way on is to try again.
  while (missing) {
    try {
      fetchDeferredNow();
    } catch (error) {
      if (confirm(RETRY)) continue;
      rescue.stop(error, STOPPED);
      throw error;
    }
  }
  const tables = Object.values(primary()).filter((value) => value instanceof WebAssembly.Table);
  return tables[tables.length - 1].get(slot)(...parameters);
}

/**
 * The imports that a split module has in place of its deferred functions.
 * @param {() => WebAssembly.Exports} exports
 */
function placeholders(exports) {
  primary = exports;
  return new Proxy({}, {
    get: (_, slot) => (/** @type {unknown[]} */ ...parameters) => callEarly(Number(slot), parameters),
  });
}

// For web/src/browser.rs, and for the bindings as crates/xtask/src/split.rs leaves them.
Object.assign(globalThis, { offerlabDeferred: { fetch: fetchDeferred, placeholders } });

// A tab picks up where it was (web/src/address.rs) after a reload or Back, but not on a new visit.
try {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (arrival?.type === "navigate") sessionStorage.removeItem("offerlab.fragment");
} catch {
  // Storage is blocked, so it holds nothing.
}

try {
  /** @type {{ default: (options: { module_or_path?: string }) => Promise<unknown> }} */
  const bindings = await import(String(files.dataset.js));
  await bindings.default({ module_or_path: files.dataset.wasm });
} catch (error) {
  rescue.stop(error, UNSTARTED);
  throw error;
}
