// The browser's Back and Forward, and links that arrive in an open tab.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { CROWDED } from "./screens.js";
import { withTab } from "./tab.js";

async function twoStepsIn(tab) {
  await tab.open();
  await tab.click("Send ACCEPT", "Step");
  await tab.says(".position", "Step 3");
}

withTab("steps add no entry, and Back and Forward move between runs as they were left", async (tab) => {
  await twoStepsIn(tab);
  const entries = await tab.page.evaluate(() => history.length);
  await tab.click("Step", "Gallery", "A provider fails a RESERVE", "Step");
  await tab.says(".position", "Step 1 of");
  assert.equal(await tab.page.evaluate(() => history.length), entries + 1);
  await tab.go(-1);
  await tab.says(".scenario", "Reserve a disk");
  assert.equal(await tab.text(".position"), "Step 4");
  await tab.go(1);
  await tab.says(".scenario", "A provider fails");
  assert.match(await tab.text(".position"), /^Step 1 of/);
});

withTab("Back leaves each mode for the run before it, however quickly it was entered", async (tab) => {
  for (const [mode, shown] of [["Learn", ".lesson"], ["Check", ".panel[aria-label=Search]"], ["Guide", ".guide"]]) {
    await twoStepsIn(tab);
    await (await tab.control(mode)).click();
    await tab.says(shown);
    await tab.go(-1);
    await tab.lacks(shown);
    assert.equal(await tab.text(".position"), "Step 3", mode);
  }
});

withTab("a link pasted into the open tab replaces the run, and Back undoes that", async (tab) => {
  await twoStepsIn(tab);
  await tab.click("Share");
  await tab.follow(link(CROWDED));
  await tab.says(".scenario", "Two frameworks");
  assert.equal(await tab.has("dialog[open]"), false);
  await tab.follow(link(CROWDED).slice(0, 50));
  await tab.says(".banner", "cut short");
  assert.match(await tab.text(".scenario .title"), /^Two frameworks/);
  await tab.go(-2);
  await tab.says(".scenario", "Reserve a disk");
  assert.equal(await tab.text(".position"), "Step 3");
});

withTab("each form of link survives chat and mail", async (tab) => {
  const run = link(CROWDED).slice(1);
  const wrapped = run.match(/.{1,60}/g).join("%0D%0A%3E%20");
  for (const [fragment, title] of [
    [`#${wrapped}).`, "Two frameworks"],
    [`#${encodeURIComponent(`check/${run}`)}%3E`, "Two frameworks"],
    ["#scenario%2Fprovider-fails-reserve),", "A provider fails"],
    ["#learn/provider-%20fails.", "provider"],
  ]) {
    await tab.open(fragment);
    await tab.says(".scenario", title);
    assert.equal(await tab.has(".banner.bad"), false, fragment);
  }
});

withTab("a look at the guide or a lesson leaves the draft and unreadable text as they were", async (tab) => {
  for (const [mode, shown] of [["Guide", ".guide"], ["Learn", ".lesson"]]) {
    await tab.open();
    await tab.click("Remove operation 2", "Text");
    await tab.paste("Scenario text", "my work");
    await tab.click(mode);
    await tab.says(shown);
    await tab.go(-1);
    await tab.lacks(shown);
    assert.equal(await tab.page.$eval("#text", (it) => it.value), "my work", mode);
    await tab.click("Build an ACCEPT");
    assert.equal((await tab.page.$$(".op")).length, 1, mode);
  }
});
