// What a reader does in lessons and in Check, and what they can see.
import assert from "node:assert/strict";

export async function switchMode(tab, mode) {
  await tab.clickAmong(".modes a", mode);
  await tab.reads(".modes [aria-current]", mode);
}

/** Presses the one filled button until the lesson gives its verdict. */
export async function followFilledButtons(tab) {
  for (let clicks = 0; !(await tab.has(".verdict")); clicks++) {
    assert.ok(clicks < 40, "there is no verdict");
    await tab.counts(".btn.next", 1);
    await tab.clickAmong(".btn.next");
  }
}

export async function search(tab) {
  await tab.click("Start search");
  await tab.says(".progress", "Search ended");
}

/** Replaces some words of an editor's text, and gives the new text. */
export async function reword(tab, editor, from, to) {
  const old = await tab.value(editor);
  const text = old.replaceAll(from, to);
  assert.notEqual(text, old, `${editor} lacks ${from}`);
  await tab.paste(editor, text);
  return text;
}

/** A click of the real pointer, or `count` of them in quick succession. */
export async function point(tab, name, { selector, count } = {}) {
  const { x, y } = await tab.centre(name, selector);
  await tab.page.mouse.click(x, y, { count });
}

/** Runs in the page. */
function isInSight(selector) {
  const target = document.querySelector(selector);
  const box = target?.getClientRects()[0];
  const shows = (y) => target.contains(document.elementFromPoint(box.left + box.width / 2, y));
  return box !== undefined && shows(box.top + 3) && shows(box.bottom - 3);
}

/** The first match is neither scrolled away nor covered. */
export const sees = (tab, selector) => tab.until(`${selector} to be in sight`, isInSight, selector);
