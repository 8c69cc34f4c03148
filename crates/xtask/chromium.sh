#!/bin/sh
# Starts Chromium for the browser tests. wasm-bindgen's runner always passes
# --no-sandbox, which only root needs, so everyone else keeps the sandbox.
if [ "$(id -u)" -ne 0 ]; then
  for arg; do
    shift
    [ "$arg" = --no-sandbox ] || set -- "$@" "$arg"
  done
fi
exec "${CHROMIUM:-chromium}" "$@"
