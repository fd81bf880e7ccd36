import assert from "node:assert/strict";
import { test } from "node:test";
import { generateObject, jsonSchema, NoObjectGeneratedError, Output, streamObject } from "ai";
import { holdformMiddleware, OutputRejected } from "holdform/ai-sdk";
import { z } from "zod";
import { Person, says, setUp, ways, waysOf } from "./program.js";

const ann = { name: "Ann", age: 30 };
const good = { text: JSON.stringify(ann) };
const bad = { text: '{"name": "Ann", "age": 300}' };
const output = Output.object({ schema: Person });
/** The SDK itself would take any JSON for this. */
const unchecked = Output.object({ schema: jsonSchema(z.toJSONSchema(Person)) });
const [plainChat, streamedChat] = waysOf("chat");

const rejection = (outcome) => (error) => {
  assert.ok(error instanceof OutputRejected && NoObjectGeneratedError.isInstance(error), error);
  assert.equal(error.verdict.outcome, outcome);
  return true;
};

for (const way of ways) {
  test(`${way.name}: an output is recovered with no second request`, async (t) => {
    const text = "Sure!\n```json\n{name: 'Ann', \"age\": 30,}\n```";
    const { run, requests, lines } = await setUp(t, way, [{ thought: "Hm.", text }]);
    const result = await run({ output });
    assert.deepEqual(result.output, ann);
    assert.equal(requests.length, 1);
    assert.deepEqual(
      lines.map(({ outcome, response }) => [outcome, response]),
      [["recovered", text]],
    );
    if (way.provider === "chat") return;
    assert.equal(result.reasoningText, "Hm.");
    assert.ok(says(result.steps[0].response.messages, "sig1"));
  });

  test(`${way.name}: a retry has the feedback, and the caller sees only its answer`, async (t) => {
    const { run, requests, lines, events } = await setUp(t, way, [
      { ...bad, thought: "Hm." },
      good,
    ]);
    const result = await run({ output });
    assert.deepEqual(result.output, ann);
    assert.equal(result.text, good.text);
    assert.ok(
      !says(
        events.filter(({ type }) => type.includes("delta")),
        "300",
      ),
    );
    assert.equal(result.totalUsage.totalTokens, 30);
    assert.match(lines[0].feedback, /150/);
    assert.ok(says(requests[1], JSON.stringify(lines[0].feedback)));
    assert.ok(says(requests[1], JSON.stringify(bad.text)));
    assert.equal(says(requests[1], "sig1"), way.provider !== "chat");
    assert.deepEqual(
      lines.map(({ attempt, outcome, run_id }) => [attempt, outcome, run_id]),
      [
        [1, "invalid", lines[0].run_id],
        [2, "valid", lines[0].run_id],
      ],
    );
  });

  test(`${way.name}: an output that never holds is an error`, async (t) => {
    const { run, requests, events } = await setUp(t, way, [bad, bad, bad, good]);
    await assert.rejects(run({ output: unchecked }), (error) => {
      assert.equal(error.text, bad.text);
      assert.equal(error.usage.totalTokens, 45);
      assert.match(error.message, /"\/age"/);
      return rejection("invalid")(error);
    });
    assert.equal(requests.length, 3);
    assert.ok(!events.some(({ type }) => type === "text-delta"));
  });

  test(`${way.name}: a refusal is final, even if it reads as a value`, async (t) => {
    const { run, requests } = await setUp(t, way, [{ ...good, finish: "refusal" }, good]);
    await assert.rejects(run({ output }), rejection("refused"));
    assert.equal(requests.length, 1);
  });

  test(`${way.name}: a cut answer gets a higher cap, unless the program set one`, async (t) => {
    const cut = { text: '{"name": "Ann", "age": 3', finish: "length" };
    const free = await setUp(t, way, [cut, good]);
    assert.deepEqual((await free.run({ output })).output, ann);
    assert.ok(says(free.requests[1], ":16384"));

    const fixed = await setUp(t, way, [cut, cut], { maxAttempts: 2 });
    await assert.rejects(fixed.run({ output, maxOutputTokens: 77 }), rejection("truncated"));
    assert.ok(says(fixed.requests[1], ":77"));
  });
}

