// The page's worker. web/worker-loader.js runs wasm-bindgen's script and sets `WASM_FILE` first.
// crates/wire says what it is sent and what it replies.

/** @typedef {{ search?: object, import?: object, diagnose?: object, export?: object }} Asked */
/** @typedef {(reply: object) => void} Send */

const REPORT_INTERVAL_MS = 150;
const PIECE_BYTES = 256 * 1024;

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
 * Reads the files a piece at a time, so that none need fit in memory.
 * @param {object} request
 * @param {Blob[]} files
 * @param {Send} send
 * @param {() => boolean} isWanted
 */
async function diagnose(request, files, send, isWanted) {
  const intake = new wasm_bindgen.Intake(request);
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  let reported = performance.now();
  for (const [index, file] of files.entries()) {
    intake.begin(index);
    for (let at = 0; at < file.size && intake.wantsMore(); at += PIECE_BYTES) {
      const piece = await file.slice(at, at + PIECE_BYTES).arrayBuffer().catch(() => undefined);
      if (!isWanted()) return intake.free();
      intake.feed(piece && new Uint8Array(piece));
      done += piece?.byteLength ?? 0;
      if (performance.now() - reported > REPORT_INTERVAL_MS) {
        reported = performance.now();
        send({ progress: Math.floor((100 * done) / total) });
      }
    }
  }
  send(intake.finish());
}

const loading = wasm_bindgen({ module_or_path: WASM_FILE }).then(() => true, () => false);

let latest = 0;

/** @param {MessageEvent<[number, Asked, ...Blob[]]>} event */
onmessage = async ({ data: [id, request, ...files] }) => {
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
    if (id !== latest) return;
    if (request.diagnose) return await diagnose(request.diagnose, files, send, () => id === latest);
    send(wasm_bindgen.answer(request));
  } catch (error) {
    // A refused request is a string. Anything else is a panic or a failed allocation.
    const remedy = request.search ? " Try a lower memory limit." : "";
    const advice = `It ran out of memory, or met a bug.${remedy} (${error})`;
    send({ failure: typeof error === "string" ? `It cannot run: ${error}` : advice });
  }
};
