import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { z } from "zod";
import { ACME, answer, command, Invoice, linesOf, program, scratch, serve } from "./provider.js";

test("Node and the command share a journal, which analyze reads", async (t) => {
  const path = scratch(t);
  const { url } = await serve(t, (response, { body }) =>
    answer(body.messages.length > 2 ? { ...ACME, vendor: "é".repeat(9000) } : "{}")(response),
  );
  const schema = JSON.stringify(z.toJSONSchema(Invoice));
  const journal = path("calls.jsonl");
  writeFileSync(path("invoice.json"), schema);
  writeFileSync(path("in.jsonl"), '{"prompt": "Bill"}\n'.repeat(20));
  const script = `import { Client } from "holdform";
    const client = new Client("openai/gpt", { journal: ${JSON.stringify(journal)} });
    await client.extractMany(${schema}, Array(20).fill("Bill"));`;
  const env = { OPENAI_BASE_URL: url };
  const writers = await Promise.all([
    program(script, env),
    program(script, env),
    command(
      [
        "extract",
        "--model",
        "openai/gpt",
        "--schema",
        path("invoice.json"),
        "--journal",
        journal,
        "--input",
        path("in.jsonl"),
        "--output",
        path("out.jsonl"),
      ],
      env,
    ),
  ]);
  for (const { status, stderr } of writers) assert.equal(status, 0, stderr);

  const lines = linesOf(journal).map((line) => JSON.parse(line));
  assert.deepEqual([lines.length, new Set(lines.map((line) => line.run_id)).size], [120, 60]);
  const { stdout, stderr } = await command([
    "analyze",
    journal,
    "--schema",
    path("invoice.json"),
    "--json",
  ]);
  assert.ok(stdout, stderr);
  const { skipped, total } = JSON.parse(stdout);
  assert.deepEqual([skipped, total.outcomes.valid, total.outcomes.invalid], [0, 60, 60]);
});

test("a line that a kill cut off stays apart from the next", async (t) => {
  const journal = scratch(t)("calls.jsonl");
  const { client } = await serve(t, answer(ACME));
  writeFileSync(journal, '{"v":1,"run_id":"ru');
  await client({ journal }).extract(Invoice, "Bill");
  assert.equal(JSON.parse(linesOf(journal)[1]).outcome, "valid");
});

test("a journal that is rotated during a call is made anew", async (t) => {
  const journal = scratch(t)("calls.jsonl");
  const { client } = await serve(t, answer("{}"), answer(ACME));
  const onAttempt = ({ number }) => number === 1 && renameSync(journal, `${journal}.1`);
  await client({ journal, onAttempt }).extract(Invoice, "Bill");
  assert.deepEqual([linesOf(`${journal}.1`).length, linesOf(journal).length], [1, 1]);
});

test("a file that is no journal, or cannot be made, is refused before any request", async (t) => {
  const path = scratch(t);
  const { client, requests } = await serve(t, answer(ACME));
  for (const content of ['{\n  "type": "object"\n}\n', '{"prompt": "Bill"}\n', "a,b"]) {
    writeFileSync(path("mine"), content);
    await assert.rejects(
      client({ journal: path("mine") }).extract(Invoice, "Bill"),
      /not a journal/,
    );
    assert.equal(readFileSync(path("mine"), "utf8"), content);
  }
  await assert.rejects(client({ journal: path("no/such") }).extract(Invoice, "Bill"), /ENOENT/);
  await client({ journal: path("dry") }).dryRun(Invoice, "Bill");
  assert.deepEqual([requests.length, existsSync(path("dry"))], [0, false]);
});

test("a journal that fails costs a warning, and not the value", async (t) => {
  const { client, warnings } = await serve(t, answer(ACME));
  const journal = () => new Promise((_, reject) => setTimeout(reject, 2, new Error("disk full")));
  assert.deepEqual(await client({ journal }).extract(Invoice, "Bill"), ACME);
  assert.deepEqual(warnings, ["cannot write the journal: Error: disk full"]);
});
