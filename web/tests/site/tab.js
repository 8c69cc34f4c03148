// One tab on the release site. `cargo xtask` serves the site, and names it and the browser.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { launch } from "./browser.js";

export const SITE = process.env.OFFERLAB_SITE;
export const LAPTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 844 };

export const link = (text) => `#v1=${deflateSync(text).toString("base64url")}`;

let browser;
after(async () => (await browser)?.close());

/** A test with a fresh profile. Anything that the page logs as an error fails it. */
export function withTab(title, body, size = LAPTOP) {
  test(title, async () => {
    const context = await (await (browser ??= launch())).createBrowserContext();
    try {
      const tab = new Tab(await context.newPage());
      await tab.page.setViewport(size);
      await body(tab);
      assert.deepEqual(tab.errors, []);
    } finally {
      await context.close();
    }
  });
}

const CONTROLS = "a[href], button:enabled, summary, input:enabled, select, textarea";

/** Runs in the page. While a dialog is open, nothing outside it counts. */
function find(selector, start) {
  const name = (it) => it.ariaLabel ?? (it.closest("label") ?? it).textContent;
  const all = (document.querySelector("dialog[open]") ?? document).querySelectorAll(selector);
  const isReady = !document.querySelector("[aria-busy]");
  return isReady && [...all].find((it) => it.checkVisibility() && name(it).startsWith(start));
}

class Tab {
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(Number(process.env.OFFERLAB_PATIENCE ?? 60) * 1000);
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  /** Loads the page afresh, even if only the fragment differs. */
  async open(address = "") {
    await this.page.goto("about:blank");
    await this.page.goto(SITE + address);
    await this.says(".app");
  }

  /** Changes the fragment, as pasting a link into the address bar does. */
  async follow(fragment) {
    await this.page.evaluate(() => dispatchEvent(new Event("blur")));
    await this.page.evaluate((fragment) => void (location.hash = fragment), fragment);
  }

  async until(what, condition, ...parameters) {
    try {
      return await this.page.waitForFunction(condition, { polling: 10 }, ...parameters);
    } catch (cause) {
      throw new Error(`waited in vain for ${what}. The page says:\n${await this.text("body")}`, { cause });
    }
  }

  says(selector, text = "") {
    const holds = (selector, text) =>
      !document.querySelector("[aria-busy]") && [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text));
    return this.until(`${selector} to say "${text}"`, holds, selector, text);
  }

  text(selector) {
    return this.page.evaluate((selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent).join("\n"), selector);
  }

  has(selector) {
    return this.page.evaluate((selector) => document.querySelector(selector) !== null, selector);
  }

  /** The first visible control whose name starts so. */
  control(start, selector = CONTROLS) {
    return this.until(`a control "${start}" among ${selector}`, find, selector, start);
  }

  async click(...names) {
    for (const name of names) await (await this.control(name)).evaluate((it) => it.click());
  }

  /** Replaces the text of a field at a stroke. */
  async paste(name, text) {
    await (await this.control(name, "input, textarea")).evaluate((field, text) => {
      field.value = text;
      field.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }, text);
  }
}
