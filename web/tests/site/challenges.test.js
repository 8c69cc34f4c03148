// Breaking a scheduler and repairing it, with the real worker.
import assert from "node:assert/strict";
import { point, reword, search, sees, switchMode } from "./reader.js";
import { withTab } from "./tab.js";

const LOW = { width: 1366, height: 657 };

async function breakIt(tab, guess) {
  await tab.open("#learn/challenge-hang");
  await tab.clickAmong(".choice input", guess);
  await tab.click("Deliver OFFER", "Drop ACCEPT");
  await tab.says(".score", "You broke it in 2 steps");
}

withTab("a challenge is broken by hand, and done once the search finds nothing", async (tab) => {
  await breakIt(tab, "Nothing");
  await point(tab, "Start search", { count: 2 });
  await tab.says(".progress", "Search ended");
  await tab.says(".score", "You broke it in 2 steps");
  await sees(tab, ".outcome .violated .summary");
  await tab.click("Open counterexample");
  await tab.says(".callout", "Violated");
  await sees(tab, ".callout > .row");
  await sees(tab, ".step.decisive");
  await tab.lacks(".verdict");

  await tab.click("Edit the rules");
  const own = await reword(tab, "Rules", "goto Wanting", "goto Wantin");
  await tab.says(".findings", "Line 11, column 10");
  await tab.click("Lesson");
  await tab.counts(".start:disabled", 1);
  await sees(tab, ".obstacle");
  await tab.click("Show me");
  assert.match(await tab.value("Rules"), /reconcile task web/);
  await tab.click("Undo");
  await tab.says(".lesson");
  await tab.click("Rules");
  await tab.holds("Rules", own);
  await tab.click("Show me");
  await search(tab);
  await tab.says(".verdict", "You predicted it");
  await sees(tab, ".verdict > .row");
}, LOW);

withTab("a right repair after a wrong guess is a success, which stays", async (tab) => {
  const showsResult = async () => {
    await tab.says(".verdict.right > .row", "Your repair holds");
    await tab.says(".score", "You broke it in 2 steps");
    await tab.says(".outcome:not(.stale) .holds", "never gets stuck");
  };
  await breakIt(tab, "TASK_LOST");
  await tab.click("Show me");
  await search(tab);
  await showsResult();
  await tab.reload();
  await showsResult();
  await switchMode(tab, "Playground");
  await switchMode(tab, "Learn");
  await showsResult();
  await tab.click("Next lesson");
  await tab.lacks(".verdict");
  await tab.go(-1);
  await showsResult();
  await tab.click("Next lesson", "All lessons", "23.");
  await showsResult();
});
