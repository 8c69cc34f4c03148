// A reader who leaves a lesson's path keeps their place, and is told the truth.
import assert from "node:assert/strict";
import { followFilledButtons, point, reword, sees } from "./reader.js";
import { LESSONS } from "./sources.js";
import { withTab } from "./tab.js";

const rightAnswer = (lesson) => LESSONS.find(({ name }) => name === lesson).rightAnswer;

withTab("after Go back, neither Step nor Run to end repeats the mistake", async (tab) => {
  await tab.open("#learn/first-task");
  await tab.clickAmong(".choice input");
  await tab.click("Drop OFFER", "Go back to step 0", "Step");
  await tab.counts(".goals .done", 1);
  await tab.click("Open the builder", "Send ACCEPT", "Drop ACCEPT", "Go back to step 2", "Run to end", "Read why");
  await tab.says(".verdict");

  // Here the mistake is a delivery, which is what Step would do anyway.
  await tab.follow("#learn/reserve-is-lost");
  await tab.says(".lesson", "Lesson 6 of");
  await tab.clickAmong(".choice input");
  await tab.click("Deliver ACCEPT", "Deliver RESERVE", "Go back to step 3");
  await tab.reads(".transport button:disabled", "Step", "Play", "Run to end");
  await tab.reads(".btn.next", "Drop");
});

withTab("the page's own Back is no wrong turn, even before the lesson's start", async (tab) => {
  await tab.open("#learn/reserve-is-lost");
  await tab.clickAmong(".choice input");
  await tab.click("Deliver ACCEPT");
  for (const [step, next] of [[2, "Deliver"], [1, "Step"], [0, "Step"]]) {
    await point(tab, "Back");
    await tab.reads(".position", `Step ${step} of 3`);
    await tab.reads(".btn.next", next);
    await tab.reads(".lesson-help", "");
  }
  await followFilledButtons(tab);
  await tab.says(".transport", "Branch A");
});

withTab("from one form, the filled button leads to the form that is needed", async (tab) => {
  await tab.open("#learn/suppress-and-revive");
  await tab.clickAmong(".choice input");
  await tab.click("Calls");
  await tab.reads(".btn.next", "DECLINE all");
  await tab.click("Build an ACCEPT");
  await followFilledButtons(tab);
});

withTab("a scenario typed in place of the lesson's is pointed out, and Show me restores the lesson", async (tab) => {
  await tab.open("#learn/one-invalid-operation");
  await tab.clickAmong(".choice input");
  await tab.click("Text");
  const own = await reword(tab, "Scenario text", "cpus:4", "cpus:40");
  await tab.says(".reminder", "no longer the lesson's scenario");
  await tab.click("Show me");
  await tab.says(".verdict");
  await tab.click("Undo");
  await tab.holds("Scenario text", own);
  await tab.click("Restore the lesson");
  await tab.counts(".goals .here", 1);
  await tab.reads(".lesson-help", "");
});

withTab("on a low screen, hints cover no goal", async (tab) => {
  await tab.open("#learn/reserve-is-lost");
  await tab.clickAmong(".choice input");
  for (const count of [1, 2]) {
    await point(tab, "Hint");
    await tab.counts(".hint", count);
    await sees(tab, ".hint:last-child");
    for (const goal of [1, 2, 3, 4]) await sees(tab, `.goals li:nth-child(${goal})`);
  }
}, { width: 1366, height: 657 });

withTab("only a guess that is made before the run counts as a prediction", async (tab) => {
  const guess = () => tab.clickAmong(".choice input", rightAnswer("before-the-agent-knows"));
  await tab.open("#learn/before-the-agent-knows");
  await tab.click("Deliver ACCEPT");
  await guess();
  await followFilledButtons(tab);
  await tab.reads(".verdict > .row", "That is what happened.");
  // The bars are solid by now.
  assert.doesNotMatch(await tab.text(".verdict"), /hatch/);

  await tab.click("Restart");
  await guess();
  await tab.click("Deliver ACCEPT");
  await guess();
  await followFilledButtons(tab);
  await tab.reads(".verdict > .row", "You predicted it.");

  await tab.click("All lessons");
  await point(tab, "", { selector: ".lessons [aria-current]" });
  await tab.lacks("dialog");
  await tab.says(".verdict", "You predicted it");
});

withTab("two tabs keep each other's guesses", async (tab) => {
  const other = new tab.constructor(await tab.page.browserContext().newPage(), tab.host);
  const readers = [[tab, "first-task"], [other, "reserve-is-lost"]];
  for (const [reader, lesson] of readers) await reader.open(`#learn/${lesson}`);
  for (const [reader, lesson] of readers) {
    await reader.page.bringToFront();
    await reader.clickAmong(".choice input", rightAnswer(lesson));
    await reader.says(".choice.checked");
  }
  for (const [, lesson] of readers) {
    await other.follow(`#learn/${lesson}`);
    await other.reads(".choice.checked", rightAnswer(lesson));
  }
  assert.deepEqual(other.errors, []);
});
