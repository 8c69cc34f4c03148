import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const [PAGE, WORKER, WORKER_LOADER] = ["web/**", "crates/js/worker.js", "web/worker-loader.js"];

export default defineConfig([
  globalIgnores([".tools/", "dist/", "target/"]),
  js.configs.recommended,
  { files: [`${PAGE}/*.js`], languageOptions: { globals: globals.browser } },
  {
    files: [WORKER],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.worker, wasm_bindgen: "readonly", WASM_FILE: "readonly" },
    },
  },
  { files: [WORKER_LOADER], languageOptions: { sourceType: "script", globals: globals.worker } },
  // These run under Node, and hand functions to the page.
  { files: ["web/tests/site/**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  { ignores: [PAGE, WORKER], languageOptions: { globals: globals.nodeBuiltin } },
]);
