// The gallery, and whether the wasm plays it as native code does.
import assert from "node:assert/strict";
import { GALLERY, source } from "./sources.js";
import { withTab } from "./tab.js";

withTab("the gallery is searched by what a run expects", async (tab) => {
  await tab.open();
  await tab.click("Gallery");
  await tab.reads("dialog h2", "Gallery");
  await tab.says(".gallery .item");
  assert.ok((await tab.count(".gallery .item")) > 7);
  await tab.says(".gallery .item", "Fixed: TASK_ERROR on an ample offer");
  assert.doesNotMatch(await tab.text(".gallery .item > :first-child"), /\b[a-z][A-Z]{2}/);
  await tab.paste("Search", '"outruns launch"');
  await tab.says(".gallery", "No scenario has all those words");
  await tab.type("Search", '"launch outruns"');
  await tab.says(".gallery .item", "The launch outruns the failure");
  await tab.paste("Search", "reason_container_launch_failed outruns");
  await tab.eventually(async () => assert.ok((await tab.count(".gallery .item")) < 3));
  await tab.click("The launch outruns the failure");
  await tab.reads(".scenario .title", "The launch outruns the failure");
  await tab.click("Run to end");
  await tab.says(".fates", "TASK_FAILED");
});

/** What native code says at each step of a scenario's first branch. `gallery.rs` writes the files. */
function nativeWhys(name) {
  const [, first] = source(`tests/snapshots/${name.replace("/", "--")}.txt`).split(/^Branch .*\n/m);
  return [...first.matchAll(/^ {4}> (.*)/gm)].map(([, why], at) => `Step ${at + 1}. ${why}`);
}

/** Runs in the page. Steps to the end, and gives each step's Why and number of filled buttons. */
async function stepThrough() {
  const position = () => document.querySelector(".position").textContent;
  const steps = [];
  while (position().includes(" of ")) {
    const before = position();
    document.querySelector(".step-on").click();
    // Yew draws in a microtask, so this seldom has to wait for a frame.
    await Promise.resolve();
    while (position() === before) await new Promise(requestAnimationFrame);
    steps.push({ why: document.querySelector(".why .words > p").textContent, filled: document.querySelectorAll(".btn.next").length });
  }
  return steps;
}

withTab("every step of the gallery has the Why of its snapshot, and at most one filled button", async (tab) => {
  await tab.open();
  for (const { name, text } of GALLERY) {
    await tab.follow(`#scenario/${name}`);
    await tab.reads(".scenario .title", text.match(/^title (.*)/m)[1]);
    await tab.says(".position", "Step 0");
    const steps = await tab.page.evaluate(stepThrough);
    assert.deepEqual({ [name]: steps.map(({ why }) => why) }, { [name]: nativeWhys(name) });
    assert.deepEqual(steps.filter(({ filled }) => filled > 1), [], name);
  }
});

withTab("every scenario meets its expectations in wasm, as it does natively", async (tab) => {
  await tab.open();
  await tab.click("Text");
  for (const { text } of GALLERY.filter(({ text }) => /^expect /m.test(text))) {
    const count = text.match(/^expect /gm).length;
    await tab.paste("Scenario text", text);
    await tab.reads(".scenario .title", text.match(/^title (.*)/m)[1]);
    await tab.says(".panel", `${count} of ${count} expectation`);
  }
});
