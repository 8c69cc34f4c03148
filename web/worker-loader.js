// The worker's entry: it loads wasm-bindgen's script, and then crates/js/worker.js.
// Trunk puts no hash in the names of a worker's files. So the page's own hash comes as a query
// (see Trunk.toml) and goes on to each file, and no cache pairs a new page with an old worker.

/* exported WASM_FILE */
const WASM_FILE = `./offerlab-js_bg.wasm${location.search}`;

importScripts(`./offerlab-js.js${location.search}`, `./worker.js${location.search}`);
