// A search's settings and results say what was searched, and are not lost.
import assert from "node:assert/strict";
import { point, reword, search, sees } from "./reader.js";
import { withTab } from "./tab.js";

withTab("results outlast a double click, a new title and a reload", async (tab) => {
  const areFresh = async () => {
    await tab.says(".progress", "Search ended");
    await tab.says(".outcome:not(.stale) .violated", "never gets stuck");
  };
  await tab.open("#check");
  await tab.click("Use strategy A", "Lost messages: more");
  for (let times = 0; times < 2; times++) {
    await point(tab, "Start search", { count: 2 });
    await areFresh();
    await sees(tab, ".outcome .violated .summary");
  }
  await tab.click("Text");
  await reword(tab, "Scenario text", /^title .*/gm, "title Mine");
  await tab.reads(".scenario .title", "Mine");
  await tab.click("Search");
  await areFresh();
  await tab.reload();
  await areFresh();
  for (let at = await tab.count(".outcome .violated"); at > 0; at--) {
    await tab.clickAmong(`.outcome li:nth-child(${at} of .violated) button`);
    await sees(tab, ".callout > .row");
    await sees(tab, ".step.decisive");
  }
}, { width: 1366, height: 657 });

withTab("the settings show what the search will use", async (tab) => {
  await tab.open("#check");
  await tab.click("Change");
  await tab.says(".stepper output", "Retries with a new id: 2");
  await tab.says(".checker .advice", "gets 2 more to show that it can recover");
  await point(tab, "Any kind: more", { count: 3 });
  await tab.says(".stepper output", "Any kind: 4", "Retries with a new id: 4");
  await tab.choose("Scheduler strategy", "Our strategy");
  await tab.click("Start search");
  await tab.says(".bounds", "4 retries with a new id, and 2 more to recover");
  await tab.click("Stop search");

  for (let left = 7; left > 0; left--) {
    await tab.clickAmong(".checks input:checked");
    await tab.counts(".checks input:checked", left);
  }
  await point(tab, "", { selector: ".checks input:checked" });
  await tab.counts(".checks input:checked:disabled", 1);
  await tab.counts(".checks input:checked", 1);
});

withTab("a condition that is typed survives a reload, and Start adds it", async (tab) => {
  await tab.open("#check");
  await tab.type("Condition", "a1 abortd");
  await tab.reload();
  await tab.holds("Condition", "a1 abortd");
  await tab.click("Start search");
  await tab.says(".checker [role=alert]", "Did you mean aborted?");
  await tab.lacks(".progress");
  await tab.type("Condition", "a1 aborted");
  await tab.choose("Scheduler strategy", "Our strategy");
  await tab.click("Any kind: fewer");
  await search(tab);
  await tab.says(".verdicts .holds", "Never: a1 aborted");
});

withTab("Every ending of a finished run starts at its ACCEPT, and Back returns to the end", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Run to end");
  await tab.says(".fates", "TASK_RUNNING");
  const end = await tab.text(".position");
  await tab.click("Every ending");
  await tab.says(".endings", "Ending 2");
  await tab.says(".bounds", "From step 2.");
  await tab.click("Stop search");
  await tab.go(-1);
  await tab.reads(".modes [aria-current]", "Playground");
  await tab.reads(".position", end);
});

withTab("a lost volume is not blamed on a task that has finished", async (tab) => {
  await tab.open("#check");
  await tab.click("Gallery", "Destroying another framework's volume");
  await search(tab);
  await tab.click("Open counterexample");
  await tab.says(".callout", "still needs the data");
  assert.doesNotMatch(await tab.text(".callout"), /not finished/);
});
