// The page's worker. crates/worker-hook puts wasm-bindgen's script and `WASM_FILE` above this.
// For a search it posts reports until one is done; to stop it, end it. For Import and Export it
// answers the latest request, with that request's `id`. Any failure is `{ error: string }`.

/**
 * @typedef {{ text: string, megabytes: number, runs: number, seed: number }} Request
 * @typedef {{ text: string, step: number, steps: number, isShortest: boolean, why: string }} Witness
 * @typedef {{ name: string, title: string, counts: boolean, summary: string, witness?: Witness,
 *   verdict: "holds" | "unfinished" | "violated" }} Finding
 * @typedef {{ findings: Finding[], endings: { lines: string[], witness?: Witness }[],
 *   hasAllEndings?: boolean, bounds: string, states: number, depth: number, isDone: boolean }} Report
 */

/**
 * A file is read as bytes. `report` has the first rows of each list of an import, and `totals`.
 * `own` says which of Offerlab's own texts it is, and `fragment` is a place in the page to go to.
 * @typedef {{ paste: string | Blob, role: string, principal: string }} Import
 * @typedef {{ line?: number, column?: number, cause: string, before?: string, after?: string }} Fault
 * @typedef {{ fault?: Fault, report?: object, own?: string, scenario?: string, fragment?: string,
 *   text?: string }} Reading
 *
 * `choice` counts from 0 among `choices`. `nothing` says why there is no `text`.
 * @typedef {{ text: string, format: string, choice?: number }} Export
 * @typedef {{ choices: string[], chosen: number | null, text?: string, nothing?: string,
 *   file?: string, picture?: string }} Output
 *
 * @typedef {{ id: number, import?: Import, export?: Export }} Conversion
 */

const REPORT_INTERVAL_MS = 150;
/** A longer file is not handed back for editing. */
const MOST_EDITABLE_BYTES = 100_000;

/** @param {Request} request */
async function search({ text, megabytes, runs, seed }) {
  const checker = new wasm_bindgen.Search(text, megabytes, runs, seed);
  for (;;) {
    /** @type {Report} */
    const report = checker.report();
    postMessage(report);
    if (report.isDone) return;
    // A browser is slow to end a worker that never yields.
    await new Promise((resume) => setTimeout(resume));
    const until = performance.now() + REPORT_INTERVAL_MS;
    while (checker.advance() && performance.now() < until);
  }
}

/**
 * @param {Import} request
 * @returns {Promise<Reading>}
 */
async function read({ paste, role, principal }) {
  const { Exchange } = wasm_bindgen;
  const blob = new Blob([paste]);
  if (blob.size > Exchange.most_bytes()) {
    const [size, limit] = [blob.size, Exchange.most_bytes()].map((bytes) => Math.ceil(bytes / 1e5) / 10);
    return { fault: { cause: `This has ${size} MB, and the limit is ${limit} MB. Take the part that matters.` } };
  }
  const bytes = await blob.arrayBuffer().catch(() => undefined);
  if (!bytes) return { fault: { cause: "The browser could not open it. It may be a folder, or have changed since." } };
  const text = Exchange.decode(new Uint8Array(bytes));
  const reading = JSON.parse(Exchange.read(text, role, principal));
  return blob.size <= MOST_EDITABLE_BYTES ? { ...reading, text } : reading;
}

/**
 * @param {Export} request
 * @returns {Output} Its `file` lasts as long as this worker.
 */
function write({ text, format, choice }) {
  /** @type {Output} */
  const output = JSON.parse(wasm_bindgen.Exchange.write(text, format, choice));
  if (output.text === undefined) return output;
  output.file = URL.createObjectURL(new Blob([output.text], { type: "application/octet-stream" }));
  if (format === "svg") output.picture = `data:image/svg+xml,${encodeURIComponent(output.text)}`;
  return output;
}

let latest = 0;

/** @param {Conversion} request */
async function convert(request) {
  // Requests pile up behind a slow one while the user types.
  await new Promise((resume) => setTimeout(resume));
  if (request.id !== latest) return;
  const answer = request.import ? await read(request.import) : request.export && write(request.export);
  postMessage({ ...answer, id: request.id });
}

const loading = wasm_bindgen({ module_or_path: WASM_FILE }).then(() => true, () => false);

/** @param {MessageEvent<Request | Conversion>} event */
onmessage = async ({ data }) => {
  if ("id" in data) latest = data.id;
  if (!(await loading)) {
    return postMessage({ error: "Its code could not be loaded. Check your connection, and reload." });
  }
  try {
    await ("id" in data ? convert(data) : search(data));
  } catch (error) {
    // A refused request is a string. Anything else is a panic or a failed allocation.
    const remedy = "id" in data ? "" : " Try a lower memory limit.";
    const advice = `It ran out of memory, or met a bug.${remedy} (${error})`;
    postMessage({ error: typeof error === "string" ? `It cannot run: ${error}` : advice });
  }
};
