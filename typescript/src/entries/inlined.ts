// esbuild copies no file that a URL names, so the engine becomes part of the bundle.
// biome-ignore-all assist/source/organizeImports: the stand-in must come before the engine.
import { removeStandIn } from "./base64.js";
import { loadEngineWith } from "../engine/module.js";
import bytes from "../holdform.wasm" with { type: "bytes" };

removeStandIn();
loadEngineWith(() => new WebAssembly.Module(bytes as BufferSource));

export * from "../index.js";
