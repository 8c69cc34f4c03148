// Export, View as JSON, and the player of `?embed`.
import assert from "node:assert/strict";
import { linkedText } from "./links.js";
import { withTab } from "./tab.js";

const RUN = "#scenario/provider-fails-reserve";

withTab("the draft is shown as the JSON that is then sent", async (tab) => {
  await tab.open();
  const before = await tab.stage();
  await tab.click("View as JSON");
  await tab.says(".preview", '"type": "RESERVE"');
  const draft = await tab.text(".preview");
  assert.equal(await tab.stage(), before);

  await tab.click("Close", "Export");
  await tab.says(".export [role=alert]", "No ACCEPT has been sent");
  await tab.click("Close", "Send ACCEPT", "Export");
  await tab.reads(".preview", draft);
});

withTab("each format has a preview and a file", async (tab) => {
  await tab.open(RUN);
  await tab.click("Export", "Go to the end");
  for (const [format, words, ending] of [
    ["ACCEPT as JSON", '"offer_ids"', /\.json$/],
    ["curl", "/api/v1/scheduler", /\.sh$/],
    ["Events", '"OFFERS"', /\.jsonl$/],
    ["Mermaid", "sequenceDiagram", /\.mmd$/],
    ["Scenario", "offerlab 1", /\.offerlab$/],
    ["SVG", "", /\.svg$/],
  ]) {
    await tab.click(format);
    await tab.says(".preview", words);
    await tab.eventually(async () => assert.match(await tab.attribute("a[href^='blob:']", "download"), ending));
  }
  assert.match(await tab.attribute(".preview img", "src"), /%3Csvg/);
});

withTab("an earlier ACCEPT can be picked, and stays picked for curl", async (tab) => {
  await tab.open("#scenario/retry-reserves-twice");
  await tab.click("Run to end", "Export");
  await tab.says(".preview", "offer_ids");
  const [last, [first]] = [await tab.text(".preview"), (await tab.text(".export option")).split("\n")];
  await tab.choose("Which ACCEPT", first);
  await tab.eventually(async () => assert.notEqual(await tab.text(".preview"), last));
  await tab.click("curl");
  await tab.reads(".export .select > span", first);
});

withTab("the snippet escapes the title", async (tab) => {
  await tab.open();
  await tab.click("Share");
  await tab.paste("Title", '"><script>');
  await tab.click("Export or embed", "Embed");
  await tab.says(".preview", "?embed#v1=", 'title="&quot;&gt;&lt;script&gt;"');
});

for (const fragment of [RUN, "#learn/reserve-is-lost", "#guide"]) {
  withTab(`the player at ${fragment} moves through the run and leaves no trace`, async (tab) => {
    const fullPage = () => tab.attribute(".embed header a", "href");
    await tab.open(`?embed${fragment}`);
    assert.ok((await fullPage()).endsWith(fragment));
    assert.doesNotMatch(await fullPage(), /embed/);
    await tab.lacks(".top, .panel, dialog[open]");
    assert.equal(await tab.page.evaluate(() => document.activeElement.tagName), "BODY");

    await tab.press("End", "f");
    await tab.lacks("dialog[open]");
    if (fragment === RUN) {
      await tab.says(".history", "RESERVE");
      await tab.eventually(async () => assert.match(linkedText(await fullPage()), /provider/));
    }
    // Leaving is the last chance for anything to be saved.
    await tab.page.evaluate(() => ["blur", "pagehide"].forEach((kind) => dispatchEvent(new Event(kind))));
    assert.deepEqual(await tab.page.evaluate(() => [location.hash, localStorage.length]), [fragment, 0]);
  });
}
