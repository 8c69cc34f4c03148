// A first-time visitor's window, with the helpers that the measurements call inside the page.

/** Runs in the page before its own scripts. */
function provideHelpers() {
  globalThis.position = () => document.querySelector(".position")?.textContent;
  globalThis.button = (start) => [...document.querySelectorAll("button:enabled")].find((it) => (it.ariaLabel ?? it.textContent).startsWith(start));

  /** Resolves once the main thread has painted a frame in which `condition` held. */
  globalThis.painted = (condition) => new Promise(function nextFrame(resolve) {
    requestAnimationFrame(() => {
      if (!condition()) return nextFrame(resolve);
      // A message posted during a frame is handled after its paint.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve();
      port2.postMessage(null);
    });
  });
}

/** Close it with `page.browserContext().close()`. */
export async function newVisitor(browser) {
  const page = await (await browser.createBrowserContext()).newPage();
  await page.setViewport({ width: 1440, height: 900 });
  await page.evaluateOnNewDocument(provideHelpers);
  return page;
}

export async function asVisitor(browser, work) {
  const page = await newVisitor(browser);
  return work(page).finally(() => page.browserContext().close());
}

export async function visit(page, address) {
  await page.goto(address);
  await page.waitForFunction(() => globalThis.position() && !document.querySelector("[aria-busy]"));
}
