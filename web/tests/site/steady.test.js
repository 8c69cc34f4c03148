// Nothing moves under the pointer unless the user asks, and a second click never does something else.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { withTab } from "./tab.js";

const TWO_OF_EACH = `offerlab 1
agent a1 cpus:4;mem:8192;disk:10240
agent a2 cpus:4;mem:8192;disk:10240
framework db role db principal ops partition-aware checkpoint
framework shop role shop principal ops partition-aware checkpoint
settle
`;

/** Where the lasting parts of the page are, and which cards are open. */
function arrangement(tab) {
  return tab.page.$$eval(".panel, .step-on, .card, .rail", (all) => all.map((it) => {
    const { left, top, width } = it.getBoundingClientRect();
    return [it.matches(".rail") ? "shut" : it.ariaLabel, left, top, width].join(" ");
  }));
}

async function doubleClick(tab, name) {
  const { x, y } = await tab.centre(name);
  await tab.page.mouse.click(x, y, { count: 2 });
}

withTab("Step stays under the pointer through a failover, with the panel open or folded", async (tab) => {
  for (const first of [[], ["Fold the panel away"]]) {
    await tab.open(link(`${TWO_OF_EACH}master restart\n`));
    await tab.click(...first);
    const [{ x, y }, before] = [await tab.centre("Step"), await arrangement(tab)];
    const position = async () => Number((await tab.text(".position")).match(/\d+/)[0]);
    const start = await position();
    let clicks = 0;
    while (await tab.has(".step-on:enabled")) {
      await tab.page.mouse.click(x, y);
      await tab.reads(".position", `Step ${start + ++clicks}`);
      assert.deepEqual(await arrangement(tab), before, `after click ${clicks}`);
    }
    assert.ok(clicks >= 10, `only ${clicks} steps`);
    await tab.page.mouse.click(x, y);
    assert.equal(await position(), start + clicks);
    assert.doesNotMatch(await tab.text(".history"), /ACCEPT|DECLINE/);
  }
}, { width: 1366, height: 768 });

withTab("a double click sends one call, although another offer is in hand", async (tab) => {
  await tab.open(link(TWO_OF_EACH));
  await doubleClick(tab, "Send ACCEPT");
  await tab.says(".panel .btn:disabled", "Send ACCEPT");
  await tab.press("Control+Enter");
  await tab.counts(".msg", 1);
  await doubleClick(tab, "Go back and change");
  await tab.lacks(".msg");
  await tab.click("Send ACCEPT");
  await doubleClick(tab, "Answer offer o1");
  await doubleClick(tab, "Decline offer");
  assert.deepEqual((await tab.scenario()).match(/(accept|decline) o\d/g), ["accept o2", "decline o1"]);

  await tab.open(link(TWO_OF_EACH));
  await doubleClick(tab, "Decline offer");
  await tab.counts(".msg", 1);
});

withTab("a double click acts once on whatever it removes, opens or delivers, and twice on Step", async (tab) => {
  await tab.open();
  await doubleClick(tab, "Remove operation 1");
  await tab.counts(".op", 1);
  await tab.click("Reset the form", "Dismiss");
  for (const opener of ["Add operation", "Faults of Master", "Gallery", "Share"]) {
    await doubleClick(tab, opener);
    await tab.counts("dialog[open]", 1);
    await tab.press("Escape");
    await tab.lacks("dialog[open]");
  }
  await tab.counts(".op", 2);
  await tab.reads(".position", "Step 1");

  await tab.click("Send ACCEPT");
  await doubleClick(tab, "Deliver ACCEPT");
  await tab.reads(".position", "Step 3");
  await doubleClick(tab, "Step");
  await tab.reads(".position", "Step 5");

  await tab.click("Cluster", "Add agent", "Add agent");
  await doubleClick(tab, "Remove Agent a2");
  await tab.counts(".member[aria-label^=Agent]", 2);
});

withTab("cards follow the steps only when asked to", async (tab) => {
  await tab.open(link(`${TWO_OF_EACH}cursor\na2 restart\n`));
  await tab.click("a1", "Step");
  await tab.lacks(".card[aria-label='Agent a2']");
  await tab.click("Back", "Open the cards of each step", "Step");
  await tab.says(".card[aria-label='Agent a2']");
});

withTab("events that come before a slow drawing has ended each see the one before", async (tab) => {
  await tab.open();
  await tab.click("Cluster");
  await tab.control("Add agent");
  // Yew measures a drawing by this clock. Between the clicks only microtasks run, and no timer.
  await tab.page.evaluate(async () => {
    const [{ now }, named] = [Date, (name) => [...document.querySelectorAll("button")].find((it) => it.textContent === name)];
    let lag = 0;
    Date.now = () => now() + (lag += 20);
    for (let clicks = 0; clicks < 3; clicks++) {
      named("Add agent").click();
      for (let turns = 0; turns < 20; turns++) await null;
    }
    Date.now = now;
  });
  await tab.counts(".member[aria-label^=Agent]", 4);
});
