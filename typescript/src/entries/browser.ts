// The import waits for the engine, so that `check` need not.
import { engineUrl, loadEngineWith } from "../engine/module.js";

const response = await fetch(engineUrl());
if (!response.ok) throw new Error(`holdform cannot load ${response.url}: HTTP ${response.status}`);
// compileStreaming would refuse a server that gives the file another content type.
const module = await WebAssembly.compile(await response.arrayBuffer());
loadEngineWith(() => module);

export * from "../index.js";
