// The page's worker. web/worker-loader.js runs wasm-bindgen's script and sets `WASM_FILE` first.
// crates/wire says what it is sent and what it replies.

/** @typedef {{ search?: object, import?: object, export?: object }} Asked */
/** @typedef {(reply: object) => void} Send */

const REPORT_INTERVAL_MS = 150;

const yieldToEvents = () => new Promise((resume) => setTimeout(resume));

/**
 * @param {object} request
 * @param {Send} send
 */
async function search(request, send) {
  const checker = new wasm_bindgen.Search(request);
  for (;;) {
    const reply = checker.reply();
    send(reply);
    if (reply.report.isDone) return checker.free();
    // A browser is slow to end a worker that never yields.
    await yieldToEvents();
    const until = performance.now() + REPORT_INTERVAL_MS;
    while (checker.advance() && performance.now() < until);
  }
}

/**
 * @param {Asked} request
 * @param {Blob | undefined} file
 */
async function answer(request, file) {
  const start = file?.slice(0, wasm_bindgen.mostPasteBytes());
  const bytes = await start?.arrayBuffer().catch(() => undefined);
  return wasm_bindgen.answer(request, bytes && new Uint8Array(bytes), file?.size);
}

const loading = wasm_bindgen({ module_or_path: WASM_FILE }).then(() => true, () => false);

let latest = 0;

/** @param {MessageEvent<[number, Asked, Blob?]>} event */
onmessage = async ({ data: [id, request, file] }) => {
  latest = id;
  /** @type {Send} */
  const send = (reply) => postMessage([id, reply]);
  if (!(await loading)) {
    return send({ failure: "Its code could not be loaded. Check your connection, and reload." });
  }
  try {
    if (request.search) return await search(request.search, send);
    // Requests pile up behind a slow one while the user types.
    await yieldToEvents();
    if (id === latest) send(await answer(request, file));
  } catch (error) {
    // A refused request is a string. Anything else is a panic or a failed allocation.
    const remedy = request.search ? " Try a lower memory limit." : "";
    const advice = `It ran out of memory, or met a bug.${remedy} (${error})`;
    send({ failure: typeof error === "string" ? `It cannot run: ${error}` : advice });
  }
};
