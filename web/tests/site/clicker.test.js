// A seeded random user. OFFERLAB_SEED picks another.
import assert from "node:assert/strict";
import { link } from "./links.js";
import { CROWDED } from "./screens.js";
import { withTab } from "./tab.js";

const ACTIONS = process.env.OFFERLAB_THOROUGH ? 5000 : 1000;
const PER_VISIT = 250;
const STARTS = ["#s=offerlab%201%0Aagent%20a1%20cpus:-1", link(CROWDED), "#learn", "#check", "", "#scenario/designs/prediction-misses-failure"];

/** Runs in the page. Returns the kinds of thing that it did. */
async function act(seed, count) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const pick = (all) => all[below(all.length)];
  const TEXTS = ["", "0", "1", "0.5", "64", "-1", "1,5", "NaN", "1e99", "a b", "shop", "<b>", "é🦀", "cpus:2", "[1-2]", "5s", "%"];
  const KEYS = ["ArrowLeft", "ArrowRight", "ArrowDown", "Enter", "x", "f", "a", "[", "]", "Home", "End", " ", "?"];
  const CONTROLS = "a[href^='#'], button:enabled, summary, input:enabled:not([type=file]), select, textarea";
  const done = [];
  while (done.length < count) {
    await new Promise((resolve) => setTimeout(resolve));
    const controls = (scope) => [...(document.querySelector(scope)?.querySelectorAll(CONTROLS) ?? [])];
    const usable = (scope) => controls(scope).filter((it) => it.checkVisibility() && !/^(Download|Copy|Choose a file)/.test(it.textContent));
    const it = pick(usable("dialog[open]")) ?? pick(usable(pick(["main", "main", "aside", "aside", ".app"]))) ?? pick(usable(".app"));
    if (!it) return [...done, "stuck"];
    const fire = (kind) => it.dispatchEvent(new Event(kind, { bubbles: true }));
    if (below(10) === 0) {
      it.dispatchEvent(new KeyboardEvent("keydown", { key: pick(KEYS), bubbles: true }));
    } else if (it.matches("select")) {
      it.selectedIndex = below(it.length);
      fire("change");
    } else if (it.matches("textarea, input:not([type=radio], [type=checkbox])")) {
      const at = below(it.value.length + 1);
      it.value = it.matches("textarea") ? it.value.slice(0, at) + pick(TEXTS) + it.value.slice(at + below(9)) : pick(TEXTS);
      fire("input");
    } else {
      it.click();
    }
    done.push(it.localName);
  }
  return done;
}

withTab(`${ACTIONS} random actions log no error`, async (tab) => {
  const kinds = new Set();
  for (let visit = 0; visit < ACTIONS / PER_VISIT; visit++) {
    await tab.open(STARTS[visit % STARTS.length]);
    const seed = Number(process.env.OFFERLAB_SEED ?? 1) * 7919 + visit * 104729;
    (await tab.page.evaluate(act, seed, PER_VISIT)).forEach((kind) => kinds.add(kind));
    assert.deepEqual([...tab.errors, await tab.text(".panic")], [""], `visit ${visit}`);
  }
  assert.deepEqual([...kinds].filter((kind) => kind !== "summary").sort(), ["a", "button", "input", "select", "textarea"]);
});
