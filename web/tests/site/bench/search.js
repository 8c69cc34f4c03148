// The native benchmark of the search, and the same checks in the site's own worker.
import { nativeFigures } from "./native.js";
import { asVisitor, visit } from "./visitor.js";

/** Runs in the page. It counts from the worker's creation, so with the time that it takes to load. */
function searchInWorker(text) {
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  const worker = new Worker(document.querySelector("meta[name=offerlab-search]").content);
  let first = null;
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(new Error("the worker did not load"));
    worker.onmessage = ({ data: [, { report, failure }] }) => {
      if (failure) return reject(new Error(failure));
      if (report.findings.some((it) => it.verdict === "violated")) first ??= seconds();
      if (report.isDone) resolve({ browser_states: report.states, browser_seconds: seconds(), browser_first_counterexample_seconds: first });
    };
    worker.postMessage([1, { search: { text, megabytes: 1000 } }]);
  }).finally(() => worker.terminate());
}

export function search(browser, host) {
  console.error("==> measuring the search natively");
  const native = nativeFigures();
  console.error("==> measuring the search in the browser");
  return asVisitor(browser, async (page) => {
    await visit(page, host.address);
    const checks = [];
    for (const { text, ...check } of native.checks) checks.push({ ...check, ...(await page.evaluate(searchInWorker, text)) });
    return { ...native, checks };
  });
}