for (const way of waysOf("chat")) {
  test(`${way.name}: lists and choices are judged too`, async (t) => {
    const list = (age) => ({ text: JSON.stringify({ elements: [ann, { name: "Bo", age }] }) });
    const choices = [{ text: '{"result": "maybe"}' }, { text: '```\n{"result": "no"}\n```' }];
    const { run } = await setUp(t, way, [list(200), list(20), ...choices]);
    const people = await run({ output: Output.array({ element: Person }) });
    assert.deepEqual(people.output, [ann, { name: "Bo", age: 20 }]);
    assert.equal((await run({ output: Output.choice({ options: ["yes", "no"] }) })).output, "no");
  });

  test(`${way.name}: refinements reach the feedback, and a transform applies once`, async (t) => {
    const schema = z.object({
      name: z.string().refine(async (name) => name !== "Bo", "nobody has that name"),
      age: z.number().transform((age) => age + 1),
    });
    const answers = [{ text: '{"name": "Bo", "age": 1}' }, good];
    const { run, requests } = await setUp(t, way, answers, { output: schema });
    const result = await run({ output: Output.object({ schema }) });
    assert.deepEqual(result.output, { name: "Ann", age: 31 });
    assert.ok(says(requests[1], "nobody has that name"));
  });

  test(`${way.name}: the SDK retries a failed request, and the step goes on`, async (t) => {
    const answers = [{ status: 503, message: "busy" }, bad, { status: 429, message: "slow" }, good];
    const { run, requests, lines } = await setUp(t, way, answers);
    const result = await run({ output });
    assert.deepEqual(result.output, ann);
    assert.equal(result.totalUsage.totalTokens, 30);
    assert.deepEqual(requests[3], requests[2]);
    assert.deepEqual(
      lines.map(({ attempt }) => attempt),
      [1, 2],
    );
  });

  test(`${way.name}: a provider's error stays the SDK's own`, async (t) => {
    for (const status of [401, 500]) {
      const { run, requests } = await setUp(t, way, [bad, { status, message: "no" }, good]);
      const error = { name: "AI_APICallError", statusCode: status };
      await assert.rejects(run({ output, maxRetries: 0 }), error);
      assert.equal(requests.length, 2);
    }
  });

  test(`${way.name}: a raised cap that the provider refuses is taken back`, async (t) => {
    const refusal = { status: 400, message: "max_tokens is too large: 16384" };
    const { run, requests } = await setUp(t, way, [{ text: "{", finish: "length" }, refusal, good]);
    assert.deepEqual((await run({ output })).output, ann);
    assert.deepEqual(requests[2], requests[0]);
  });

  test(`${way.name}: an abort ends a retry and its connection`, async (t) => {
    const controller = new AbortController();
    const pause = () => new Promise(() => controller.abort());
    const { run, requests, closings } = await setUp(t, way, [bad, { ...good, pause }, good]);
    await assert.rejects(run({ output, abortSignal: controller.signal }), { name: "AbortError" });
    await closings[1];
    assert.equal(requests.length, 2);
  });

  test(`${way.name}: a number that the SDK would round is a fault like any other`, async (t) => {
    const texts = ["9007199254740993", '"9007199254740993"', "1e400", "9007199254740993", "7"];
    const answers = texts.map((id) => ({ text: `{"ids": [1, ${id}]}` }));
    const { run, lines, requests, events } = await setUp(t, way, answers);
    const ids = Output.object({ schema: z.object({ ids: z.array(z.number()) }) });
    await assert.rejects(
      run({ output: ids }),
      ({ verdict }) => verdict.findings[0].path === "/ids/1",
    );
    events.length = 0;
    assert.deepEqual((await run({ output: ids })).output, { ids: [1, 7] });
    assert.ok(says(requests[1], "/ids/1: cannot be held exactly"));
    assert.deepEqual(
      lines.map(({ outcome }) => outcome),
      ["invalid", "invalid", "invalid", "invalid", "valid"],
    );
  });

  test(`${way.name}: an answer whose refinement throws is in the journal`, async (t) => {
    const refined = Person.refine(() => Promise.reject(new Error("no database")));
    const { run, lines } = await setUp(t, way, [good], { output: refined });
    await assert.rejects(run({ output }), /no database/);
    assert.deepEqual(
      lines.map(({ outcome, response }) => [outcome, response]),
      [["error", good.text]],
    );
  });

  test(`${way.name}: a call without a schema passes untouched`, async (t) => {
    const { run, lines } = await setUp(t, way, [{ text: "```json\n{a: 1}\n```" }]);
    assert.equal((await run({})).text, "```json\n{a: 1}\n```");
    assert.deepEqual(lines, []);
  });
}

