// Real key presses and nothing else.
import assert from "node:assert/strict";
import { isFirefox } from "./browser.js";
import { link } from "./links.js";
import { CROWDED } from "./screens.js";
import { LESSONS, source } from "./sources.js";
import { PHONE, withTab } from "./tab.js";

const MOST_STOPS = 150;

/** Runs in the page. Some controls lie unseen over a drawing, which then has the ring. */
function showsFocus(mayBeCut) {
  const control = document.activeElement.closest(".editor") ?? document.activeElement;
  const hasRing = (it) => it && getComputedStyle(it).outlineStyle !== "none" && getComputedStyle(it).opacity !== "0";
  const { left, top, width, height } = control.getBoundingClientRect();
  const shows = (y) => control.parentElement.contains(document.elementFromPoint(left + Math.min(width / 2, 12), y));
  return (shows(top + Math.min(height / 2, 12)) || (mayBeCut && shows(top + height - 3))) && [control, control.parentElement, control.nextElementSibling].some(hasRing);
}

/** Runs in the page. Radio buttons of one group are one stop. */
function way(control) {
  const focused = document.activeElement;
  if (control === focused || (control.type === "radio" && control.name === focused.name)) return 0;
  return control.compareDocumentPosition(focused) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** Presses Tab, or Shift+Tab, until the control has the focus. */
async function reach(tab, name, selector) {
  const control = await tab.control(name, selector);
  for (let stops = 0, next; (next = await control.evaluate(way)); stops++) {
    assert.ok(stops < MOST_STOPS, `Tab does not reach "${name}" among ${selector}`);
    await tab.press(next < 0 ? "Shift+Tab" : "Tab");
  }
  // Firefox does not scroll to a control that is partly in sight.
  assert.ok(await control.evaluate(showsFocus, isFirefox), `the focus is not visible on ${await control.evaluate((it) => it.outerHTML)}`);
}

async function press(tab, name, selector) {
  await reach(tab, name, selector);
  await tab.press((await tab.has("input:focus")) ? " " : "Enter");
  await tab.until("the focus to land somewhere", () => document.activeElement !== document.body);
}

async function presses(tab, ...names) {
  for (const name of names) await press(tab, name);
}

async function retype(tab, name, text, selector = "input, textarea") {
  await reach(tab, name, selector);
  await tab.press("Control+a");
  await tab.page.keyboard.type(text);
}

withTab("the main job: build, send, inject a fault, deliver, branch and share", async (tab) => {
  await tab.open();
  await presses(tab, "Remove operation 2", "Remove operation 1", "Add operation", "RESERVE");
  await retype(tab, "Unreserved disk", "50");
  await presses(tab, "Add operation", "LAUNCH", "Send ACCEPT", "Faults of Provider p1", "Fail the next operation", "Deliver ACCEPT");
  await tab.press("End");
  await tab.says(".fates", "OPERATION_FAILED");
  await presses(tab, "Go to step 4", "Drop ", "Run to end", "Share");
  await tab.says(".transport", "Branch B");
  await reach(tab, "Copy link");
  await tab.press("Escape");
  await tab.until("the focus to return", () => document.activeElement.textContent === "Share");
});

withTab("on a phone, Tab stops only where it shows, and Escape folds the panel away", async (tab) => {
  await tab.open(link(CROWDED));
  await reach(tab, "Faults of Provider p1");
  await press(tab, "Open the builder");
  await reach(tab, "Fold the panel");
  await tab.press("Escape");
  await tab.lacks(".panel");
  await press(tab, "Open the builder");
  for (let stops = 0; stops < 50; stops++) {
    await tab.press("Tab");
    assert.equal(await tab.has(".main :focus"), false);
  }
}, PHONE);

withTab("a term and a scrolling panel keep their keys", async (tab) => {
  await tab.open("#learn/provider-fails");
  await reach(tab, "All lessons");
  await tab.press("ArrowDown", "End");
  await reach(tab, "master", ".why .term");
  await tab.press("Enter");
  assert.equal(await tab.text(".position"), "Step 4");
});

withTab("after a jump in a long run, the diagram shows the step that it landed on", async (tab) => {
  await tab.open(link(`${CROWDED}${"p1 update state\nsettle\n".repeat(30)}`));
  await press(tab, "Go to step");
  const isInSight = (row) => row.getBoundingClientRect().bottom <= row.closest(".history").getBoundingClientRect().bottom + 1;
  assert.ok(await tab.page.$eval(".step.latest", isInSight));
});

/** What a reader must do that no filled button does. */
const CHANGES = {
  "reserve-and-launch": (tab) => presses(tab, "Open the builder", "Add operation", "LAUNCH"),
  "operations-in-order": (tab) => presses(tab, "Open the builder", "Move operation 3 up"),
  "operation-feedback": async (tab) => {
    await press(tab, "Open the builder");
    for (const number of [1, 2]) await retype(tab, "", `r${number + 2}`, `.op:nth-child(${number}) input.id`);
  },
};

async function repair(tab, lesson) {
  await press(tab, "Rules");
  await retype(tab, "", source(`lessons/${lesson}/repaired.offerlab`).match(/^rules .*\n([^]*?)^end$/m)[1]);
  await press(tab, "", ".panel .btn.next");
  await tab.says(".verdict");
}

withTab("every lesson, one after the other", async (tab) => {
  await tab.open();
  await press(tab, "Learn");
  for (const [index, { name: lesson }] of LESSONS.entries()) {
    await tab.says(".lesson", `Lesson ${index + 1} of ${LESSONS.length}`);
    await press(tab, "", ".choice input");
    await CHANGES[lesson]?.(tab);
    if (lesson.startsWith("challenge")) {
      await press(tab, "Show me");
      await tab.says(".goals .done");
      await repair(tab, lesson);
    }
    for (let count = 0; !(await tab.has(".verdict")); count++) {
      assert.ok(count < 80, `${lesson} does not end`);
      await press(tab, "", ".btn.next, .item.suggested");
    }
    await press(tab, "", ".panel-foot a.next");
  }
  await tab.says(".modes [aria-current]", "Playground");
});
