// What only some platforms have. Nothing is imported, so a bundler has nothing to resolve.

type FileSystem = typeof import("node:fs");

/** Node's `fs`. Elsewhere it throws, and says what to give `instead`. */
export function fileSystem(instead: string): FileSystem {
  const found = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!found) throw new TypeError(`there are no files outside Node; ${instead}`);
  return found;
}

export function processEnvironment(): object {
  return globalThis.process?.env ?? {};
}

export function isBrowser(): boolean {
  return globalThis.navigator?.userAgent?.startsWith("Mozilla/") ?? false;
}
