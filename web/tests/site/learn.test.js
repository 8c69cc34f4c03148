// The lessons.
import assert from "node:assert/strict";
import { followFilledButtons, switchMode } from "./reader.js";
import { LESSONS } from "./sources.js";
import { withTab } from "./tab.js";

/** The lessons of the first chapter whose ACCEPT the reader must change. */
const CHANGES = {
  "reserve-and-launch": ["Open the builder", "Add operation", "LAUNCH"],
  "operations-in-order": ["Open the builder", "Move operation 3 up"],
};

withTab("the first chapter is finished by clicking, and stays finished", async (tab) => {
  const chapter = LESSONS.filter((lesson) => lesson.chapter === LESSONS[0].chapter);
  await tab.open();
  await switchMode(tab, "Learn");
  for (const { name, title, rightAnswer } of chapter) {
    await tab.reads(".lesson h2", title);
    await tab.clickAmong(".choice input", rightAnswer);
    await tab.click(...(CHANGES[name] ?? []));
    await followFilledButtons(tab);
    await tab.says(".verdict", "You predicted it");
    await tab.click("Next lesson");
  }
  await tab.reads(".lesson h2", LESSONS[chapter.length].title);
  await tab.open("#learn");
  await tab.counts(".pips .done", chapter.length);
  await tab.reads(".lesson h2", LESSONS[chapter.length].title);
});

withTab("a reader who misses a goal is told and taken back", async (tab) => {
  await tab.open("#learn/reserve-is-lost");
  await tab.clickAmong(".choice input");
  await tab.click("Hint", "Hint");
  await tab.counts(".hint", 2);
  await tab.click("Deliver ACCEPT", "Deliver RESERVE");
  await tab.says(".lesson-help", "Off course");
  await tab.says(".btn.next", "Go back to step");
  await followFilledButtons(tab);
  await tab.says(".transport", "Branch B");
});

withTab("Show me plays the solution where storage is blocked", async (tab) => {
  await tab.page.evaluateOnNewDocument(() => {
    Object.defineProperty(window, "localStorage", { get() { throw new DOMException("blocked", "SecurityError"); } });
  });
  await tab.open("#learn/one-invalid-operation");
  await assert.rejects(tab.page.evaluate(() => localStorage.length));
  await tab.clickAmong(".choice input", "The master refuses");
  await tab.click("Show me");
  await tab.says(".verdict", "It went another way");
  await tab.click("Next lesson");
  await tab.lacks(".verdict");
  await tab.counts(".pips .done", 1);
});

withTab("each mode keeps its run while the other is shown", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Step");
  await switchMode(tab, "Learn");
  await tab.click("Step");
  await switchMode(tab, "Playground");
  await tab.reads(".position", "Step 3");
  await switchMode(tab, "Learn");
  await tab.reads(".position", "Step 1");
  await tab.counts(".goals .done", 1);
});

withTab("a library that cannot be fetched is reported", async (tab) => {
  tab.withhold(/^library/);
  await tab.open("#learn");
  await tab.says(".banner", "could not be fetched");
});

withTab("a library that is some other page is reported", async (tab) => {
  const library = [...tab.host.files.keys()].find((name) => name.startsWith("library"));
  tab.host.files.set(library, "<html>Not found</html>");
  await tab.open("#learn");
  await tab.says(".banner", "could not be fetched");
});

withTab("a lesson that does not exist is reported", async (tab) => {
  await tab.open("#learn/nope");
  await tab.says(".banner", "does not have");
});

withTab("a flawed ACCEPT waits in the builder, and is no step of the run", async (tab) => {
  await tab.open("#learn/operations-in-order");
  await tab.says(".lesson");
  await tab.reads(".position", "Step 1");
});

withTab("a drop that closes the way is named at once", async (tab) => {
  await tab.open("#learn/first-task");
  await tab.clickAmong(".choice input");
  await tab.click("Deliver OFFER", "Open the builder", "Send ACCEPT", "Drop ACCEPT");
  await tab.says(".lesson-help", "You dropped ACCEPT");
  await tab.says(".btn.next", "Go back to step");
});
