// One tab on the built site. It finds controls by what they say, and waits for what it expects.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { launch } from "./browser.js";
import { Host, SITE } from "./host.js";

export const LAPTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 844 };

const PATIENCE_MS = Number(process.env.OFFERLAB_PATIENCE ?? 30) * 1000;
const POLL_MS = 10;
const CONTROLS = "a[href], button:enabled, summary, input:enabled, select, textarea";
const FIELDS = ":is(input, textarea)";

/** All the tests of a file share it. */
let sharedBrowser;
let willClose = false;

/** A test with a fresh profile. Anything that the page logs as an error fails it. */
export function withTab(title, body, size = LAPTOP) {
  if (!willClose) after(async () => (await sharedBrowser)?.close());
  willClose = true;
  test(title, async () => inTab(await (sharedBrowser ??= launch()), body, size));
}

export async function inTab(browser, body, size = LAPTOP) {
  const [host, context] = [await Host.start(SITE), await browser.createBrowserContext()];
  try {
    const tab = new Tab(await context.newPage(), host);
    await tab.page.setViewport(size);
    await body(tab);
    assert.deepEqual(tab.errors, []);
  } finally {
    host.stop();
    await context.close();
  }
}

/** Runs in the page. While a dialog is open, nothing outside it counts. A whole name beats the start of one. */
function find(selector, start) {
  if (document.querySelector("[aria-busy]")) throw new Error("the page is busy");
  const name = (it) => it.ariaLabel ?? (it.closest("label") ?? it).textContent;
  const all = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const found = all.find((it) => start && name(it) === start) ?? all.find((it) => name(it).startsWith(start));
  if (!found) throw new Error(`no control is named "${start}". Those of "${selector}" are: ${all.map(name).join(" | ")}`);
  return found;
}

const found = (selector, name) => `(${find})(${JSON.stringify(selector)}, ${JSON.stringify(name)})`;

class Tab {
  errors = [];

