// Measures the page. Reads the runs that `tests/src/bin/bench.rs` writes, and prints JSON.
// docs/performance.md has the method.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { launch } from "./browser.js";

const ROUNDS = 8;
const CLICKS_PER_ROUND = 25;
const OPENINGS = 7;
const { frames, pairs } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const link = (text) => `#v1=${deflateSync(text).toString("base64url")}`;
const quantile = (samples, share) => samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];

/** Runs in the page before its own scripts. */
function instrument() {
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...parameters) => {
    const result = await instantiateStreaming(...parameters);
    globalThis.memory ??= Object.values(result.instance.exports).find((it) => it instanceof WebAssembly.Memory);
    return result;
  };
  const position = () => document.querySelector(".position").textContent;
  /** Acts as a frame begins, so that waiting for the display does not count. Stops once a frame with the new step is painted. */
  globalThis.timed = async (action) => {
    const before = position();
    const frame = (during) => new Promise((resolve) => requestAnimationFrame(async () => {
      const start = performance.now();
      during?.();
      const { port1, port2 } = new MessageChannel();
      // A resize observer runs after layout, and a message after the paint.
      const observer = new ResizeObserver(() => {
        const isNew = position() !== before;
        observer.disconnect();
        port1.onmessage = () => resolve({ start, isNew });
        port2.postMessage(null);
      });
      observer.observe(document.body);
    }));
    const { start, isNew } = await frame(action);
    if (!isNew) while (!(await frame()).isNew);
    return performance.now() - start;
  };
}

/** Runs in the page. A click that had to wait for other work, such as saving the run, counts that too. */
async function clickThrough(count) {
  const button = (start) => [...document.querySelectorAll("button:enabled")].find((it) => (it.ariaLabel ?? it.textContent).startsWith(start));
  const paced = async (target) => {
    const due = performance.now() + 100;
    await new Promise((resolve) => setTimeout(resolve, 100));
    const [late, click] = [performance.now() - due, HTMLElement.prototype.click.bind(target)];
    return late + (await globalThis.timed(click));
  };
  const [deliver, back] = [[], []];
  while (deliver.length < count) {
    const [delivery, suggested] = [button("Deliver "), document.querySelector(".btn.next")];
    if (!suggested) throw new Error("the run cannot go on");
    const milliseconds = await paced(delivery ?? suggested);
    if (delivery) deliver.push(milliseconds);
  }
  while (back.length < count) back.push(await paced(button("Back")));
  return { deliver, back };
}

/** Runs in the page. */
async function open(fragment) {
  const before = globalThis.memory.buffer.byteLength;
  history.replaceState(null, "", fragment);
  const milliseconds = await globalThis.timed(() => dispatchEvent(new HashChangeEvent("hashchange")));
  if (document.querySelector(".banner.bad")) throw new Error(document.querySelector(".banner.bad").textContent);
  return { milliseconds, bytes: globalThis.memory.buffer.byteLength - before };
}

const browser = await launch();

async function inPage(work) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1440, height: 900 });
  await page.evaluateOnNewDocument(instrument);
  await page.goto(process.env.OFFERLAB_SITE);
  await page.waitForSelector(".position");
  return work(page).finally(() => page.close());
}

async function opening(text) {
  const samples = [];
  while (samples.length < OPENINGS) samples.push(await inPage((page) => page.evaluate(open, link(text))));
  return { ms: quantile(samples.map((it) => it.milliseconds), 0.5), mb: samples[0].bytes / 1e6 };
}

/** Each round opens the run anew, so that the history keeps its length. */
async function clicking(page, text) {
  const rounds = [];
  while (rounds.length < ROUNDS) {
    await page.evaluate(open, link(`${text}# round ${rounds.length}\n`));
    rounds.push(await page.evaluate(clickThrough, CLICKS_PER_ROUND));
  }
  return { deliver: rounds.flatMap((it) => it.deliver), back: rounds.flatMap((it) => it.back) };
}

const figures = { frames: [], opening: [] };
try {
  for (const { name, text } of frames) {
    const { deliver, back } = await inPage((page) => clicking(page, text));
    const of = (verb, samples) => ({ [`${verb}_median_ms`]: quantile(samples, 0.5), [`${verb}_p95_ms`]: quantile(samples, 0.95), [`${verb}_worst_ms`]: quantile(samples, 1) });
    figures.frames.push({ name, ...of("deliver", deliver), ...of("back", back) });
  }
  for (const { name, small, large } of pairs) {
    const [one, ten] = [await opening(small), await opening(large)];
    figures.opening.push({ name, small_ms: one.ms, large_ms: ten.ms, time_ratio: ten.ms / one.ms, small_mb: one.mb, large_mb: ten.mb, memory_ratio: ten.mb / one.mb });
  }
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
}
