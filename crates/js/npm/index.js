// The public face of the wasm module. index.d.ts documents it.

import init, { ApiRun, apiImport, apiImportBytes } from "./wasm/offerlab.js";

/** @typedef {import("./index.d.ts").Run} PublicRun */

/** How long a search works before it lets other tasks run. */
const SLICE_MS = 50;

/** @type {Promise<unknown> | undefined} */
let loading;

/** Fetches the module once, however many wait for it. After a failure, the next caller tries again. */
function ready() {
  loading ??= init().catch((/** @type {unknown} */ cause) => {
    loading = undefined;
    throw new Error(`could not load Offerlab's wasm file: ${cause}`, { cause });
  });
  return loading;
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function string(value, what) {
  if (typeof value !== "string") throw new TypeError(`${what} must be a string`);
  return value;
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function json(value, what) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new TypeError(`${what} must be an object`);
  }
  return JSON.stringify(value);
}

/** @implements {PublicRun} */
class Run {
  /** The garbage collector frees it. */
  #inner;

  /** @param {ApiRun} inner */
  constructor(inner) {
    this.#inner = inner;
  }

  /** @type {PublicRun["actions"]} */
  actions() {
    return this.#inner.actions();
  }

  /** @type {PublicRun["apply"]} */
  apply(steps) {
    this.#inner.apply(string(steps, "a step"));
  }

  /** @type {PublicRun["send"]} */
  send(call) {
    this.#inner.send(typeof call === "string" ? call : json(call, "a call"));
  }

  /** @type {PublicRun["takeEvents"]} */
  takeEvents(framework) {
    return this.#inner.takeEvents(framework === undefined ? framework : string(framework, "a framework's name"));
  }

  /** @type {PublicRun["state"]} */
  state() {
    return this.#inner.state();
  }

  /** @type {PublicRun["holds"]} */
  holds(condition) {
    return this.#inner.holds(string(condition, "a condition"));
  }

  /** @type {PublicRun["expectations"]} */
  expectations() {
    return this.#inner.expectations();
  }

  /** @type {PublicRun["story"]} */
  story() {
    return this.#inner.story();
  }

  /** @type {PublicRun["search"]} */
  async search(options = {}) {
    json(options, "the options");
    const { signal, ...bounds } = options;
    const search = this.#inner.search(JSON.stringify(bounds));
    try {
      for (;;) {
        signal?.throwIfAborted();
        const until = performance.now() + SLICE_MS;
        do {
          if (!search.advance()) return search.report();
        } while (performance.now() < until);
        await new Promise((resume) => setTimeout(resume));
      }
    } finally {
      // It may hold a gigabyte, of which the garbage collector knows nothing.
      search.free();
    }
  }

  /** @type {PublicRun["text"]} */
  text() {
    return this.export("scenario");
  }

  /** @type {PublicRun["link"]} */
  link(page = "") {
    return string(page, "the page's address").split("#")[0] + this.#inner.link();
  }

  /** @type {PublicRun["export"]} */
  export(format, options = {}) {
    return this.#inner.export(string(format, "a format"), json(options, "the options"));
  }
}

/** @type {typeof import("./index.d.ts").load} */
export const load = async (source, options = {}) => {
  await ready();
  return new Run(new ApiRun(string(source, "a scenario or a link"), json(options, "the options")));
};

/** @type {typeof import("./index.d.ts").importPaste} */
export const importPaste = async (paste, options = {}) => {
  await ready();
  const hints = json(options, "the options");
  if (paste instanceof ArrayBuffer) paste = new Uint8Array(paste);
  return paste instanceof Uint8Array ? apiImportBytes(paste, hints) : apiImport(string(paste, "a paste"), hints);
};
