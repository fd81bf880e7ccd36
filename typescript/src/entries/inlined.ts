// esbuild copies no file that a URL names, so the engine becomes part of the bundle.
import { loadEngineWith } from "../engine/module.js";
import bytes from "../holdform.wasm" with { type: "bytes" };

loadEngineWith(() => new WebAssembly.Module(bytes as BufferSource));

export * from "../index.js";
