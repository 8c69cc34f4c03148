// The design switches, Compare, the agent's waits and the V0 driver.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { withTab } from "./tab.js";

const FLOOD = "framework shop numbered-roles team 40 v0-driver idle 1h";

const openOnAgent = (tab, lines) => tab.open(link(`offerlab 1\nagent a1 cpus:4;mem:8192\n${lines}\n`));

/** The provider fails the RESERVE, and refuses the publish. */
async function failPublish(tab) {
  await tab.open();
  await tab.click("Send ACCEPT", "Faults of Provider p1", "Fail the next operation");
  while (!(await tab.text(".fates")).includes("TASK_FAILED")) await tab.click("Step");
}

withTab("a flip replays the run, and is always on show until it is undone", async (tab) => {
  await failPublish(tab);
  const shipped = await tab.stage();
  await tab.lacks(".departure");
  await tab.click("Design", "blind", "Close");
  await tab.says(".departure", "Publish: blind");
  await tab.says(".banner", "PUBLISH_FAILED");
  await tab.says(".fates", "running on a1");

  // The skipped steps come back.
  await tab.click("Return to shipped");
  await tab.lacks(".departure, .banner");
  assert.equal(await tab.stage(), shipped);

  await tab.go(-1);
  await tab.says(".departure");
  await tab.click("Cluster", "Start a run");
  assert.match(await tab.scenario(), /design publish=blind/);
});

withTab("Compare suggests a setting, marks the parting and opens a side there", async (tab) => {
  await failPublish(tab);
  await tab.click("Compare");
  await tab.says(".verdict", "Both sides are the same");
  await tab.choose("Second design", "V0 driver: forgets");
  await tab.says(".verdict", "never part");

  await tab.clickAmong("button", "Publish: blind");
  await tab.says(".outcomes .differs", "running on a1");
  await tab.reads(".parts code", "PUBLISH", "PUBLISH");
  await tab.says(".skipped", "PUBLISH_FAILED");
  const why = await tab.text(".parting:last-child p:first-of-type");
  await tab.clickAmong(".parting:last-child button", "Open at step");
  await tab.says(".departure", "Publish: blind");
  await tab.says(".why", why);
});

withTab("held launches wait in the diagram and can be reordered", async (tab) => {
  await openOnAgent(tab, `framework shop role shop
design queue=framework
settle
shop accept o1
  launch web cpus:1;mem:128
  launch api cpus:1;mem:128
deliver shop -> master ACCEPT`);
  // Run to end delivers the second launch, and leaves the waits alone.
  await tab.click("Hold launches", "Deliver LAUNCH web", "Run to end");
  await tab.reads(".waits code", "LAUNCH web", "LAUNCH api");
  await tab.click("Continue LAUNCH api");
  await tab.says(".waits li:last-child", "for authorization");
  await tab.click("Continue LAUNCH api");
  await tab.says(".waits li:last-child", "behind web in the per-framework queue");
  await tab.counts(".waits button", 1);

  // With nothing in flight, only Step goes on.
  await tab.reads(".transport button:disabled", "Run to end");
  await tab.click("Step", "Step", "Run to end");
  await tab.lacks(".waits");
  assert.equal((await tab.text(".fates")).match(/TASK_RUNNING/g).length, 2);
});

withTab("a driver sends no ids, and takes calls while disconnected", async (tab) => {
  await tab.open();
  await tab.click("Cluster");
  await tab.choose("API", "V0 driver");
  await tab.click("Start a run", "Send ACCEPT", "Run to end", "Calls");
  await tab.says(".fates", "TASK_RUNNING");
  assert.doesNotMatch(await tab.text(".panel"), /RECONCILE_OPERATIONS/);
  await tab.click("Lose the master", "suppressOffers");
  await tab.lacks(".msg");
  await tab.click("Re-register", "Run to end", "stop with failover");
  await tab.says(".history", "UPDATE_FRAMEWORK");
  assert.match(await tab.scenario(), /shop stop with failover/);
});

withTab("under split, the builder reserves on two providers at once", async (tab) => {
  await openOnAgent(tab, `provider p1 on a1 disk:102400
provider p2 on a1 disk:102400
framework shop role shop principal ops
design two-providers=split
settle`);
  await tab.click("Send ACCEPT", "Run to end");
  await tab.says(".fates", "OPERATION_FINISHED");
  assert.match(await tab.scenario(), /disk@p1:61440;disk@p2:61440/);
});

withTab("a flood of offers is one row and one timer", async (tab) => {
  await openOnAgent(tab, `${FLOOD}\nsettle`);
  await tab.reads(".history .fold", "40 offers, 39 declines");
  await tab.click("40 offers");
  assert.ok((await tab.count(".history .step")) >= 40);
  await tab.click("0.0 s on the clock");
  await tab.counts("dialog .item", 1);
});

withTab("Compare opens on the rival, and searches a large run in turns", async (tab) => {
  await openOnAgent(tab, `${FLOOD}\nrival driver=forgets\nsettle\nshop suppress\nsettle\nshop redetect\nsettle`);
  await tab.click("Compare");
  await tab.says(".verdict", "They part at step");
  await tab.click("Find settings that change this run");
  await tab.says(".rivals", "V0 driver: named roles only");
  await tab.eventually(async () => assert.doesNotMatch(await tab.text(".rivals"), /left to try/));
});

withTab("arrow keys go through Compare's designs, and each takes the place of the last", async (tab) => {
  const heading = ".outcomes thead th:last-child";
  await tab.open();
  await tab.click("Send ACCEPT", "Run to end", "Compare");
  const picker = await tab.control("Second design", "select");
  const [shipped, ...others] = await picker.evaluate((it) => [...it.options].map((option) => option.textContent));
  assert.equal(shipped, "Shipped Mesos");
  for (const design of others.slice(0, 3)) {
    await tab.press("ArrowDown");
    await tab.reads(heading, `Mesos 1.11.0 · ${design}`);
  }
  await tab.choose("Second design", "Publish: blind");
  await tab.reads(heading, "Mesos 1.11.0 · Publish: blind");
  await tab.press("Home");
  await tab.says(".verdict", "Both sides are the same");
});
