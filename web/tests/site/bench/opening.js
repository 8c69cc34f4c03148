// How the time and the memory that it takes to open a run grow with the run.
import { link } from "../links.js";
import { longRuns } from "./native.js";
import { interleaved, median } from "./samples.js";
import { asVisitor, visit } from "./visitor.js";

const OPENINGS = 7;

/** Runs in the page before its own scripts. */
function exposeMemory() {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...parameters) => {
    const result = await instantiateStreaming(...parameters);
    globalThis.memory ??= Object.values(result.instance.exports).find((it) => it instanceof WebAssembly.Memory);
    return result;
  };
}

/** Runs in the page. */
async function open(fragment) {
  const { memory, painted, position } = globalThis;
  const [before, bytes, start] = [position(), memory.buffer.byteLength, performance.now()];
  location.hash = fragment;
  await painted(() => position() !== before);
  return { ms: performance.now() - start, mb: (memory.buffer.byteLength - bytes) / 1e6 };
}

async function costs(browser, hosts, text) {
  const sites = await interleaved(hosts, OPENINGS, (host) => asVisitor(browser, async (page) => {
    await page.evaluateOnNewDocument(exposeMemory);
    await visit(page, host.address);
    return page.evaluate(open, link(text));
  }));
  return sites.map((samples) => ({ ms: median(samples.map((it) => it.ms)), mb: median(samples.map((it) => it.mb)) }));
}

export async function opening(browser, hosts) {
  const rows = hosts.map(() => []);
  for (const { name, small, large } of longRuns().pairs) {
    const [smalls, larges] = [await costs(browser, hosts, small), await costs(browser, hosts, large)];
    for (const [site, one] of smalls.entries()) {
      const ten = larges[site];
      rows[site].push({ name, small_ms: one.ms, large_ms: ten.ms, time_ratio: ten.ms / one.ms, small_mb: one.mb, large_mb: ten.mb, memory_ratio: ten.mb / one.mb });
    }
  }
  return rows;
}