  constructor(page, host) {
    this.page = page;
    this.host = host;
    page.setDefaultTimeout(PATIENCE_MS);
    // Chromium logs a file that is withheld, and Firefox raises an error for a worker's.
    const isExpected = (text) => host.withheld && /404|Loading Worker/.test(text);
    page.on("pageerror", (error) => isExpected(String(error)) || this.errors.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error" && !isExpected(message.text())) this.errors.push(message.text());
    });
  }

  // Going places

  /** Loads the page afresh, even if only the fragment differs. */
  async open(address = "") {
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(this.host.address + address);
    await this.says(".app");
  }

  async reload() {
    await this.page.reload();
    await this.says(".app");
  }

  /** Changes the fragment, as pasting a link into the address bar does. */
  async follow(fragment) {
    await this.page.evaluate(() => dispatchEvent(new Event("blur")));
    await this.page.evaluate((fragment) => void (location.hash = fragment), fragment);
  }

  /** The browser's Back for -1, and Forward for 1. */
  go(steps) {
    return this.page.evaluate((steps) => history.go(steps), steps);
  }

  /** From now on the host has no file whose name matches. */
  withhold(pattern) {
    this.host.withheld = pattern;
  }

  // Acting. Each of these first waits for a visible control whose name starts as given.

  control(name, selector = CONTROLS) {
    return this.eventually(() => this.page.evaluateHandle(found(selector, name)));
  }

  /** Finds and acts in one turn of the page, so that no redrawing comes between. */
  #withControl(selector, name, action, parameter) {
    return this.eventually(() => this.page.evaluate(`(${action})(${found(selector, name)}, ${JSON.stringify(parameter)})`));
  }

  /** Activates each control in turn, without moving the pointer or scrolling. */
  async click(...names) {
    for (const name of names) await this.clickAmong(CONTROLS, name);
  }

  clickAmong(selector, name = "") {
    return this.#withControl(`:is(${selector}):not(:disabled)`, name, (it) => it.click());
  }

  /** Scrolls a control into view and gives its centre, for real clicks by `page.mouse`. */
  centre(name, selector = CONTROLS) {
    return this.#withControl(selector, name, (it) => {
      it.scrollIntoView({ block: "nearest" });
      const { left, top, width, height } = it.getBoundingClientRect();
      return { x: left + width / 2, y: top + height / 2 };
    });
  }

  /** Replaces the text of a field at a stroke. `within` is a selector for what holds the field. */
  paste(name, text, within = "") {
    return this.#withControl(`${within} ${FIELDS}`, name, (field, text) => {
      field.value = text;
      field.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }, text);
  }

  /** Replaces the text of a field key by key. */
  async type(name, text, within = "") {
    await this.#withControl(`${within} ${FIELDS}`, name, (field) => {
      field.focus();
      field.select();
    });
    await this.page.keyboard.type(text);
  }

  /** Puts the caret of a field just after these words, for real keys. */
  caretAfter(selector, words) {
    return this.page.$eval(selector, (field, words) => {
      if (!field.value.includes(words)) throw new Error(`the field lacks "${words}"`);
      const at = field.value.indexOf(words) + words.length;
      field.focus();
      field.setSelectionRange(at, at);
    }, words);
  }

  choose(name, option) {
    return this.#withControl("select", name, (select, start) => {
      const index = [...select.options].findIndex((it) => it.textContent.startsWith(start));
      if (index < 0) throw new Error(`there is no option "${start}"`);
      select.selectedIndex = index;
      for (const kind of ["input", "change"]) select.dispatchEvent(new Event(kind, { bubbles: true }));
    }, option);
  }

  /** Real key presses, such as "End" or "Control+a". */
  async press(...chords) {
    for (const keys of chords.map((chord) => chord.replace("Space", " ").split(/\+(?=.)/))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.toReversed()) await this.page.keyboard.up(key);
    }
  }

  // Reading what is there now

  /** The text of everything that matches, a line each. */
  text(selector) {
    return this.page.evaluate((selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent).join("\n"), selector);
  }

  count(selector) {
    return this.page.evaluate((selector) => document.querySelectorAll(selector).length, selector);
  }

  async has(selector) {
    return (await this.count(selector)) > 0;
  }

  attribute(selector, name) {
    return this.page.evaluate((selector, name) => document.querySelector(selector)?.getAttribute(name), selector, name);
  }

  value(name, within = "") {
    return this.#withControl(`${within} ${FIELDS}`, name, (field) => field.value);
  }

  fragment() {
    return this.page.evaluate(() => location.hash);
  }

  /** All that the page says about the run. */
  stage() {
    return this.text(".cards, .history, .why, .flight, .fates, .transport");
  }

  /** Opens the Text panel, and gives what it holds. */
  async scenario() {
    await this.click("Text");
    return this.value("Scenario text");
  }

  // Expecting. Each of these waits, and fails with what the page last had.

  /** Repeats `attempt` until it no longer throws. */
  async eventually(attempt) {
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (performance.now() > deadline) throw error;
        await pause(POLL_MS);
      }
    }
  }

  /** `condition` runs in the page. */
  until(what, condition, ...parameters) {
    return this.eventually(async () => assert.ok(await this.page.evaluate(condition, ...parameters), `waited in vain for ${what}`));
  }

  /** Hands `check` the text of each match, once nothing is loading. */
  #expect(selector, check) {
    const texts = (selector) => !document.querySelector("[aria-busy]") && [...document.querySelectorAll(selector)].map((it) => it.textContent);
    return this.eventually(async () => check((await this.page.evaluate(texts, selector)) || assert.fail("the page is busy")));
  }

  /** Something matches, and each phrase is in one of the matches. */
  says(selector, ...phrases) {
    return this.#expect(selector, (texts) => {
      assert.ok(texts.length > 0, `there is no ${selector}`);
      for (const phrase of phrases) assert.ok(texts.some((it) => it.includes(phrase)), `${selector} does not say "${phrase}", but:\n${texts.join("\n")}`);
    });
  }

  /** The matches have exactly these texts. */
  reads(selector, ...wanted) {
    return this.#expect(selector, (texts) => assert.deepEqual({ [selector]: texts }, { [selector]: wanted }));
  }

  counts(selector, wanted) {
    return this.#expect(selector, (texts) => assert.equal(texts.length, wanted, `there are ${texts.length} of ${selector}, not ${wanted}`));
  }

  lacks(selector) {
    return this.counts(selector, 0);
  }

  /** The field of this name has exactly this text. */
  holds(name, wanted, within = "") {
    return this.eventually(async () => assert.equal(await this.value(name, within), wanted));
  }
}
