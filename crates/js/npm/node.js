// Node cannot fetch a file, so this entry reads the wasm. Browsers and bundlers never see it.

import { readFileSync } from "node:fs";
import { initSync } from "./wasm/offerlab.js";

initSync({ module: readFileSync(new URL("./wasm/offerlab_bg.wasm", import.meta.url)) });

export * from "./index.js";
