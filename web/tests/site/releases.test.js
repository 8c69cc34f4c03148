// The picker of releases, and Compare between two of them.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { withTab } from "./tab.js";

const RESERVES = `offerlab 1
agent a1 cpus:4;mem:8192
framework shop role shop
settle
shop accept o1
  reserve r1 cpus:1
deliver shop -> master ACCEPT
`;

withTab("a fresh run names the latest release, and a text without one keeps the commit", async (tab) => {
  await tab.open();
  await tab.says(".release", "Mesos 1.11.0");
  assert.match(await tab.scenario(), /^mesos 1\.11\.0$/m);
  await tab.open(link(RESERVES));
  await tab.says(".release", "Mesos c1b42f79d");
  await tab.click("Cluster", "Start a run");
  assert.match(await tab.scenario(), /^mesos 1\.11\.0$/m);
});

withTab("choosing a release replays the run, and the story names the ticket", async (tab) => {
  await tab.open(link(RESERVES));
  await tab.click("Mesos c1b42f79d", "1.7.3");
  await tab.says(".upgrade", "What changes if you upgrade to 1.11.0", "MESOS-9472");
  await tab.click("Close");
  await tab.lacks(".departure");
  await tab.says(".why", "On Mesos 1.7.3", "changed in 1.8.0, MESOS-9472");
  assert.match(await tab.scenario(), /^mesos 1\.7\.3$/m);
});

withTab("the compared pair is in the link", async (tab) => {
  await tab.open(link(RESERVES.replace("agent", "mesos 1.7\nagent")));
  await tab.click("Compare");
  await tab.says(".outcomes thead", "Mesos 1.7.3", "Mesos 1.11.0");
  await tab.choose("First release", "Mesos 1.5.3");
  await tab.eventually(async () => assert.match(await tab.fragment(), /^#compare\/1\.5\.3\/1\.11\.0\/v1=/));
  const address = await tab.fragment();
  await tab.click("Close");
  await tab.eventually(async () => assert.match(await tab.fragment(), /^#v1=/));
  await tab.open(address);
  await tab.says(".outcomes thead", "Mesos 1.5.3", "Mesos 1.11.0");
  await tab.says(".verdict", "end differently");
});

withTab("a strategy that cannot work on the release is checked on that release", async (tab) => {
  await tab.open("#check");
  await tab.click("Mesos 1.11.0", "1.7.3", "Close");
  await tab.choose("Scheduler strategy", "Our strategy");
  await tab.says(".banner", "runs no task on this release");
  await tab.says(".release", "Mesos 1.7.3");
});

withTab("a comparison with a release that is not modelled names the nearest", async (tab) => {
  await tab.open(link(RESERVES).replace("#", "#compare/1.8.0/1.11.0/"));
  await tab.says(".banner", "comparison cannot be made", "1.8.1");
});
