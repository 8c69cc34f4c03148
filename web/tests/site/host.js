// Serves a built site on loopback, as a static host would.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

/** The folder to test. */
export const SITE = process.env.OFFERLAB_SITE ?? fileURLToPath(new URL("../../../dist", import.meta.url));

/** The `offerlab` command. */
export const COMMAND = process.env.OFFERLAB ?? fileURLToPath(new URL("../../../target/debug/offerlab", import.meta.url));

/** The site must work under any sub-path. */
const BASE = "/site/";
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".json": "application/json", ".svg": "image/svg+xml", ".wasm": "application/wasm" };

export class Host {
  /** The bytes that are sent for each file. */
  files = new Map();
  /** The names of the files that were asked for. */
  asked = new Set();
  /** Files whose names match this are answered with a 404. */
  withheld;
  /** Further headers for every file. */
  headers = {};

  static async start(folder, { gzip = false } = {}) {
    if (!existsSync(join(folder, "index.html"))) throw new Error(`${folder} holds no site. Run \`cargo xtask dist\``);
    const host = new Host();
    for (const name of readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile())) {
      const bytes = readFileSync(join(folder, name));
      host.files.set(name.replaceAll(sep, "/"), gzip ? gzipSync(bytes) : bytes);
    }
    host.server = createServer((request, response) => host.#answer(request.url, response, gzip));
    await once(host.server.listen(0, "127.0.0.1"), "listening");
    host.address = `http://127.0.0.1:${host.server.address().port}${BASE}`;
    return host;
  }

  #answer(url, response, gzip) {
    const name = url.startsWith(BASE) ? url.slice(BASE.length).split("?")[0] || "index.html" : "";
    if (!this.files.has(name) || this.withheld?.test(name)) return response.writeHead(404).end("<html>Not found</html>");
    this.asked.add(name);
    // With no cache, every visit is a first visit.
    const headers = { "Content-Type": TYPES[extname(name)] ?? "text/plain", "Cache-Control": "no-store", ...this.headers };
    response.writeHead(200, gzip ? { ...headers, "Content-Encoding": "gzip" } : headers).end(this.files.get(name));
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}
