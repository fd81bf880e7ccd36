import { readFileSync } from "node:fs";

let module: WebAssembly.Module | undefined;

export function engineModule(): WebAssembly.Module {
  module ??= new WebAssembly.Module(readFileSync(new URL("../holdform.wasm", import.meta.url)));
  return module;
}
