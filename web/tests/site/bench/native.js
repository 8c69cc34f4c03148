// What the native benchmark, tests/src/bin/bench.rs, has to give.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";

const ROOT = new URL("../../../../", import.meta.url);
const KEPT_RUNS = new URL("target/long-runs.json", ROOT);
const SOURCES_OF_RUNS = ["tests/src/long_runs.rs", "tests/src/bin/bench.rs"];

function run(...parameters) {
  const command = ["run", "--quiet", "--release", "-p", "offerlab-tests", "--bin", "bench", "--", ...parameters];
  return execFileSync("cargo", command, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });
}

export const nativeFigures = () => JSON.parse(run());
export const scaleFigures = () => JSON.parse(run("--scale"));

/** The runs that the page is measured on. They are kept, so that measuring the page again needs no compiler. */
export function longRuns() {
  const changed = (file) => statSync(new URL(file, ROOT), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (SOURCES_OF_RUNS.some((file) => changed(file) > changed(KEPT_RUNS))) {
    mkdirSync(new URL(".", KEPT_RUNS), { recursive: true });
    writeFileSync(KEPT_RUNS, run("--runs"));
  }
  return JSON.parse(readFileSync(KEPT_RUNS));
}
