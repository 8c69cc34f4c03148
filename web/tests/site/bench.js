// Measures the page and the search. docs/performance.md has the methods.
import { parseArgs } from "node:util";
import { scaleFigures } from "./bench/native.js";
import { opening } from "./bench/opening.js";
import { search } from "./bench/search.js";
import { size } from "./bench/size.js";
import { start } from "./bench/start.js";
import { steps } from "./bench/steps.js";
import { launch } from "./browser.js";
import { Host, SITE } from "./host.js";

const USAGE = "Usage: node bench.js [--site DIR] [--against DIR] [--json] [--rounds N] [--only page|search|scale|size|start|steps|opening]";
/** Each part's key in the JSON, and what measures it. That gives a list of rows for each site. */
const PAGE_PARTS = { size: ["size", size], start: ["start", start], steps: ["frames", steps], opening: ["opening", opening] };

const text = { type: "string" };
const { values: options } = parseArgs({ options: { site: text, against: text, only: text, rounds: text, json: { type: "boolean" } } });
const { site = SITE, against, only, json } = options;
const rounds = Number(options.rounds ?? 8);
if (!(rounds >= 1) || (only && !["page", "search", "scale", ...Object.keys(PAGE_PARTS)].includes(only))) throw new Error(USAGE);

async function measure(browser, hosts) {
  const [figures, others] = [{}, {}];
  for (const [name, [key, part]] of Object.entries(PAGE_PARTS)) {
    if (only && only !== "page" && only !== name) continue;
    console.error(`==> measuring the page: ${name}`);
    [figures[key], others[key]] = await part(browser, hosts, rounds);
  }
  if (!only || only === "search") Object.assign(figures, await search(browser, hosts[0]));
  if (!only || only === "scale") figures.scale = scaleFigures();
  return against ? { ...figures, against: others } : figures;
}

function print({ against: others, ...figures }) {
  const cell = (value) => (typeof value === "number" && !Number.isInteger(value) ? value.toFixed(2) : String(value ?? "")).padStart(12);
  for (const [key, rows] of Object.entries(figures)) {
    for (const [index, { name, ...row }] of rows.entries()) {
      const other = others?.[key]?.[index];
      console.log(`${key}: ${name}`.padEnd(40) + (other ? "        site     against       ratio" : ""));
      for (const [label, value] of Object.entries(row)) {
        const beside = other?.[label] ? cell(other[label]) + cell(value / other[label]) : "";
        console.log(`  ${label.padEnd(38)}${cell(value)}${beside}`);
      }
    }
  }
}

const hosts = await Promise.all([site, against].filter(Boolean).map((folder) => Host.start(folder, { gzip: true })));
const browser = await launch();
try {
  const figures = await measure(browser, hosts);
  if (json) console.log(JSON.stringify(figures));
  else print(figures);
} finally {
  hosts.forEach((host) => host.stop());
  await browser.close();
}
