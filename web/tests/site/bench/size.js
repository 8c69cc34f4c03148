// The gzipped bytes of the files that a browser asks for.
import { interleaved } from "./samples.js";
import { asVisitor, visit } from "./visitor.js";

const VISITS = { "gallery link": "#scenario/provider-fails-reserve", "first visit": "" };

export async function size(browser, hosts) {
  const sites = await interleaved(hosts, 1, (host) => rowsOf(browser, host));
  return sites.map(([rows]) => rows);
}

async function rowsOf(browser, host) {
  const row = (name, files) => ({ name, gzipped_bytes: [...files].reduce((sum, file) => sum + host.files.get(file).length, 0) });
  const rows = [];
  for (const [name, fragment] of Object.entries(VISITS)) {
    host.asked.clear();
    await asVisitor(browser, async (page) => {
      await visit(page, host.address + fragment);
      await page.waitForNetworkIdle();
    });
    rows.push(row(name, host.asked));
  }
  return [...rows, row("whole site", host.files.keys())];
}
