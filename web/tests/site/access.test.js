import assert from "node:assert/strict";
import axe from "axe-core";
import { CHECK_WITHOUT_PROVIDER } from "./links.js";
import { SCREENS, overflow, visit } from "./screens.js";
import { LAPTOP, PHONE, withTab } from "./tab.js";

/** Runs in the page. A theme is only an attribute, so one visit serves both. */
async function violations() {
  const found = [];
  for (const theme of ["light", "dark"]) {
    document.documentElement.dataset.theme = theme;
    const { violations } = await globalThis.axe.run({ resultTypes: ["violations"], preload: false });
    found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${theme}: ${id} at ${target}`)));
  }
  return found;
}

/** Runs in the page. Each rule that moves something whatever the user prefers. */
function unconditionalMotion() {
  const moves = (rule) => /animation|transition|scroll-behavior/.test(rule.style?.cssText.replace(/transition: opacity[^;]*/, "") ?? "");
  const within = (rules) => [...rules].flatMap((rule) => (/no-preference/.test(rule.conditionText) ? [] : [rule, ...within(rule.cssRules ?? [])]));
  return [...document.styleSheets].flatMap((sheet) => within(sheet.cssRules)).filter(moves).map((rule) => rule.cssText);
}

for (const size of [LAPTOP, PHONE]) {
  withTab(`every screen fits ${size.width}×${size.height}, and has no axe violation in either theme`, async (tab) => {
    const faults = [];
    for (const screen of SCREENS) {
      await visit(tab, screen);
      await tab.page.evaluate(axe.source);
      const found = [...(await tab.page.evaluate(overflow)), ...(await tab.page.evaluate(violations))];
      faults.push(...found.map((fault) => `${screen[0]}: ${fault}`));
    }
    assert.deepEqual(faults, []);
  }, size);
}

withTab("nothing moves for those who ask for reduced motion", async (tab) => {
  await tab.open("#check");
  assert.deepEqual(await tab.page.evaluate(unconditionalMotion), []);
});

withTab("each step is announced, also after a counterexample's decisive step", async (tab) => {
  for (const [address, clicks] of [["#scenario/provider-fails-reserve", ["Run to end"]], ["#check", ["Use strategy A", "Start search", "Open counterexample"]]]) {
    await tab.open(address);
    await tab.click(...clicks);
    // A screen reader hears only of changes within a region that was already there.
    const region = await tab.page.$("[aria-live=polite]");
    const last = Number((await tab.text(".position")).match(/\d+/));
    for (let step = last - 1; step > 0; step--) {
      await tab.click("Back");
      assert.match(await region.evaluate((it) => it.isConnected && it.textContent), new RegExp(`^Step ${step}\\. .{20}`));
    }
  }
});

withTab("the end of a search is announced with its verdicts", async (tab) => {
  await tab.open(CHECK_WITHOUT_PROVIDER);
  await tab.click("Use strategy A", "Start search");
  await tab.says(".progress [role=status]", "Search ended. 3 violated, 5 hold");
});
