// The page in windows of every size, and in a frame.
import assert from "node:assert/strict";
import { isFirefox } from "./browser.js";
import { link } from "./links.js";
import { CROWDED, SCREENS, overflow, visit } from "./screens.js";
import { withTab } from "./tab.js";

const WINDOWS = [[320, 568], [844, 390], [721, 800], [768, 1024], [900, 700], [1024, 768], [1366, 657]];
const MAIN_SCREENS = ["builder", "cluster", "false beliefs", "end of a run", "share", "import", "guide", "lesson", "counterexample"];

/** Runs in the page. The text of each match that its own box, or the nearest `box`, cuts off. */
function cutOff(selector, box) {
  const sticksOut = (it) => it.getBoundingClientRect().right > it.closest(box).getBoundingClientRect().right + 1;
  const isClipped = (it) => getComputedStyle(it).overflowX !== "visible" && it.scrollWidth > it.clientWidth;
  const all = [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  return all.length ? all.filter((it) => isClipped(it) || sticksOut(it)).map((it) => it.textContent) : ["nothing matches"];
}

withTab("the main screens fit a small phone, one held sideways, and tablets", async (tab) => {
  const faults = [];
  for (const screen of SCREENS.filter(([name]) => MAIN_SCREENS.includes(name))) {
    await tab.page.setViewport({ width: 320, height: 568 });
    await visit(tab, screen);
    for (const [width, height] of WINDOWS) {
      await tab.page.setViewport({ width, height });
      await tab.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      faults.push(...(await tab.page.evaluate(overflow)).map((fault) => `${screen[0]} at ${width}×${height}: ${fault}`));
    }
  }
  assert.deepEqual(faults, []);
});

withTab("names as long as hosts leave the versions on the cards", async (tab) => {
  await tab.open(link(CROWDED.replaceAll("a1", "ip-10-0-113-27.eu-west-1.compute.internal")));
  assert.deepEqual(await tab.page.evaluate(cutOff, ".card .ver > :last-child", ".versions"), []);
});

withTab("the builder's headings are whole, and its amounts bring up the keys for numbers", async (tab) => {
  await tab.open();
  assert.deepEqual(await tab.page.evaluate(cutOff, ".unit", ".panel"), []);
  await tab.counts(".ledger input:not([inputmode=decimal]), .seconds:not([inputmode=decimal])", 0);
  await tab.click("Cluster");
  await tab.counts(".amounts input[inputmode=decimal]", 4);
});

withTab("Space plays after a click, and sends nothing", async (tab) => {
  await tab.open("#scenario/provider-fails-reserve");
  for (const name of ["Step", "Send ACCEPT"]) {
    const { x, y } = await tab.centre(name, "button:enabled");
    await tab.page.mouse.click(x, y);
  }
  await tab.press("Space");
  await tab.says(".transport", "Pause");
  await tab.press("Space");
  await tab.says(".transport", "Play");
});

withTab("the name and what this is show before the wasm has come", async (tab) => {
  if (!isFirefox) await tab.page.setJavaScriptEnabled(false);
  tab.withhold(isFirefox ? /boot/ : undefined);
  await tab.page.goto(tab.host.address);
  const splash = await (await tab.page.$(".splash")).evaluate((it) => it.checkVisibility() && it.textContent);
  assert.match(splash, /Offerlab\s+Build an Apache Mesos ACCEPT/);
  tab.errors = [];
});

withTab("a sandboxed frame plays the run, or says what it needs", async (tab) => {
  const framed = async (selector) => {
    await tab.page.goto(`${tab.host.address}library.json`);
    await tab.page.evaluate((src) => {
      const frame = Object.assign(document.createElement("iframe"), { src, width: 800, height: 500, sandbox: "allow-scripts" });
      document.documentElement.replaceChildren(frame);
    }, `${tab.host.address}?embed#scenario/provider-fails-reserve`);
    return tab.eventually(() => tab.page.frames()[1].$eval(selector, (it) => it.textContent));
  };
  assert.match(await framed(".panic"), /allow-same-origin.*Open in a new tab/);
  tab.host.headers = { "Access-Control-Allow-Origin": "*" };
  assert.match(await framed(".embed h1"), /A provider fails a RESERVE/);
  // The browser reports what the first frame was refused.
  tab.errors = [];
});
