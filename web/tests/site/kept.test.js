// What people may have kept still opens as it did. `tests/suites/links.rs` covers the runs inside links.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { withTab } from "./tab.js";

/** Each entry is a name, some lines, and an outcome. */
function entries(file, atLeast) {
  const text = readFileSync(new URL(`../../../tests/links/${file}`, import.meta.url), "utf8");
  const all = text.trim().split("\n\n").slice(1).map((entry) => entry.split("\n"));
  assert.ok(all.length >= atLeast, "entries are only ever added");
  return all.map((lines) => ({ name: lines[0], kept: lines.slice(1, -1).join("\n"), outcome: lines.at(-1) }));
}

withTab("each form of address", async (tab) => {
  for (const { name, kept, outcome } of entries("addresses.txt", 10)) {
    await tab.open(kept);
    const [mode, shown] = outcome.split(/: (.*)/);
    await tab.says(...({ Player: [".embed"], Guide: ["dialog[open] .guide"] }[mode] ?? [".modes [aria-current]", mode]));
    for (const words of shown.split(" | ")) await tab.says(".app, dialog[open]", words);
    assert.equal(await tab.has(".banner.bad"), false, name);
  }
});

/** Runs in the page. */
function standing() {
  const numbers = (selector, test) => [...document.querySelectorAll(selector)].flatMap((it, index) => (test(it) ? [index + 1] : []));
  const done = document.querySelectorAll(".pips .done").length;
  return `${location.hash.split("/", 2).join("/")}, ${done} others done, answer ${numbers(".choice input", (it) => it.checked)[0] ?? "none"}`;
}

withTab("saved progress", async (tab) => {
  for (const { name, kept, outcome } of entries("progress.txt", 3)) {
    await tab.open();
    await tab.page.evaluate((kept) => localStorage.setItem("offerlab.progress", kept), kept);
    await tab.open("#learn");
    await tab.until("a lesson's address", () => location.hash.startsWith("#learn/") && document.querySelector(".choice") !== null);
    assert.equal(await tab.page.evaluate(standing), outcome, name);
  }
});
