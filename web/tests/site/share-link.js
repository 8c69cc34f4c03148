// For the `install` check: node share-link.js SCENARIO STATUS...
// Runs a scenario of the gallery to its end, expects the statuses, and prints the link that Share gives.
import { launch } from "./browser.js";
import { inTab } from "./tab.js";

const [scenario, ...statuses] = process.argv.slice(2);
const browser = await launch();
await inTab(browser, async (tab) => {
  await tab.open(`#scenario/${scenario}`);
  await tab.click("Run to end");
  await tab.says(".fates", ...statuses);
  await tab.click("Share");
  console.log(await tab.value("Link"));
}).finally(() => browser.close());
