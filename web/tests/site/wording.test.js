// What the page says is whole, and does not contradict itself.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { source } from "./sources.js";
import { withTab } from "./tab.js";

const WELCOME = source("welcome.offerlab");
const SCHEDULER = ".card:first-child";

withTab("a scheduler's card names only offers that still matter", async (tab) => {
  await tab.open(link("offerlab 1\nagent a1 cpus:4\nagent a2 cpus:4\nframework shop role shop\ndeliver master -> shop OFFER\n"));
  await tab.click("Open Agent a2");
  await tab.says(SCHEDULER, "o1", "no offer from a2 yet");
  assert.doesNotMatch(await tab.text(SCHEDULER), /no offer yet/);

  await tab.follow(link(`${WELCOME}hold allocation\nshop decline o1\nsettle\n`));
  await tab.says(SCHEDULER, "declined offer", "o1");
  await tab.click("Faults of Master", "Fail over");
  await tab.says(SCHEDULER, "Subscribing");
  assert.doesNotMatch(await tab.text(SCHEDULER), /o1/);
});

withTab("a rule's note names the new state, and a fault counter what it counts", async (tab) => {
  const rules = "rules shop\ngoal running\nstate Idle\nstate Launching\nin Idle on offer\naccept\nlaunch web cpus:1;mem:64\ngoto Launching\nend\ndeliver master -> shop OFFER";
  await tab.open(link(WELCOME.replace("settle", rules)));
  await tab.says(".history", "now Launching");
  await tab.click("Check", "Lost messages: more");
  await tab.says(".stepper output", "Lost messages: 1");
});
