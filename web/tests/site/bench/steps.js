// The main thread's time for a step, from a trace of Chromium.
import { link } from "../links.js";
import { longRuns } from "./native.js";
import { interleaved, median, quantile } from "./samples.js";
import { newVisitor, visit } from "./visitor.js";

const DELIVERIES_PER_ROUND = 25;
const WARM_UP_DELIVERIES = 8;
const CATEGORIES = ["-*", "devtools.timeline"];
/** The trace's names for the browser's work on a frame. What is left of a step is mostly script. */
const PHASES = { style: ["UpdateLayoutTree"], layout: ["Layout"], paint: ["PrePaint", "Paint", "Layerize"] };

/** Runs in the page. Delivers `count` messages, then goes back as often, and marks each click in the trace. */
async function clickThrough(count) {
  const { button, painted, position } = globalThis;
  const click = async (kind, target) => {
    if (!target) throw new Error(`the run cannot go on at ${position()}`);
    const [before, shown] = [position(), document.querySelector(".position")];
    console.timeStamp(kind);
    target.click();
    await painted(() => (shown.isConnected ? shown.textContent : position()) !== before);
    // One more frame, so that work which the page puts off until after its paint still counts.
    await painted(() => true);
    console.timeStamp("end");
  };
  for (let delivered = 0; delivered < count; ) {
    const delivery = button("Deliver ");
    await (delivery ? click("deliver", delivery) : click("other", document.querySelector(".btn.next")));
    if (delivery) delivered++;
  }
  for (let done = 0; done < count; done++) await click("back", button("Back"));
}

/** A paint holds further paints, which must not count twice. */
const outermost = (events) => events.filter((it) => !events.some((outer) => outer.ts < it.ts && it.ts < outer.ts + outer.dur));

/** `tts` and `tdur` are by the thread's own processor clock, which stops while it waits or is not scheduled. */
function clicksIn(events) {
  const marks = events.filter((it) => it.name === "TimeStamp").sort((a, b) => a.ts - b.ts);
  const work = events.filter((it) => it.pid === marks[0].pid && it.tid === marks[0].tid && it.tdur);
  return marks.flatMap((start, index) => {
    const [kind, end] = [start.args.data.message, marks[index + 1]];
    if (kind !== "deliver" && kind !== "back") return [];
    const during = work.filter((it) => it.ts >= start.ts && it.ts < end.ts);
    const spentOn = (names) => outermost(during.filter((it) => names.includes(it.name))).reduce((sum, it) => sum + it.tdur, 0) / 1000;
    const [total, style, layout, paint] = [(end.tts - start.tts) / 1000, ...Object.values(PHASES).map(spentOn)];
    return [{ kind, total, script: total - style - layout - paint, style, layout, paint }];
  });
}

async function round(page, deliveries) {
  await page.bringToFront();
  await page.tracing.start({ categories: CATEGORIES });
  await page.evaluate(clickThrough, deliveries);
  const clicks = clicksIn(JSON.parse(Buffer.from(await page.tracing.stop())).traceEvents);
  if (clicks.length !== 2 * deliveries || !clicks.every((it) => it.total > 0)) throw new Error("the trace lacks some clicks, or the thread's clock");
  return clicks;
}

/** Each round starts from the same run, so that the history keeps its length. */
async function reopen(page, text) {
  await page.evaluate(async (fragment) => {
    // The address follows the steps only after a pause.
    await globalThis.painted(() => location.hash !== fragment);
    const before = globalThis.position();
    location.hash = fragment;
    await globalThis.painted(() => globalThis.position() !== before);
  }, link(text));
}

function row(name, clicks) {
  const figures = { name };
  for (const kind of ["step", "deliver", "back"]) {
    const totals = clicks.filter((it) => kind === "step" || it.kind === kind).map((it) => it.total);
    Object.assign(figures, { [`${kind}_median_ms`]: median(totals), [`${kind}_p95_ms`]: quantile(totals, 0.95), [`${kind}_worst_ms`]: quantile(totals, 1) });
  }
  for (const phase of ["script", ...Object.keys(PHASES)]) figures[`${phase}_mean_ms`] = clicks.reduce((sum, it) => sum + it[phase], 0) / clicks.length;
  return figures;
}

export async function steps(browser, hosts, rounds) {
  const rows = hosts.map(() => []);
  for (const { name, text } of longRuns().frames) {
    const pages = await Promise.all(hosts.map(() => newVisitor(browser)));
    for (const [site, page] of pages.entries()) {
      await visit(page, hosts[site].address + link(text));
      await page.evaluate(clickThrough, WARM_UP_DELIVERIES);
    }
    const sites = await interleaved(pages, rounds, async (page) => {
      await reopen(page, text);
      return round(page, DELIVERIES_PER_ROUND);
    });
    sites.forEach((samples, site) => rows[site].push(row(name, samples.flat())));
    await Promise.all(pages.map((page) => page.browserContext().close()));
  }
  return rows;
}
