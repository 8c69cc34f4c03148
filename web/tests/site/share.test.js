// Links: making one, and opening good and bad ones.
import assert from "node:assert/strict";
import { link, linkedText } from "./links.js";
import { GALLERY } from "./sources.js";
import { withTab } from "./tab.js";

withTab("a failed RESERVE is built in the form, shared and opened afresh", async (tab) => {
  await tab.open();
  await tab.click("Remove operation 2", "Remove operation 1", "Add operation", "RESERVE");
  await tab.type("Unreserved disk", "50");
  await tab.click("Add operation", "LAUNCH", "Send ACCEPT", "Faults of Provider p1", "Fail the next operation");
  await tab.click("Deliver ACCEPT", "Deliver OFFER", "Deliver RESERVE r1 from master", "Deliver RESERVE r1 from a1");
  await tab.says(".card:nth-child(2) [aria-label^='disk: 50 of 100 GB falsely reserved']");
  await tab.click("Deliver UPDATE_STATE", "Run to end");
  await tab.says(".fates", "OPERATION_FAILED", "TASK_DROPPED", "REASON_INVALID_OFFERS");
  await tab.says(".history", "RESCIND o2");

  // A second branch, left in the middle of a `settle`.
  await tab.click("Go to step 8", "Drop LAUNCH", "Run to end", "Back", "Back", "Share");
  await tab.says("dialog", "Nobody else can open this address");
  await tab.paste("Description", "Look at <b>this</b>");
  await tab.paste("Step", "<img src=x> is only text");
  await tab.eventually(async () => assert.match(linkedText(await tab.value("Link")), /is only text/));
  const { hash } = new URL(await tab.value("Link"));
  await tab.click("Close");
  const stage = await tab.stage();
  assert.match(stage, /Branch B/);

  await tab.open(hash);
  assert.equal(await tab.stage(), stage);
  await tab.says(".banner", "Look at <b>this</b>");
  await tab.says(".why", "<img src=x> is only text");
  await tab.lacks("img, .banner b");
  await tab.click("Watch from the start");
  await tab.says(".position", "Step 0 of");
  await tab.click("Pause", "Branch A leaves");
  await tab.says(".fates", "TASK_DROPPED");
});

withTab("the address bar follows the run", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Step", "Step");
  const text = await tab.scenario();
  await tab.eventually(async () => assert.equal(linkedText(await tab.fragment()), text));
  const stage = await tab.stage();
  await tab.open(await tab.fragment());
  assert.equal(await tab.stage(), stage);
});

withTab("a bad link says what is wrong with it", async (tab) => {
  const good = link(GALLERY[0].text);
  for (const [fragment, cause] of [
    [good.slice(0, 60), "cut short"],
    [`${good.slice(0, -4)}AAAA`, "damaged"],
    ["#v2=abc", "newer version"],
    ["#s=hello", "line 1"],
  ]) {
    await tab.open(fragment);
    await tab.says("[role=alert]", cause);
  }
});

withTab("a link written by hand and pasted into the open page replaces the run", async (tab) => {
  await tab.open();
  await tab.follow("#s=offerlab%201%0Atitle%20By%20hand%0Aagent%20big%20cpus:64%0Aframework%20f%20role%20r");
  await tab.reads(".scenario .title", "By hand");
  await tab.says(".cards", "Agent big");
});

withTab("the main job needs no library, and does not fetch the worker", async (tab) => {
  tab.withhold(/^library/);
  await tab.open();
  await tab.click("Send ACCEPT", "Faults of Provider p1", "Fail the next operation", "Run to end", "Share");
  await tab.says("dialog", "Copy link");
  assert.deepEqual([...tab.host.asked].filter((name) => /^(worker|offerlab-js)/.test(name)), []);
});
