// Starts the wasm. It is a file because the Content-Security-Policy allows no inline script.
// Trunk writes the hashed file names into this element: see Trunk.toml.
const files = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=offerlab-files]"));

/** @type {{ default: (options: { module_or_path?: string }) => Promise<unknown> }} */
const bindings = await import(String(files.dataset.js));
await bindings.default({ module_or_path: files.dataset.wasm });
