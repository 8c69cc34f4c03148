// The Check mode, with the real worker.
import assert from "node:assert/strict";
import { linkedText } from "./links.js";
import { search } from "./reader.js";
import { withTab } from "./tab.js";

const raiseFaults = (tab, times) => tab.click(...Array(times).fill("Any kind: more"));

async function startEndlessSearch(tab) {
  await tab.open("#check");
  await tab.choose("Scheduler strategy", "Our strategy");
  await raiseFaults(tab, 4);
  await tab.click("Start search");
}

withTab("a violation opens without moving the search, and survives a reload", async (tab) => {
  await tab.open("#check");
  for (const label of ["Use strategy A", "Start search"]) {
    await tab.reads(".panel .btn.next", label);
    await tab.click(label);
  }
  await tab.says(".verdicts .violated", "never gets stuck");
  await tab.click("Open counterexample: The scheduler never gets stuck");
  await tab.says(".callout", "Violated");
  await tab.eventually(async () => assert.match(linkedText(await tab.fragment()), /^branch/m));
  const [address, end] = [await tab.fragment(), await tab.text(".position")];
  assert.match(end, /^Step (\d+)( of \1)?$/);
  await tab.counts(".step.decisive:not(.latest)", 1);
  await tab.click("Go to the decisive step");
  await tab.counts(".step.decisive.latest", 1);
  await tab.click("Go to the end");
  await tab.reads(".position", end);
  await tab.reads(".btn.next", "Replay from start");
  await tab.says(".origin", "starts from step 0");
  await tab.lacks(".outcome.stale");

  await tab.click("Restarts: more");
  await tab.says(".outcome.stale", "Out of date");
  await tab.says(".checker", "at most 1 in one run");
  await raiseFaults(tab, 1);
  await tab.says(".checker", "at most 2 in one run");
  assert.match(await tab.scenario(), /check faults 1 of restart\ncheck faults 1\n/);
  await tab.open(address);
  await tab.reads(".position", end);
  await tab.says(".origin", "starts from step 0");
});

withTab("a stopped search never says that a property holds", async (tab) => {
  await startEndlessSearch(tab);
  await tab.says(".verdicts", "no violation with");
  await tab.click("Stop search");
  await tab.says(".progress", "Stopped");
  await tab.says(".verdicts", "Not finished");
  await tab.lacks(".verdicts .holds");
});

withTab("a verdict that holds has its bounds, and a bad condition is refused", async (tab) => {
  await tab.open("#check");
  await tab.choose("Scheduler strategy", "Our strategy");
  await tab.click("Any kind: fewer");
  await tab.paste("Condition", "a1 abortd", ".claim");
  await tab.click("Add");
  await tab.says(".checker [role=alert]", "Did you mean aborted?");
  await tab.paste("Condition", "a1 aborted", ".claim");
  await tab.click("Add");
  await search(tab);
  await tab.says(".verdicts .holds", "Never: a1 aborted", "never gets stuck");
  await tab.says(".bounds", "no fault");
});

withTab("the endings of an ACCEPT are listed from the playground", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Every ending");
  await tab.says(".endings", "Ending 2");
  await tab.click("Stop search", "Any kind: fewer");
  await tab.says(".outcome", "there may be more");
  await search(tab);
  await tab.says(".outcome", "All of them within the bounds");
  await tab.says(".endings", "TASK_RUNNING");
  await tab.click("Open the run");
  await tab.says(".callout", "Found");
  await tab.click("Continue in Playground");
  await tab.reads(".modes [aria-current]", "Playground");
});

for (const [part, files] of [["script", /^(search|worker).*\.js$/], ["wasm", /^(search|offerlab-js).*\.wasm$/]]) {
  withTab(`a worker whose ${part} cannot be loaded says so`, async (tab) => {
    tab.withhold(files);
    await tab.open("#check");
    await tab.click("Use strategy A", "Start search");
    await tab.says(".progress", "could not be loaded");
  });
}

withTab("a running search shows its round, and stays in sight in every mode", async (tab) => {
  await startEndlessSearch(tab);
  await tab.says(".progress .round", "Trying the runs with");
  for (const address of ["#learn", "#"]) {
    await tab.follow(address);
    await tab.says(".top .searching", "states");
  }
  await tab.clickAmong(".top .searching", "Searching");
  await tab.click("Stop search");
  await tab.lacks(".top .searching");
});
