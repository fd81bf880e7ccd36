// A worker may not compile WebAssembly. It takes only a module that is imported statically.
import { loadEngineWith } from "../engine/module.js";
import module from "../holdform.wasm";

loadEngineWith(() => module as WebAssembly.Module);

export * from "../index.js";
