// An error is reported once, at its cause, and for as long as that lasts.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { source } from "./sources.js";
import { withTab } from "./tab.js";

const EDITOR = "Scenario text";
const WELCOME = source("welcome.offerlab");
const RUN = `${WELCOME}shop accept o1
  reserve r1 disk@p1:61440
  launch web cpus:1;mem:2048;disk@p1:40960 from r1
deliver shop -> master ACCEPT
deliver master -> a1 RESERVE
deliver a1 -> p1 RESERVE
deliver master -> a1 LAUNCH
`;

/** There is one error, and "Go there" selects these words, on the line that the error names. */
async function blames(tab, words) {
  await tab.counts(".findings .notice", 1);
  await tab.click("Go there");
  const [selected, line] = await tab.page.$eval("#text", ({ value, selectionStart, selectionEnd }) => [value.slice(selectionStart, selectionEnd), value.slice(0, selectionStart).split("\n").length]);
  assert.equal(selected, words);
  await tab.says(".findings .notice", `Line ${line},`);
  return line;
}

withTab("one mistake gives one error, on the word that is wrong", async (tab) => {
  await tab.open(link(RUN));
  await tab.click("Text");
  for (const [right, wrong, blamed, help] of [
    ["r1 disk@p1", "r1 disk@p2", "p2", "Did you mean p1?"],
    ["web cpus:1", "web cpu:4", "cpu", "Did you mean cpus?"],
    ["agent a1", "agnet a1", "agnet", "Did you mean agent?"],
    ["framework shop", "framwork shop", "framwork", "Did you mean framework?"],
    ["shop accept", "shop acept", "acept", "Did you mean accept?"],
  ]) {
    await tab.paste(EDITOR, RUN.replace(right, wrong));
    await tab.says(".findings .notice", help);
    await blames(tab, blamed);
  }
});

withTab("an error's line follows the text as a cursor line comes and goes", async (tab) => {
  await tab.open(link(`${RUN}shop accept o99\n`));
  await tab.click("Text");
  const line = await blames(tab, "shop accept o99");
  await tab.click("Back", "Back");
  assert.match(await tab.value(EDITOR), /^cursor$/m);
  assert.equal(await blames(tab, "shop accept o99"), line + 1);
  await tab.click("Calls");
  await tab.says(".banner.bad", `line ${line + 1} `);
});

withTab("whatever name the builder sends, its link opens", async (tab) => {
  await tab.open();
  for (const name of ["", "x".repeat(1001)]) {
    await tab.paste("task", name);
    await tab.says(".op .notice", "This cannot be sent as it is", "task");
    await tab.click("Send ACCEPT");
    await tab.until("the focus on the faulty field", () => document.activeElement.ariaInvalid === "true");
    await tab.reads(".position", "Step 1");
  }
  await tab.paste("task", "from #é, 100% -> x");
  await tab.paste("id", "a b:c");
  await tab.click("Send ACCEPT", "Run to end");
  await tab.says(".fates", "from #é, 100% -> x", "a b:c", "TASK_RUNNING");
  const stage = await tab.stage();
  await tab.click("Share");
  await tab.open(new URL(await tab.value("Link")).hash);
  assert.equal(await tab.stage(), stage);
});

withTab("a flaw in the cluster lasts exactly as long as its cause", async (tab) => {
  await tab.open();
  await tab.click("Cluster", "Add agent", "Add agent");
  await tab.type("cpus", "1,5", "[aria-label='Agent a3']");
  await tab.click("Remove Agent a2");
  await tab.holds("cpus", "1,5", "[aria-label='Agent a3']");
  await tab.says(".panel .notice", "cpus of a3", "comma");
  await tab.says(".panel .btn:disabled", "Start a run");
  await tab.type("cpus", "1.5", "[aria-label='Agent a3']");

  await tab.paste("Agent", "a1", "[aria-label='Agent a3']");
  await tab.says(".panel .notice", "a1", "taken");
  await tab.paste("Agent", "first");
  await tab.lacks(".panel .notice, .panel [aria-invalid]");
  await tab.click("Start a run");
  assert.match(await tab.scenario(), /agent first cpus:4.*\nagent a1 cpus:1.5/);
});

withTab("a CREATE with no disk to use says where to get some, and an added agent has some", async (tab) => {
  await tab.open(link("offerlab 1\nagent a1 cpus:4;mem:8192\nframework shop role shop principal ops\nsettle\n"));
  await tab.click("Remove operation 2", "Add operation", "CREATE");
  await tab.says(".op .notice", "agent a1 has no disk at all");

  await tab.click("Cluster", "Add agent", "Remove Agent a1", "Start a run", "Remove operation 2", "Add operation", "CREATE");
  await tab.says(".op .notice", "RESERVE some disk first");
  await tab.click("Remove operation 2");
  await tab.paste("Unreserved disk", "10");
  await tab.click("Add operation", "CREATE");
  await tab.lacks(".op .notice");
  await tab.click("Send ACCEPT", "Run to end");
  await tab.says(".fates", "CREATE");
  assert.equal((await tab.text(".fates")).match(/OPERATION_FINISHED/g).length, 2);
});
