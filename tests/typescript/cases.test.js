// Each of the hard cases in the test data must get the verdict that the command gives.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { check } from "holdform";

const root = join(import.meta.dirname, "../..");
const program = resolve(process.env.HOLDFORM ?? join(root, "build/holdform"));
const data = process.env.HOLDFORM_TEST_DATA ?? join(root, "../shared/data");
const skip =
  !existsSync(data) && !("CI" in process.env) && "set HOLDFORM_TEST_DATA to run this test";

const folder = mkdtempSync(join(tmpdir(), "holdform-"));
after(() => rmSync(folder, { recursive: true }));

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
const MARKED = /^#number (.*)$/;

/** Parses each number as a marked string of its digits, which JSON.parse alone would round. */
function parse(text, reviver) {
  const mark = (token, digits) => (digits ? `"#number ${digits}"` : token);
  return JSON.parse(text.replace(STRING_OR_NUMBER, mark), reviver);
}

const write = (value) => JSON.stringify(value).replace(/"#number ([^"]*)"/g, "$1");

function exactly(_, value) {
  const digits = typeof value === "string" ? MARKED.exec(value)?.[1] : undefined;
  if (digits === undefined) return value;
  return /^-?\d+$/.test(digits) && !Number.isSafeInteger(+digits) ? BigInt(digits) : Number(digits);
}

function casesIn(pattern) {
  const files = readdirSync(data).filter((name) => pattern.test(name));
  const lines = files.flatMap((name) => readFileSync(join(data, name), "utf8").trim().split("\n"));
  assert.notEqual(lines.length, 0);
  return lines.map((line) => parse(line));
}

function askCommand(response, schema, { finishReason, source }) {
  writeFileSync(join(folder, "schema.json"), schema);
  const options = ["--schema", "schema.json", "--json"];
  if (finishReason !== undefined) options.push("--finish-reason", finishReason);
  if (source !== undefined) {
    writeFileSync(join(folder, "source.txt"), source);
    options.push("--source", "source.txt");
  }
  const done = spawnSync(program, ["check", ...options, "-"], { cwd: folder, input: response });
  assert.ok(done.status === 0 || done.status === 1, `${done.error ?? done.stderr}`);
  return parse(done.stdout.toString(), exactly);
}

/** The command counts bytes in the response and code points in the source. */
function inJavaScriptTerms(report, response, source) {
  const inResponse = (offset) => Buffer.from(response).subarray(0, offset).toString().length;
  const inSource = (offset) => [...source].slice(0, offset).join("").length;
  return {
    ok: "value" in report,
    feedback: null,
    ...report,
    findings: report.findings.map((found) => ({ ...found, span: found.span.map(inResponse) })),
    evidence: (report.evidence ?? []).map((place) => ({
      ...place,
      start: inSource(place.start),
      end: inSource(place.end),
    })),
  };
}

function sameVerdict(id, response, schema, options) {
  const text = write(schema);
  const expected = inJavaScriptTerms(askCommand(response, text, options), response, options.source);
  assert.deepEqual({ id, ...check(response, text, options) }, { id, ...expected });
  // A schema is more often an object, where its numbers allow that.
  if (!/\d{16}/.test(text)) {
    assert.deepEqual({ id, ...check(response, JSON.parse(text), options) }, { id, ...expected });
  }
}

test("each hard response gets the command's verdict", { skip }, () => {
  for (const { id, response, schema, finish_reason } of casesIn(/^cases.*\.jsonl$/)) {
    sameVerdict(id, response, schema, { finishReason: finish_reason });
  }
});

test("each value with a source gets the command's evidence", { skip }, () => {
  for (const { id, value, schema, source } of casesIn(/^evidence-cases\.jsonl$/)) {
    sameVerdict(id, write(value), schema, { source });
  }
});
