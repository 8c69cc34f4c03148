import assert from "node:assert/strict";
import { GALLERY } from "./sources.js";
import { withTab } from "./tab.js";

withTab("the gallery is searched by what a run expects", async (tab) => {
  await tab.open();
  await tab.clickAmong(".scenario");
  await tab.says(".gallery .item");
  assert.ok((await tab.count(".gallery .item")) > 7);
  await tab.paste("Search", "reason_container_launch_failed outruns");
  await tab.eventually(async () => assert.ok((await tab.count(".gallery .item")) < 3));
  await tab.click("The launch outruns the failure");
  await tab.reads(".scenario", "The launch outruns the failure");
  await tab.click("Run to end");
  await tab.says(".fates", "TASK_FAILED");
});

/** Runs in the page. Steps to the end, and gives the steps that had several filled buttons. */
async function crowdedSteps() {
  const position = () => document.querySelector(".position").textContent;
  const crowded = [];
  while (position().includes(" of ")) {
    const before = position();
    [...document.querySelectorAll(".transport button")].find((it) => (it.ariaLabel ?? it.textContent).startsWith("Step")).click();
    // Yew draws in a microtask, so this seldom has to wait for a frame.
    await Promise.resolve();
    while (position() === before) await new Promise(requestAnimationFrame);
    if (document.querySelectorAll(".btn.next").length > 1) crowded.push(position());
  }
  return crowded;
}

withTab("no step of the gallery has two filled buttons", async (tab) => {
  await tab.open();
  for (const { name } of GALLERY) {
    const previous = await tab.text(".scenario");
    await tab.follow(`#scenario/${name}`);
    await tab.eventually(async () => assert.notEqual(await tab.text(".scenario"), previous));
    await tab.says(".position", "Step 0");
    assert.deepEqual(await tab.page.evaluate(crowdedSteps), [], name);
  }
});

withTab("every scenario meets its expectations in wasm, as it does natively", async (tab) => {
  await tab.open();
  await tab.click("Text");
  for (const { text } of GALLERY.filter(({ text }) => /^expect /m.test(text))) {
    const count = text.match(/^expect /gm).length;
    await tab.paste("Scenario text", text);
    await tab.reads(".scenario", text.match(/^title (.*)/m)[1]);
    await tab.says(".panel", `${count} of ${count} expectation`);
  }
});
