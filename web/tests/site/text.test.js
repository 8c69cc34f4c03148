// The Text panel.
import { withTab } from "./tab.js";

const EDITOR = "Scenario text";

withTab("text and clicks follow each other, and an error keeps the last good run", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT");
  const untouched = await tab.scenario();
  const text = `${untouched}drop shop -> master  # on purpose\n`;
  await tab.paste(EDITOR, text);
  await tab.reads(".position", "Step 3");

  const broken = `${text}setle\n`;
  await tab.paste(EDITOR, broken);
  await tab.says(".findings", `Line ${text.split("\n").length}, column 1`, "Did you mean settle?");
  await tab.reads(".position", "Step 3");
  await tab.click("Faults of Master", "Crash");
  await tab.holds(EDITOR, broken);
  await tab.click("Discard my edits");
  await tab.holds(EDITOR, untouched);
  await tab.click("Undo");
  await tab.holds(EDITOR, broken);
  await tab.says(".history", "crash");
});

withTab("clicks made beside unreadable text stay in the browser's history", async (tab) => {
  await tab.open();
  const text = await tab.scenario();
  await tab.paste(EDITOR, `${text}setle`);
  await tab.click("Build an ACCEPT", "Send ACCEPT", "Step", "Text");
  await tab.says(".panel", "Your latest changes are not in this text");
  await tab.paste(EDITOR, `${text}settle`);
  await tab.reads(".position", "Step 1");
  await tab.go(-1);
  await tab.reads(".position", "Step 3");
});

withTab("unreadable text survives a reload", async (tab) => {
  await tab.open();
  const broken = `${await tab.scenario()}setle`;
  await tab.paste(EDITOR, broken);
  await tab.reload();
  await tab.holds(EDITOR, broken);
});
