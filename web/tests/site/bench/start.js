// The time from navigation until a click on Send ACCEPT has worked, on a modest connection.
import { interleaved, median } from "./samples.js";
import { asVisitor } from "./visitor.js";

const BYTES_PER_SECOND = 10e6 / 8;
const CONNECTION = { download: BYTES_PER_SECOND, upload: BYTES_PER_SECOND, latency: 20 };
const VISITS = 7;

/** Runs in the page from its first moment. */
function clickAsSoonAsPossible() {
  const { button, painted, position } = globalThis;
  painted(() => button("Send ACCEPT")).then(async () => {
    const before = position();
    button("Send ACCEPT").click();
    await painted(() => position() !== before);
    globalThis.times = { click: performance.now(), paint: performance.getEntriesByName("first-contentful-paint")[0]?.startTime };
  });
}

export async function start(browser, hosts) {
  const sites = await interleaved(hosts, VISITS, (host) => asVisitor(browser, async (page) => {
    await page.emulateNetworkConditions(CONNECTION);
    await page.evaluateOnNewDocument(clickAsSoonAsPossible);
    await page.goto(host.address);
    return (await page.waitForFunction(() => globalThis.times, { polling: 200 })).jsonValue();
  }));
  return sites.map((visits) => [{
    name: "at 10 Mbit/s",
    first_paint_ms: median(visits.map((it) => it.paint ?? it.click)),
    first_click_ms: median(visits.map((it) => it.click)),
  }]);
}
