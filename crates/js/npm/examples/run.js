// Tells a scenario's story and checks its `expect` lines: node run.js [FILE]

import { readFile } from "node:fs/promises";
import { load } from "offerlab";

const file = process.argv[2] ?? new URL("./provider-fails-reserve.offerlab", import.meta.url);
const run = await load(await readFile(file, "utf8"));

for (const { step, action, why } of run.story()) {
  console.log(`${step}. ${action}\n     ${why}`);
}
for (const { text, holds, found } of run.expectations()) {
  console.log(holds ? `ok    ${text}` : `FAIL  ${text}: ${found}`);
  if (!holds) process.exitCode = 1;
}
