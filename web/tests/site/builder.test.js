// The builder, and the first scenarios of the gallery built from nothing by clicking.
import assert from "node:assert/strict";
import { source } from "./sources.js";
import { withTab } from "./tab.js";

const FIRST = ".op:nth-child(1)";
const SECOND = ".op:nth-child(2)";

/** The clicks so far meet what the gallery's file of this name expects at its end. */
async function endsLike(tab, name) {
  const [expectations] = source(`scenarios/${name}.offerlab`).match(/(?<=\n)(expect .*\n)+$/);
  await tab.paste("Scenario text", (await tab.scenario()) + expectations);
  const count = expectations.trim().split("\n").length;
  await tab.says(".panel", `${count} of ${count} expectation`);
}

async function openWithoutProvider(tab) {
  await tab.open();
  await tab.click("Cluster", "Remove Provider p1");
  await tab.paste("disk GB", "100");
  await tab.click("Start a run");
}

withTab("the first visit has one filled button at every step of reserve and launch", async (tab) => {
  await tab.open();
  await tab.lacks("dialog[open], .banner");
  await tab.reads(".btn.next", "Send ACCEPT");
  for (let clicks = 0; !(await tab.text(".fates")).includes("TASK_RUNNING"); clicks++) {
    assert.ok(clicks < 40, "the task never runs");
    await tab.counts(".btn.next", 1);
    await tab.clickAmong(".btn.next");
  }
  await endsLike(tab, "reserve-and-launch");
});

withTab("the launch outruns the failure", async (tab) => {
  await tab.open();
  await tab.click("Send ACCEPT", "Faults of Provider p1", "Fail the next operation", "Run to end");
  await endsLike(tab, "launch-outruns-failure");
});

withTab("a reservation is offered before it is confirmed", async (tab) => {
  await openWithoutProvider(tab);
  await tab.click("Remove operation 2", "Send ACCEPT", "Deliver ACCEPT", "Deliver OFFER o2");
  await tab.says(".card:nth-child(2) [aria-label^='cpus: 2 of 4 speculated']");
  await tab.click("Send ACCEPT", "Run to end");
  await endsLike(tab, "offered-before-confirmed");
});

withTab("a RESERVE is lost", async (tab) => {
  await openWithoutProvider(tab);
  await tab.click("Send ACCEPT", "Deliver ACCEPT", "Drop RESERVE r1", "Run to end");
  await tab.says(".fates", "REASON_RESOURCES_UNKNOWN");
  await tab.says(".stalls", "r1");
  await tab.click("Calls", "RECONCILE_OPERATIONS", "Run to end");
  await endsLike(tab, "reserve-is-lost");
});

withTab("a checkpoint fails", async (tab) => {
  await openWithoutProvider(tab);
  await tab.click("Send ACCEPT", "Faults of Agent a1", "Fail the next checkpoint", "Run to end");
  await tab.says(".card:nth-child(3)", "Aborted");
  await tab.reads(".btn.next", "Start a1");
  await tab.click("Start a1", "Run to end");
  await endsLike(tab, "checkpoint-fails");
});

withTab("a CREATE is refused in silence", async (tab) => {
  await openWithoutProvider(tab);
  await tab.paste("Unreserved disk", "10", FIRST);
  await tab.click("Remove operation 2", "Add operation", "CREATE", "Add operation", "LAUNCH", "Options of operation 2");
  await tab.paste("Principal", "", SECOND);
  await tab.paste("id", "", SECOND);
  await tab.paste("id", "", FIRST);
  await tab.paste("task", "db");
  await tab.says(`${SECOND} .notice`, "principal");
  await tab.click("Send ACCEPT", "Run to end");
  await endsLike(tab, "create-silently-refused");
});

withTab("the preview warns of a bad order and does not block it", async (tab) => {
  await tab.open();
  await tab.lacks(".notice");
  await tab.click("Move operation 2 up");
  await tab.says(`${FIRST} .notice`, "web");
  await tab.click("Send ACCEPT", "Run to end");
  await tab.says(".fates", "TASK_ERROR", "OPERATION_FINISHED");
});

withTab("a RESERVE over two owners can be split", async (tab) => {
  await tab.open();
  await tab.paste("Unreserved cpus", "2", FIRST);
  await tab.click("Split it by owner");
  await tab.lacks(".notice");
  await tab.click("Send ACCEPT");
  assert.match(await tab.scenario(), /reserve r1 disk@p1:61440\n {2}reserve r2 cpus:2\n/);
});

withTab("an amount that cannot be read names its cause and sends nothing", async (tab) => {
  await tab.open();
  await tab.type("Unreserved cpus", "1,5", SECOND);
  await tab.says(".notice", "comma");
  await tab.click("Send ACCEPT");
  await tab.reads(".position", "Step 1");
  await tab.lacks(".msg");
});

withTab("an operator reserves without an offer", async (tab) => {
  await tab.open();
  await tab.choose("Offer", "operator");
  await tab.click("Send as operator", "Run to end");
  await tab.says(".card:nth-child(4) [aria-label='disk: 60 of 100 GB reserved']");
  await tab.says(".history", "RESCIND o1");
});

withTab("edits outlast a change of sender, and an operator cannot launch", async (tab) => {
  await tab.open();
  await tab.paste("Unreserved disk", "55", FIRST);
  await tab.choose("Offer", "operator");
  await tab.reads(".kind option", "RESERVE", "UNRESERVE", "CREATE", "DESTROY");
  await tab.choose("Offer", "o1");
  await tab.holds("Unreserved disk", "55");
  await tab.click("Reset the form");
  await tab.holds("Unreserved disk", "60");
});

withTab("a form on a stale offer moves to the next that arrives, unless that was passed over", async (tab) => {
  const shows = (offer) => tab.says(".panel .select:has([aria-label=Offer]) > span", offer);
  await tab.open();
  await tab.paste("Unreserved disk", "55", FIRST);
  await tab.click("Faults of Master", "Fail over");
  await tab.click("Run to end");
  await shows("o2on agent");
  await tab.holds("Unreserved disk", "55", FIRST);

  // The first offer lacked the provider's disk, so its filter does not hold the second back.
  for (let offers = 0; offers < 2; offers++) await tab.click("Calls", "DECLINE all", "Run to end", "Build an ACCEPT");
  await shows("(stale)");
  await tab.paste("Unreserved disk", "44", FIRST);
  await tab.click("Calls", "REVIVE", "Run to end", "Build an ACCEPT");
  await shows("o4on agent");
  await tab.holds("Unreserved disk", "44", FIRST);

  await tab.choose("Offer", "o2");
  await tab.paste("Unreserved disk", "33", FIRST);
  await shows("o2(stale)");
});
