// The guide: its links, and the reader's place in it and behind it.
import assert from "node:assert/strict";
import { point, sees } from "./reader.js";
import { GALLERY } from "./sources.js";
import { withTab } from "./tab.js";

const scrollTop = (tab) => tab.page.$eval("dialog.manual", (it) => it.scrollTop);

withTab("a term explains itself, the Why leads to the guide, and a reload keeps the run behind it", async (tab) => {
  await tab.open();
  await tab.page.focus(".why .term");
  await tab.eventually(async () => assert.match(await tab.text("[role=tooltip]"), /\.$/));
  await tab.click("In the guide");
  await tab.reads("dialog :focus", "Offers");
  await tab.click("Close");
  await tab.lacks(".guide");
  await tab.click("Send ACCEPT", "Step", "Guide");
  await tab.says(".guide");
  await tab.reload();
  await tab.counts(".guide", 1);
  await tab.reads(".position", "Step 3");
});

withTab("a Sections link works each time, and Back from a scenario returns to the claim", async (tab) => {
  await tab.open("#guide");
  for (let times = 0; times < 2; times++) {
    await point(tab, "Rollback", { selector: ".prose a" });
    await sees(tab, "#guide-rollback");
  }
  const claim = "td a[href='#scenario/status-repeats']";
  const { x, y } = await tab.centre("", claim);
  const top = await scrollTop(tab);
  await tab.page.mouse.click(x, y);
  await tab.lacks(".guide");
  await tab.says(".position", "Step 0 of");
  await tab.go(-1);
  await sees(tab, claim);
  assert.equal(await scrollTop(tab), top);
  await tab.reload();
  await sees(tab, claim);
});

withTab("Escape closes the guide from any of its pages, and leaves no dead entry for Back", async (tab) => {
  const wander = async () => {
    await point(tab, "Rollback", { selector: ".prose a" });
    await sees(tab, "#guide-rollback");
    await point(tab, "matches recordings");
    await tab.until("another page", () => location.hash === "#guide/fidelity.md");
    await tab.press("Escape");
    await tab.lacks(".guide");
  };
  await tab.open("#learn/first-task");
  await tab.click("Skip to lesson 2", "Guide");
  await wander();
  await tab.says(".lesson", "Lesson 2 of");
  await tab.go(-1);
  await tab.says(".lesson", "Lesson 1 of");
  await tab.lacks(".guide");

  await tab.open("#guide");
  await wander();
});

withTab("each page's links to the others lead to a heading or a scenario that exists", async (tab) => {
  const attributes = (selector, name) => tab.page.$$eval(selector, (all, name) => all.map((it) => it.getAttribute(name)), name);
  await tab.open("#guide");
  await tab.says(".guide .prose a[href*='.md']", "matches recordings", "Designs", "search every ordering");
  const [places, links] = [new Set(GALLERY.map(({ name }) => `#scenario/${name}`)), []];
  for (const page of await attributes(".guide nav a", "href")) {
    await tab.clickAmong(`.guide nav a[href='${page}']`);
    await tab.says(`.guide nav a[href='${page}'][aria-current]`);
    places.add(page);
    for (const id of await attributes(".guide [id]", "id")) places.add(id.replace("guide-", `${page}/`));
    links.push(...(await attributes(".guide .prose :is(a[href^='#guide'], a[href^='#scenario'])", "href")));
  }
  assert.deepEqual(links.filter((link) => !places.has(link)), []);
});
