// What was typed survives a reload, Back and a change of mode, and whatever replaces it can be undone.
import assert from "node:assert/strict";
import { link, linkedText } from "./links.js";
import { source } from "./sources.js";
import { PHONE, withTab } from "./tab.js";

const EDITOR = "Scenario text";
const WELCOME = source("welcome.offerlab");
const SENT = `${WELCOME}shop accept o1\n  reserve r1 disk@p1:61440\n  launch web cpus:1;mem:2048;disk@p1:40960 from r1\nsettle\n`;

async function undo(tab) {
  await tab.clickAmong(".banner button", "Undo");
  await tab.says(".banner", "Redo");
}

withTab("Discard returns to the text before the first key, and can itself be undone", async (tab) => {
  await tab.open(link(SENT));
  const [text, stage] = [await tab.scenario(), await tab.stage()];
  await tab.caretAfter("#text", "61440");
  await tab.press(...Array(5).fill("Backspace"));
  await tab.page.keyboard.type("O000");
  await tab.holds(EDITOR, text.replace("61440", "O000"));
  await tab.reload();
  await tab.click("Discard my edits");
  await tab.holds(EDITOR, text);
  assert.equal(await tab.stage(), stage);
  await undo(tab);
  await tab.holds(EDITOR, text.replace("61440", "O000"));
});

withTab("text with a typo comes back from a new run, a gallery pick, an import and a pasted link", async (tab) => {
  await tab.open();
  const broken = `${await tab.scenario()}setle`;
  await tab.paste(EDITOR, broken);
  for (const replace of [
    () => tab.click("Cluster", "Start a run"),
    () => tab.click("Gallery", "A provider fails a RESERVE"),
    () => tab.click("Import", "An ACCEPT", "Load"),
    () => tab.follow(link(SENT)),
  ]) {
    await replace();
    await tab.says(".banner", "Undo");
    assert.notEqual(await tab.scenario(), broken);
    await undo(tab);
    assert.equal(await tab.scenario(), broken);
  }
});

withTab("every form survives a reload, each mode, and Back from another run", async (tab) => {
  async function allIsThere() {
    await tab.click("Build an ACCEPT");
    await tab.holds("Unreserved disk", "5,5");
    await tab.click("Calls");
    await tab.holds("Task ids", "web, db");
    await tab.click("Cluster");
    await tab.holds("cpus", "1,5");
  }
  await tab.open();
  await tab.type("Unreserved disk", "5,5");
  await tab.click("Calls");
  await tab.paste("Task ids", "web, db");
  await tab.click("Cluster");
  await tab.type("cpus", "1,5");
  await tab.reload();
  await allIsThere();
  for (const mode of ["Check", "Learn"]) {
    await tab.click(mode);
    await tab.reads(".modes [aria-current]", mode);
    await tab.click("Playground");
    await allIsThere();
  }
  await tab.click("Gallery", "A provider fails a RESERVE");
  await tab.says(".scenario", "A provider fails");
  await tab.go(-1);
  await tab.says(".scenario", "Reserve a disk");
  await allIsThere();
});

withTab("a removal, a reset and a replaced paste can be undone", async (tab) => {
  await tab.open();
  await tab.paste("Unreserved disk", "55");
  await tab.click("Reset the form");
  await undo(tab);
  await tab.holds("Unreserved disk", "55");
  await tab.click("Remove operation 1");
  await tab.go(-1);
  await tab.holds("Unreserved disk", "55");

  await tab.click("Cluster");
  await tab.paste("cpus", "7");
  await tab.click("Reset");
  await tab.holds("cpus", "4");
  await undo(tab);
  await tab.click("Remove Agent a1");
  await tab.go(-1);
  await tab.holds("cpus", "7");

  await tab.click("Import");
  await tab.paste("Paste", "my paste");
  await tab.page.$eval(".import", (target, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "run.offerlab"));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, SENT);
  await tab.click("Edit as text");
  await tab.holds("Paste", SENT);
  await tab.reload();
  await tab.click("Import", "Bring back the earlier paste");
  await tab.holds("Paste", "my paste");
});

withTab("the last steps and a title outlast a reload at once, and a new run keeps the title and the check lines", async (tab) => {
  await tab.open(link(WELCOME.replace("settle", "check faults 1 of lost\ncheck not-stuck\nsettle")));
  await tab.click("Send ACCEPT", "Step", "Step");
  await tab.reload();
  await tab.reads(".position", "Step 4");

  await tab.click("Share");
  await tab.type("Title", "My own run");
  await tab.press("Escape");
  await tab.click("Share");
  await tab.holds("Title", "My own run");
  await tab.page.type("dialog textarea", "Why");
  await tab.reload();
  await tab.click("Cluster", "Add agent", "Start a run");
  const text = await tab.scenario();
  for (const line of ["title My own run", "description Why", "check faults 1 of lost", "check not-stuck", "agent a2"]) assert.ok(text.includes(line), `${line} is not in:\n${text}`);
});

withTab("a typo that is mended after a reload leaves the run where it was, and claims no clicks", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Step", "Step", "Step", "Back");
  const text = await tab.scenario();
  for (const [before, key] of [["accept o1", "1"], ["shop accept", "x"]]) {
    await tab.caretAfter("#text", before);
    await tab.press(key);
    await tab.reload();
    await tab.holds(EDITOR, text.replace(before, before + key));
    await tab.counts(".findings .notice", 1);
    assert.doesNotMatch(await tab.text(".panel"), /latest changes/);
    await tab.caretAfter("#text", before + key);
    await tab.press("Backspace");
    await tab.holds(EDITOR, text);
    await tab.reads(".position", "Step 4 of 5");
  }
});

withTab("Text and Share say what each branch holds, and what the link leaves out", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Step", "Step", "Back", "Back", "Drop ACCEPT", "Branch B", "Branch A");
  const text = await tab.scenario();
  await tab.says(".panel", "The end of this text belongs to branch B. To add to branch A, type above branch B.");
  await tab.paste(EDITOR, `${text}setle`);
  await tab.click("Share");
  await tab.says("dialog", "2 branches (A with 4 steps, B with 3 steps)", "Your latest edits are left out");
  assert.equal(linkedText(await tab.value("Link")), text);
});

withTab("on a phone, amounts outlast either Back", async (tab) => {
  await tab.open();
  await tab.click("Open the builder");
  await tab.type("Unreserved disk", "55");
  await tab.click("Fold the panel away", "Back", "Step", "Open the builder");
  await tab.holds("Unreserved disk", "55");
  await tab.click("Send ACCEPT", "Back", "Open the builder");
  await tab.holds("Unreserved disk", "55");

  await tab.type("Unreserved disk", "44");
  await tab.page.goto("about:blank");
  await tab.page.goBack();
  await tab.holds("Unreserved disk", "44");
}, PHONE);
