// Import, with the real worker.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { link, linkedText } from "./links.js";
import { source } from "./sources.js";
import { withTab } from "./tab.js";

const ACCEPT = source("pastes/accept.json");
const SCENARIO = "offerlab 1\ntitle <b>Mine</b>\nagent a1 cpus:4;mem:8192\nframework shop role shop\nsettle\n";

async function openImport(tab, paste) {
  await tab.open();
  await tab.click("Import");
  if (paste) await tab.paste("Paste", paste);
}

/** The file holds `bytes`, `times` over. */
function dropFile(tab, bytes, times = 1) {
  return tab.page.$eval("body", (target, bytes, times) => {
    const dataTransfer = new DataTransfer();
    const content = new Uint8Array(bytes.length * times).map((_, index) => bytes[index % bytes.length]);
    dataTransfer.items.add(new File([content], "call.txt"));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, [...bytes], times);
}

withTab("a call that can be read is judged apart, and loads without its command", async (tab) => {
  await openImport(tab, ACCEPT.replaceAll("./serve", "./serve --key hunter2").replaceAll("]}}\n", "]}},\n"));
  await tab.says("[data-part=read]:not(.bad)", "Read as");
  await tab.says("[data-list=understood] pre", '"reservations"');
  await tab.says("[data-list=repairs]", "comma");
  await tab.says("[data-part=judged].bad h3", "Mesos would");
  await tab.reads("[data-list=verdicts] .ver", "unknown once repaired", "refused once repaired");
  await tab.says("[data-list=assumptions] li");

  await tab.click("Load");
  await tab.lacks("dialog[open]");
  await tab.says(".fates", "web");
  await tab.eventually(async () => assert.match(linkedText(await tab.fragment()), /web/));
  assert.doesNotMatch(linkedText(await tab.fragment()), /hunter2/);
});

for (const example of ["An ACCEPT", "An operator's"]) {
  withTab(`the example "${example}" can be loaded`, async (tab) => {
    await openImport(tab);
    await tab.click(example);
    await tab.says("[data-list=verdicts] li");
    const before = await tab.stage();
    await tab.click("Load");
    await tab.eventually(async () => assert.notEqual(await tab.stage(), before));
  });
}

withTab("what cannot be read has its place, and changes nothing", async (tab) => {
  await openImport(tab, SCENARIO);
  const [before, text] = [await tab.stage(), SCENARIO.replace("settle", "<i>settle</i>")];
  await tab.paste("Paste", text);
  await tab.says(".finding.bad", "Line 5, column 1");
  await tab.reads(".excerpt", "<i>settle</i>\n^");
  await tab.reads(".import-foot .btn:disabled", "Load");
  await tab.click("Close", "Import");
  await tab.holds("Paste", text);
  assert.equal(await tab.stage(), before);
});

withTab("a scenario or a link simply opens", async (tab) => {
  for (const text of [SCENARIO, `https://a.example/lab/${link(SCENARIO)}`]) {
    await openImport(tab, text);
    await tab.says(".finding h3", ": <b>Mine</b>");
    await tab.click("Load");
    await tab.reads(".scenario .title", "<b>Mine</b>");
  }
  await openImport(tab, link(SCENARIO).slice(0, 30));
  await tab.says(".finding.bad", "cut short");
  await tab.paste("Paste", "https://a.example/#scenario/provider-fails-reserve");
  await tab.click("Load");
  await tab.says(".scenario", "provider");
});

withTab("a dropped file may be UTF-16, and leaves the box as it was", async (tab) => {
  await openImport(tab, "kept");
  await dropFile(tab, Buffer.from(`\ufeff${SCENARIO}`, "utf16le"));
  await tab.says(".finding h3", "Mine");
  await tab.clickAmong(".attachment .btn", "Remove");
  await tab.holds("Paste", "kept");

  await dropFile(tab, Buffer.from(" "), 16_000_001);
  await tab.says(".finding.bad", "the limit is 16 MB");
});

withTab("a gzipped log that is dropped on the page is diagnosed, narrowed and loaded", async (tab) => {
  await tab.open();
  await dropFile(tab, readFileSync(new URL("../../../crates/diagnose/tests/logs/agent-checkpoint-fails.master.log.gz", import.meta.url)));
  await tab.says("[data-part=troubles]", "did not know the task when it came back");
  await tab.says("[data-part=runs]", "3 runs with 1 fault each");
  await tab.page.$$eval("[data-part=troubles] button", (buttons) => buttons[1]?.click());
  await tab.holds("Task", "t1");
  await tab.counts("[data-part=troubles] li", 1);
  await tab.click("Load");
  await tab.says(".scenario", "Imported from a log");
});

withTab("a long list is shown a piece at a time", async (tab) => {
  await openImport(tab, ACCEPT.repeat(9));
  await tab.counts("[data-list=understood] li", 6);
  await tab.clickAmong("[data-list=understood] button", "Show 3 more");
  await tab.counts("[data-list=understood] li", 9);
});

withTab("a worker that cannot be loaded says so", async (tab) => {
  tab.withhold(/^worker.*\.js$/);
  await openImport(tab, ACCEPT);
  await tab.says(".finding.bad", "could not be loaded");
  await tab.holds("Paste", ACCEPT);
});
