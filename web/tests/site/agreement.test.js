// The page checks what the user sees, and says what the command line says.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { COMMAND } from "./host.js";
import { CHECK_WITHOUT_PROVIDER, link } from "./links.js";
import { reword, search, sees, switchMode } from "./reader.js";
import { GALLERY, source } from "./sources.js";
import { withTab } from "./tab.js";

const IS_THOROUGH = Boolean(process.env.OFFERLAB_THOROUGH);
/** A longer search is compared by its start and its bounds alone. */
const LIMIT = ["--max-states", IS_THOROUGH ? "300000" : "30000"];
const startsAfterSteps = (text) => /^(settle|deliver)\b[\s\S]*^cursor/m.test(text);
/** Comparing all of them takes minutes. Those that start after some steps are the ones at risk. */
const CHECKS = GALLERY.filter(({ text }) => /^(check|rules) /m.test(text) && (IS_THOROUGH || startsAfterSteps(text)));
const NOT_FINISHED = 3;
const oneLine = (text) => text.replace(/\s+/g, " ");

function commandLine(text, flags = []) {
  const { status, stdout, stderr } = spawnSync(COMMAND, ["check", "-", ...flags], { input: text, encoding: "utf8" });
  assert.match(stdout, /Bounds/, stderr);
  return { status, said: oneLine(stdout) };
}

/** Runs in the page. Each property that counts, with the first word of its verdict. */
function verdicts() {
  const rows = [...document.querySelectorAll(".outcome .verdicts:not(.endings) li")];
  return rows.map((row) => [row.querySelector("p").textContent, row.querySelector(".summary").textContent.match(/\w+/)[0]]);
}

withTab("each check of the gallery has the command line's start, bounds and verdicts", async (tab) => {
  await tab.open();
  assert.ok(CHECKS.length >= 4);
  for (const { name, text } of CHECKS) {
    const { status, said } = commandLine(text, LIMIT);
    await tab.follow(`#scenario/${name}`);
    await tab.reads(".scenario .title", text.match(/^title (.*)/m)[1]);
    await switchMode(tab, "Check");
    await tab.click("Start search");
    await tab.says(".outcome:not(.stale) .bounds", said.match(/From step .*?beyond these is checked/)[0]);
    if (status !== NOT_FINISHED && !said.includes("Not finished")) {
      const unnamed = said.replace(/ \([a-z-]+\)(?= [A-Z])/g, "");
      await tab.eventually(async () => {
        const unsaid = (await tab.page.evaluate(verdicts)).filter((row) => !unnamed.includes(row.join(" ")));
        assert.deepEqual(unsaid, [], name);
      });
    }
    await tab.page.evaluate(() => document.querySelector(".stop").click());
    await switchMode(tab, "Playground");
  }
});

const LEAKY = source("scenarios/strategies/wait-for-offer.offerlab") + "check no-leak\ncheck faults 1 of restart\n";

withTab("running to the end does not move the start of a search", async (tab) => {
  await tab.open(link(LEAKY));
  await tab.click("Run to end");
  await switchMode(tab, "Check");
  await tab.says(".origin", "starts from step 0");
  await search(tab);
  await tab.says(".outcome .violated", "Violated");
  await tab.click("Back");
  await tab.lacks(".outcome.stale");
});

withTab("a run that has come to rest is searched from its beginning", async (tab) => {
  await tab.open(link(LEAKY.replace("cursor\n", "")));
  await switchMode(tab, "Check");
  await tab.says(".origin", "starts from step 0");
  await search(tab);
  await tab.says(".outcome .violated", "Violated");
});

withTab("a finding from the command line opens with its property and its decisive step", async (tab) => {
  await tab.open(commandLine(LEAKY).said.match(/#v1=\S+/)[0]);
  await tab.says(".callout", "Violated", "leak");
  await sees(tab, ".step.decisive");
  await tab.says(".banner.description");
  await tab.says(".origin", "starts from step 0");
});

withTab("rules with a typo are not searched, and the last verdict is out of date", async (tab) => {
  await tab.open(link(LEAKY.replace("no-leak\ncheck faults 1 of restart", "not-stuck\ncheck faults 0")));
  await switchMode(tab, "Check");
  await search(tab);
  await tab.says(".outcome:not(.stale) .holds");
  await tab.click("Rules");
  await reword(tab, "Rules", "launch", "lanch");
  await tab.click("Search");
  await tab.says(".outcome.stale", "cannot be read");
  await tab.counts(".start:disabled", 1);
});

withTab("a check that tested nothing says why, and a wrong condition is not added", async (tab) => {
  await tab.open(link(`${LEAKY.replace("check no-leak\n", "")}check never task wbe runs\n`));
  await switchMode(tab, "Check");
  await search(tab);
  await tab.says(".outcome .verdicts", "Not checked", "wbe");
  await tab.says(".outcome .tally", "1 not checked");
  await tab.paste("Condition", "sent master -> a1 LANCH", ".claim");
  await tab.click("Add");
  await tab.says(".checker [role=alert]", "LANCH");
  assert.doesNotMatch(await tab.scenario(), /LANCH/);
});

withTab("a failed expectation is shown with the verdicts", async (tab) => {
  await tab.open(link(LEAKY.replace("shop in Running", "shop in Done")));
  await switchMode(tab, "Check");
  await search(tab);
  await tab.says(".gaps", "An expectation fails", "shop in Done");
});

withTab("a new run, or another design under a counterexample, is still searched from its start", async (tab) => {
  await tab.open(CHECK_WITHOUT_PROVIDER);
  await tab.click("Use strategy A");
  await search(tab);
  await tab.click("Open counterexample: The scheduler never gets stuck", "Design", "blind", "Close");
  await tab.says(".origin", "starts from step 0");
  await search(tab);
  await tab.says(".verdicts .violated", "never gets stuck");

  await tab.click("Cluster", "Start a run", "Run to end", "Search");
  await tab.says(".origin", "starts from step 0");
  await search(tab);
  await tab.says(".verdicts .violated", "never gets stuck");
});
