// The Rules editor keeps what is typed, and says whose rules and whose error it shows.
import assert from "node:assert/strict";
import { reword, search, switchMode } from "./reader.js";
import { withTab } from "./tab.js";

withTab("unreadable rules survive a reload, Back and another strategy, and start no search", async (tab) => {
  await tab.open("#check");
  await tab.click("Use strategy A", "Rules");
  const good = await tab.value("Rules");
  const typed = await reword(tab, "Rules", "goto Done", "goto Don");
  const areKept = async () => {
    await tab.click("Rules");
    await tab.holds("Rules", typed);
    await tab.says(".findings", "Did you mean Done?");
    await tab.counts(".start:disabled", 1);
  };
  await tab.reload();
  await areKept();
  await switchMode(tab, "Learn");
  await tab.go(-1);
  await tab.reads(".modes [aria-current]", "Check");
  await areKept();
  await switchMode(tab, "Playground");
  await switchMode(tab, "Check");
  await areKept();

  await tab.click("Search");
  await tab.choose("Scheduler strategy", "Our strategy");
  await tab.click("Undo");
  await tab.says(".obstacle", "No search can start");
  await areKept();
  await tab.click("Discard my edits");
  await tab.holds("Rules", good);
});

withTab("edited rules lose the shipped title, and outlast an old counterexample and a reload", async (tab) => {
  await tab.open("#check");
  await tab.click("Use strategy A", "Lost messages: more");
  await search(tab);
  await tab.click("Rules");
  const edited = await reword(tab, "Rules", "refuse 14d", "refuse 2h");
  await tab.reads(".scenario .title", "My scheduler");
  await tab.click("Search");
  await tab.says(".outcome", "Out of date");
  await tab.click("Open counterexample");
  await tab.says(".callout", "Violated");
  await tab.reload();
  await tab.click("Rules");
  await tab.holds("Rules", edited);
});

withTab("renaming a state that a condition uses blames the condition", async (tab) => {
  await tab.open("#check");
  await tab.click("Use strategy A");
  await tab.paste("Condition", "shop in Done");
  await tab.click("Add", "Rules");
  const renamed = await reword(tab, "Rules", "Done", "Over");
  await tab.says(".findings", "A property of yours does not fit", "check never shop in Done");
  await tab.lacks(".fault-mark");
  await tab.click("Search", "Remove shop in Done", "Rules", "Use these rules");
  await tab.holds("Rules", renamed);
  assert.match(await tab.scenario(), /state Over/);
});

withTab("with two frameworks, Rules says whose it shows, and keeps what is typed for each", async (tab) => {
  const whose = ".panel .setting code";
  await tab.open("#scenario/bugs/sweeps-anothers-volume");
  await switchMode(tab, "Check");
  await tab.click("Rules");
  await tab.says(".panel .setting", "Rules of");
  await tab.reads(whose, "db");
  const typed = await reword(tab, "Rules", "goto Suspended", "goto Nowhere");
  await tab.choose("Framework", "shop");
  await tab.reads(whose, "shop");
  assert.match(await tab.value("Rules"), /stray reservation/);
  await tab.says(".findings", "the rules of db cannot be read");
  await tab.choose("Framework", "db");
  await tab.holds("Rules", typed);
});
