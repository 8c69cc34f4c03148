// Says so when the page has stopped, and offers the scenario's text.
// It is not in Rust, since after a trap, such as running out of memory, no Rust can be trusted to run.
const TITLE = "Offerlab has stopped because of a bug";

let scenario = "";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElement}
 */
const element = (tag, properties) => Object.assign(/** @type {HTMLElement} */ (document.createElement(tag)), /** @type {object} */ (properties));

/**
 * @param {string} title
 * @param {string} value
 */
function offer(title, value) {
  const label = element("label", { textContent: title });
  label.append(element("textarea", { className: "field", readOnly: true, rows: 12, value }));
  const href = URL.createObjectURL(new Blob([value]));
  return [label, element("a", { className: "btn", textContent: "Download", download: "rescued.offerlab", href })];
}

/**
 * @param {unknown} cause
 * @param {string} title
 */
function stop(cause, title = TITLE) {
  if (document.querySelector(".panic")) return;
  const typed = document.querySelector(".panel textarea");
  const report = element("main", { className: "panic" });
  const heading = element("h1", { textContent: title, tabIndex: -1 });
  report.append(heading, element("p", { textContent: String(cause) }));
  if (typed instanceof HTMLTextAreaElement && typed.value !== scenario) report.append(...offer("What you were typing", typed.value));
  if (scenario) report.append(...offer("Your scenario, which Import opens", scenario));
  const isFramed = self !== top;
  const way = isFramed ? { textContent: "Open in a new tab", href: location.pathname + location.hash, target: "_blank" } : { textContent: "Start afresh", href: location.pathname };
  report.append(element("a", { className: "btn", ...way }));
  document.body.replaceChildren(report);
  if (!isFramed) heading.focus();
}

/** @param {unknown} error A RangeError is a full stack. */
function stopIfTrap(error) {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) stop(error);
}

addEventListener("error", ({ error }) => stopIfTrap(error));
addEventListener("unhandledrejection", ({ reason }) => stopIfTrap(reason));

// For web/src/run/rescue.rs and web/boot.js.
Object.assign(globalThis, { offerlabRescue: { stop, keep: (/** @type {string} */ text) => (scenario = text) } });
