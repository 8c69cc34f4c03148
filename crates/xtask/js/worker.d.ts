/** crates/worker-hook writes it above the worker's script. */
declare const WASM_FILE: string;
