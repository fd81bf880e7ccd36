// Usage: node bench/typescript/main.js [valid] [broken] [size] [start] [memory]
// Measures the package that was last built, and prints Markdown for docs/measure/performance.md.
import { deepStrictEqual, strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { check } from "holdform";
import { jsonrepair, versionOf } from "./peers.js";
import * as shapes from "./shapes.js";
import { compare, median } from "./timing.js";

function printTable(header, rows) {
  for (const row of [header, header.map((_, index) => (index ? "--:" : "---")), ...rows]) {
    console.log(`| ${row.join(" | ")} |`);
  }
  console.log();
}

function answerOf(program, ...parameters) {
  return JSON.parse(execFileSync(program, parameters, { cwd: join(import.meta.dirname, "../..") }));
}
const inNewProcess = (file, ...parameters) =>
  answerOf(process.execPath, join(import.meta.dirname, file), ...parameters);

function race(cases, outcome, peerName, parse) {
  // V8 optimises WebAssembly on other threads, whose time would be charged to the first rows.
  for (const { schema, text } of cases) compare([() => check(text, schema).value]);
  const rows = cases.map(({ name, schema, text }) => {
    const ours = () => check(text, schema).value;
    const theirs = () => schema.parse(parse(text));
    strictEqual(check(text, schema).outcome, outcome, name);
    deepStrictEqual(ours(), theirs(), name);
    const [our, their] = compare([ours, theirs]);
    const bytes = Buffer.byteLength(text).toLocaleString("en");
    const [ourTime, theirTime] = [our, their].map((time) => `${time.toFixed(2)} µs`);
    return [name, bytes, ourTime, theirTime, `${(our / their).toFixed(2)}x`];
  });
  printTable(["Response", "Bytes", "`check`", peerName, "`check` takes"], rows);
}

/** jsonrepair makes a list of prose and a value, so it is handed the text from the first brace. */
const withoutProse = (text) => text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1);

const parts = {
  valid() {
    console.log("Valid text. The target is at most 2x.\n");
    race(shapes.valid, "valid", "`JSON.parse` and Zod", JSON.parse);
  },
  broken() {
    console.log("Broken text. The target is less than 1x.\n");
    race(shapes.broken, "recovered", "jsonrepair, `JSON.parse` and Zod", (text) =>
      JSON.parse(jsonrepair(withoutProse(text))),
    );
  },
  size() {
    const packed = answerOf("npm", "pack", "--dry-run", "--json", "--ignore-scripts");
    const [{ size }] = Object.values(packed);
    console.log(`The gzipped package is ${Math.round(size / 1000)} KB. The target is under 600.\n`);
  },
  start() {
    const runs = Array.from({ length: 11 }, () => inNewProcess("first-verdict.js"));
    const middle = (key) => median(runs.map((run) => run[key])).toFixed(1);
    console.log(
      `The import and a first verdict take ${middle("whole")} ms, and the import alone ` +
        `${middle("importing")} ms. The target is 50.\n`,
    );
  },
  memory() {
    const loops = { reused: "One Zod schema", fresh: "A new JSON Schema and source each call" };
    const rows = Object.entries(loops).map(([loop, name]) => {
      const megabytes = inNewProcess("memory.js", loop);
      return [name, ...[0, 4, 9].map((tenth) => `${megabytes[tenth].toFixed(0)} MB`)];
    });
    printTable(["Resident memory after", "100,000 calls", "500,000", "1,000,000"], rows);
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const unknown = chosen.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`no part named ${unknown}; there are ${Object.keys(parts)}`);
console.log("## typescript\n");
console.log(
  `Node ${process.version}, Zod ${versionOf("zod")}, jsonrepair ${versionOf("jsonrepair")}.\n`,
);
for (const name of chosen) parts[name]();
