// Starts the wasm. It is a file because the Content-Security-Policy allows no inline script, and no
// module because a sandboxed frame may load one only from a host that sends CORS headers.
(async () => {
  const UNSTARTED = "Offerlab could not start. It needs WebAssembly, and a connection to fetch it";
  const SANDBOXED = "Offerlab cannot load in this frame. Its sandbox needs allow-same-origin, or its host the header Access-Control-Allow-Origin";

  // Trunk writes the hashed file names into this element: see Trunk.toml.
  const { dataset } = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=offerlab-files]"));
  /** @type {{ stop: (cause: unknown, title: string) => void }} From rescue.js, which has run first. */
  const rescue = Reflect.get(globalThis, "offerlabRescue");

  try {
    /** @type {{ default: (options: { module_or_path?: string }) => Promise<unknown> }} */
    const bindings = await import(new URL(String(dataset.js), document.baseURI).href);
    await bindings.default({ module_or_path: dataset.wasm });
  } catch (error) {
    rescue.stop(error, origin === "null" ? SANDBOXED : UNSTARTED);
    throw error;
  }
})();
