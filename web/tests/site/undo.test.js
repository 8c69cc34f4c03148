// Whatever replaces the user's work says so, and Undo loses nothing in its turn.
import assert from "node:assert/strict";
import { LESSONS } from "./sources.js";
import { withTab } from "./tab.js";

const EDITOR = "Scenario text";

withTab("Discard restores the text although a step was taken beside the typo", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT");
  const text = await tab.scenario();
  for (const amount of ["6", "6O000"]) await tab.paste(EDITOR, text.replace("61440", amount));
  await tab.click("Step");
  await tab.paste(EDITOR, text.replace("61440", "6O0000"));
  await tab.click("Discard my edits");
  await tab.holds(EDITOR, text);
});

withTab("an Undo that comes late can be redone, and other rules say that they restart the run", async (tab) => {
  await tab.open();
  await tab.paste("Unreserved disk", "55");
  await tab.click("Reset the form", "Send ACCEPT", "Step", "Undo");
  await tab.holds("Unreserved disk", "55");
  await tab.click("Redo");
  await tab.reads(".position", "Step 3");
  await tab.click("Check", "Use strategy A");
  await tab.reads(".position", "Step 0");
  await tab.click("Undo");
  await tab.reads(".position", "Step 3");
});

withTab("the playground's run outlasts the whole tutorial, and a gallery pick from a lesson", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Step", "Learn");
  for (const { title } of [...LESSONS, ...LESSONS, ...LESSONS].slice(1, 56)) {
    await tab.click("All lessons");
    await tab.clickAmong(".lessons a", `${LESSONS.findIndex((it) => it.title === title) + 1}. `);
  }
  await tab.click("Gallery", "A RESERVE is lost", "Undo");
  await tab.reads(".position", "Step 3");
});

withTab("a step of one's own makes a counterexample one's own", async (tab) => {
  await tab.open("#check");
  await tab.click("Use strategy A", "Start search", "Open counterexample", "Faults of Master", "Crash", "List every way");
  await tab.says(".history", "crash");
});

withTab("forms keep what was typed under another type, and say when they are behind or left out", async (tab) => {
  await tab.open();
  await tab.paste("Unreserved disk", "77");
  for (const type of ["UNRESERVE", "RESERVE"]) await tab.choose("Type of operation 1", type);
  await tab.holds("Unreserved disk", "77");
  await tab.paste("Unreserved disk", "6o");
  await tab.lacks(".btn.next");

  await tab.click("Cluster");
  await tab.paste("cpus", "6");
  await tab.paste(EDITOR, (await tab.scenario()).replace("provider p1", "agent a9 cpus:2\nprovider p1"));
  await tab.click("Cluster");
  await tab.says(".panel", "has changed since you began here");
  await tab.click("Share");
  await tab.says("dialog", "the ACCEPT that you have not sent", "your changes in Cluster");
});

withTab("Escape, held down in the guide, goes back only once", async (tab) => {
  await tab.open();
  await tab.click("Check", "Guide");
  await tab.says(".guide");
  await tab.page.evaluate(() => [1, 2].forEach(() => document.querySelector("dialog").dispatchEvent(new Event("cancel", { cancelable: true }))));
  await tab.lacks(".guide");
  await tab.eventually(async () => assert.match(await tab.fragment(), /^#check/));
});
