// Usage: node playground/build.js [FOLDER]. Writes the page, by default into build/playground.
//
// The page is one file that holds its style, its script, its worker and the engine. It therefore
// needs no request, and its policy can forbid them all.

import { createHash } from "node:crypto";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const folder = process.argv[2] ?? join(here, "../build/playground");

async function bundle(entry, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [join(here, entry)],
    bundle: true,
    minify: true,
    target: "es2022",
    define,
    write: false,
    // The package reads import.meta only to find its engine as a file, and here that is inlined.
    logOverride: { "empty-import-meta": "silent" },
  });
  return outputFiles[0].text;
}

function hashSource(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const worker = await bundle("src/worker/main.ts");
const script = await bundle("src/page/main.ts", { WORKER_SOURCE: JSON.stringify(worker) });
const style = await bundle("style/page.css");
const policy = [
  "default-src 'none'",
  `script-src ${hashSource(script)} 'wasm-unsafe-eval'`,
  `style-src ${hashSource(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

// A replacement that is a string would have its dollar signs interpreted.
const page = (await readFile(join(here, "index.html"), "utf8"))
  .replace("{{policy}}", () => policy)
  .replace("<!-- style -->", () => `<style>${style}</style>`)
  .replace("<!-- script -->", () => `<script>${script}</script>`);

await mkdir(folder, { recursive: true });
await writeFile(join(folder, "index.html"), page);
await cp(join(here, "../typescript/dist/licenses"), join(folder, "licenses"), { recursive: true });
