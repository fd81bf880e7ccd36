// Where the compiled engine comes from. Node reads it at the first use, so that nothing is awaited.
// Any other place gets one of the files in ../entries by the package's conditions, which loads the
// engine in the way that the place allows.
let load: () => WebAssembly.Module = fromFile;
let module: WebAssembly.Module | undefined;

export function loadEngineWith(loader: () => WebAssembly.Module): void {
  load = loader;
}

export function engineModule(): WebAssembly.Module {
  module ??= load();
  return module;
}

/** Bundlers know this form of a URL, and copy the file. */
export function engineUrl(): URL {
  return new URL("../holdform.wasm", import.meta.url);
}

function fromFile(): WebAssembly.Module {
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!files) {
    throw new Error('holdform needs the condition "browser" or "workerd" where it has no files');
  }
  return new WebAssembly.Module(files.readFileSync(engineUrl()));
}
