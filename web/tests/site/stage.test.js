// The cards, the messages in flight, the clock and the keys that move through a run.
import assert from "node:assert/strict";
import { withTab } from "./tab.js";

withTab("keys step, choose, drop and change branch", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT");
  await tab.press("ArrowRight", "ArrowDown", "x", "End");
  await tab.says(".arrow.lost", "RESERVE r1");
  await tab.press("Home", "x");
  await tab.says(".transport", "Branch B");
  await tab.press("[");
  await tab.says(".fates", "TASK_FAILED");
});

withTab("messages show their fields, and cards what a crash would lose", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Step", "RESERVE r1 from master");
  await tab.says("dialog", "ApplyOperationMessage", "disk@p1(shop,ops):61440");
  await tab.click("Close", "Master: what it stores");
  await tab.says("dialog section:last-child", "disk@p1(shop,ops):61440");
  assert.doesNotMatch(await tab.text("dialog section:first-child"), /shop,ops/);
});

withTab("a filter is explained, and the clock ends it", async (tab) => {
  await tab.open();
  await tab.click("Decline offer", "Step");
  await tab.says(".stalls", "5 s");
  await tab.click("0.0 s on the clock", "In 5 s");
  await tab.reads(".clock", "5.0 s");
  await tab.reads(".msg code", "OFFER o2");
});

withTab("a larger cluster shuts the cards of other agents and frameworks", async (tab) => {
  await tab.open();
  await tab.click("Cluster", "Add agent", "Add agent", "Add framework", "Start a run");
  // The form is on shop's offer, and the cards of that offer's agent are open.
  await tab.says(".panel .select:has([aria-label=Offer]) > span", "agent a2");
  await tab.reads(".rail", "f1", "a1", "p1", "a3");
  await tab.click("Open Agent a1");
  await tab.reads(".rail", "f1", "a2", "a3");
  await tab.counts(".card", 4);
});
