import assert from "node:assert/strict";
import { link } from "./links.js";
import { withTab } from "./tab.js";

const MARKUP = `<img/src=x><i/id=markup>"'&amp;`;
const name = encodeURIComponent(MARKUP.replaceAll("/", "")).replaceAll("'", "%27");
const MARKED = `offerlab 1
title ${MARKUP}
description ${MARKUP}
agent a1 cpus:4;mem:8192;${name}:1
framework shop role ${name} principal ${name}
settle
shop accept o1
  reserve ${name} cpus:1 labels ${name}=${name}
  launch ${name} cpus:1;mem:64
settle
note ${MARKUP}
`;

withTab("markup in a title, role or id stays text on every screen that shows it", async (tab) => {
  const paste = JSON.stringify({ task_id: { value: MARKUP }, [MARKUP]: 1, resources: [{ name: MARKUP, scalar: { value: 1 } }] });
  const screens = [[], ["Calls"], ["Cluster"], ["Text"], ["Share"], ["Master: what"], ["Agent a1: what"], ["RESERVE <"], ["Export", "Mermaid"], ["Check"], ["Import"]];
  for (const clicks of screens) {
    await tab.open(link(MARKED));
    await tab.click(...clicks);
    if (clicks[0] === "Import") await tab.paste("Paste", paste).then(() => tab.says(".reading", "<img"));
    await tab.says(".why", MARKUP);
    await tab.says(".fates", "<imgsrc=x>");
    assert.equal(await tab.has("img, #markup, imgsrc\\=x"), false, String(clicks));
  }
});

withTab("the Content-Security-Policy stops inline code and inline style sheets", async (tab) => {
  await tab.open();
  const blocked = await tab.page.evaluate(() => new Promise((resolve) => {
    const seen = [];
    document.addEventListener("securitypolicyviolation", (event) => seen.push(event.effectiveDirective) === 2 && resolve(seen.sort()));
    for (const tag of ["script", "style"]) document.head.append(Object.assign(document.createElement(tag), { textContent: "{}" }));
  }));
  assert.deepEqual(blocked, ["script-src-elem", "style-src-elem"]);
  tab.errors = tab.errors.filter((error) => !/Content.Security.Policy/.test(error));
});

withTab("what passes a limit is refused by name, and the run stays", async (tab) => {
  await tab.open();
  await tab.follow(link("a".repeat(60_000_000)));
  await tab.says(".banner", "limit of 4000000 bytes");
  await tab.click("Send ACCEPT", "Import");
  await tab.paste("Paste", "[".repeat(100_000));
  await tab.says(".reading", "limited to 64 levels");
  assert.equal(await tab.text(".position"), "Step 2");
});

for (const [cause, Thrown] of [["a panic", "Error"], ["a trap, as when memory runs out", "RuntimeError"]]) {
  withTab(`after ${cause}, the page says so and offers the scenario`, async (tab) => {
    await tab.open(link(MARKED));
    await tab.click("Text");
    // Yew panics when an attribute cannot be set. Nothing catches what is thrown by setting a text node.
    await tab.page.evaluate((Thrown) => {
      const unreachable = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 5, 1, 3, 0, 0, 11);
      if (Thrown === "Error") Element.prototype.setAttribute = () => { throw new Error("broken"); };
      else Object.defineProperty(Node.prototype, "nodeValue", { set: new WebAssembly.Instance(new WebAssembly.Module(unreachable)).exports.f });
    }, Thrown);
    await tab.paste("Scenario text", `${MARKED}shop kill ${name}\n`);
    await tab.says(".panic", "Offerlab has stopped");
    const offered = await tab.page.$$eval(".panic textarea", (areas) => areas.map((it) => it.value));
    assert.deepEqual(offered, [`${MARKED}shop kill ${name}\n`, MARKED]);
    assert.notDeepEqual(tab.errors.splice(0), []);
  });
}