test("generateObject and streamObject work as well", async (t) => {
  const { model } = await setUp(t, plainChat, [bad, good, bad, good]);
  assert.deepEqual((await generateObject({ model, schema: Person, prompt: "Go." })).object, ann);
  const result = streamObject({ model, schema: Person, prompt: "Go." });
  assert.deepEqual(
    (await Array.fromAsync(result.partialObjectStream)).filter(({ age }) => age),
    [ann],
  );
  assert.deepEqual(await result.object, ann);
});

test("odd text and depth give a verdict, and the next attempt works", async (t) => {
  for (const text of ['{"name": "\ud800', "[".repeat(100_000), "\0", ""]) {
    const { run, lines } = await setUp(t, streamedChat, [{ text }, good]);
    assert.deepEqual((await run({ output })).output, ann);
    assert.equal(lines.length, 2);
  }
});

test("a value that is marked as grounded must be in the prompt", async (t) => {
  const name = z.string().meta({ "x-grounded": true });
  const { run, lines } = await setUp(t, plainChat, [
    { text: '{"name": "Zed"}' },
    { text: '{"name": "Ann"}' },
  ]);
  const result = await run({
    output: Output.object({ schema: z.object({ name }) }),
    prompt: "Ann is 30.",
  });
  assert.deepEqual(result.output, { name: "Ann" });
  assert.deepEqual(lines[0].ungrounded, ["/name"]);
});

test("a keyword that the engine cannot read is left to the SDK, with a warning", async (t) => {
  const { run, warnings } = await setUp(t, plainChat, [bad, good]);
  const schema = z.toJSONSchema(Person);
  schema.properties.name.pattern = "(";
  assert.deepEqual(
    (await run({ output: Output.object({ schema: jsonSchema(schema) }) })).output,
    ann,
  );
  assert.match(warnings.join(), /pattern/);
});

test("a journal that fails does not cost the value", async (t) => {
  const journal = () => Promise.reject(new Error("full"));
  const { run, warnings } = await setUp(t, plainChat, [good], { journal });
  assert.deepEqual((await run({ output })).output, ann);
  assert.deepEqual(warnings, ["cannot write the journal: Error: full"]);
});

test("a value that a retry changed, or that is in doubt, comes with a warning", async (t) => {
  const { run, warnings } = await setUp(t, plainChat, [bad, good, good], { doubts: "warn" });
  await run({ output });
  await run({
    output: Output.object({
      schema: Person.extend({ name: z.string().meta({ "x-grounded": true }) }),
    }),
  });
  assert.deepEqual(warnings, ['a retry changed the value at "/age"', '"/name" is in doubt']);
});

test("a wrong option is an error at once", () => {
  assert.throws(() => holdformMiddleware({ maxRetries: 2 }), /no option is named maxRetries/);
  assert.throws(() => holdformMiddleware({ maxAttempts: 0 }), /maxAttempts takes/);
  assert.throws(() => holdformMiddleware({ output }), /output takes a schema/);
});
