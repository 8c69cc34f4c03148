// The page that `offerlab serve` serves, with a real scheduler subscribed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { COMMAND, SITE } from "./host.js";
import { withTab } from "./tab.js";

const SCHEDULER = fileURLToPath(new URL("../../../examples/python/broken.py", import.meta.url));

function withServer(title, body) {
  withTab(title, async (tab) => {
    const page = process.env.OFFERLAB_HAS_PAGE ? [] : ["--page", SITE];
    const children = [spawn(COMMAND, ["serve", "--port", "0", "--quiet", ...page])];
    try {
      const [, master] = String(await once(children[0].stdout, "data")).match(/http:\/\/(\S+)/);
      await tab.page.goto(`http://${master}/`);
      await tab.says(".live", "No scheduler is subscribed", master);
      await body(tab, () => children.push(spawn("python3", ["-B", SCHEDULER, master], { stdio: "ignore" })));
      await tab.page.goto("about:blank");
    } finally {
      for (const child of children) child.kill();
    }
  });
}

withServer("a scheduler's calls appear as it makes them, and a task can be failed", async (tab, startScheduler) => {
  startScheduler();
  await tab.says(".live", "1 scheduler is subscribed");
  await tab.says(".history", "RESERVE", "RUNNING");
  await tab.click("Faults of Agent a1", "Fail web1");
  await tab.says(".history", "FAILED", "web2");
  assert.equal(await tab.fragment(), "#live");
});

withServer("a paused run loses one message, and its link opens without the server", async (tab, startScheduler) => {
  await tab.click("Pause at ACCEPT");
  await tab.says(".live", "pauses when");
  startScheduler();
  await tab.says(".live", "The clock stands still");
  await tab.click("Deliver ACCEPT", "Drop RESERVE");
  await tab.says(".why", "lost");
  await tab.click("Share");
  const link = await tab.value("Link");
  await tab.open(link.slice(link.indexOf("#")));
  assert.match(await tab.scenario(), /^drop master -> a1 RESERVE/m);
  await tab.lacks(".live");
});

withServer("the past of a live run can be read and copied, but not changed", async (tab, startScheduler) => {
  startScheduler();
  await tab.says(".history", "RUNNING");
  await tab.press("Home");
  await tab.click("Faults of Master", "Fail over");
  await tab.says(".banner", "A live run cannot branch");
  await tab.click("Playground");
  assert.match(await tab.scenario(), /TASK_RUNNING/);
  await tab.click("Live");
  await tab.says(".live", "1 scheduler is subscribed");
});
