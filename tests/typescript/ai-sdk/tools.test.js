import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { jsonSchema, Output, streamText } from "ai";
import { z } from "zod";
import { Forecast, Person, says, setUp, ways, waysOf } from "./program.js";

const oslo = { city: "Oslo", days: 1 };
const rome = { city: "Rome", days: 7 };
const ann = { name: "Ann", age: 30 };
const forecast = (input) => ["forecast", input];
const faulty = forecast({ city: "Rome", days: 99 });
const done = { text: "Done." };
const [plainChat] = waysOf("chat");

for (const way of ways) {
  test(`${way.name}: a faulty call is mended, and the next step sees one sound turn`, async (t) => {
    const { run, tools, ran, requests, events, lines } = await setUp(t, way, [
      { thought: "Hm.", text: "Looking.", calls: [forecast(oslo), faulty, ["greet", ann]] },
      { thought: "Oh.", text: "Sorry.", calls: [forecast(rome)] },
      done,
    ]);
    const result = await run({ tools });
    assert.deepEqual(ran, [oslo, rome, ann]);
    assert.deepEqual(
      result.steps.map(({ text }) => text),
      ["Looking.", "Done."],
    );
    assert.equal(result.totalUsage.totalTokens, 45);
    assert.ok(
      !says(
        events.filter(({ type }) => type.startsWith("tool")),
        "99",
      ),
    );
    assert.ok(says(requests[1], "/days: must be at most 7; got 99"));
    assert.match(lines[1].feedback, /must be at most 7.*new call of the tool/s);
    for (const later of requests.slice(1)) {
      assert.equal(says(later, "sig1"), way.provider !== "chat");
      for (const id of [0, 1, 2])
        assert.equal(JSON.stringify(later).split(`"call1_${id}"`).length, 3);
    }
    for (const gone of ["sig2", "call2_0", ":99", "Sorry."])
      assert.ok(!says(requests[2], gone), gone);
  });

  test(`${way.name}: a call that never holds is not run, and the sound one is`, async (t) => {
    const again = { calls: [faulty] };
    const first = { thought: "Hm.", calls: [faulty, forecast(oslo)] };
    const { run, noting, ran, requests } = await setUp(t, way, [first, again, again, done]);
    const tools = { forecast: noting(jsonSchema(z.toJSONSchema(Forecast))) };
    assert.equal((await run({ tools })).text, "Done.");
    assert.deepEqual(ran, [oslo]);
    assert.ok(says(requests[3], "holdform rejected the input"));
  });

  test(`${way.name}: tools lead to an output, and each step has its own attempts`, async (t) => {
    const { run, tools, ran } = await setUp(
      t,
      way,
      [
        { calls: [faulty] },
        { calls: [forecast(rome)] },
        { text: '{"name": "Ann"}' },
        { text: `Here: ${JSON.stringify(ann)}` },
      ],
      { maxAttempts: 2 },
    );
    assert.deepEqual((await run({ tools, output: Output.object({ schema: Person }) })).output, ann);
    assert.deepEqual(ran, [rome]);
  });

  test(`${way.name}: no call of a cut or refused answer is run`, async (t) => {
    const cut = { calls: [forecast(oslo), forecast({ city: "Ro", days: 1 })], finish: "length" };
    const whole = { calls: [forecast(oslo), forecast(rome)] };
    const { run, tools, ran } = await setUp(t, way, [cut, whole, { ...whole, finish: "filter" }]);
    assert.equal((await run({ tools })).finishReason, "content-filter");
    assert.deepEqual(ran, [oslo, rome]);
  });

  test(`${way.name}: text in place of a forced call becomes that call`, async (t) => {
    const { run, tools, ran } = await setUp(t, way, [
      { text: "I cannot." },
      { text: JSON.stringify(ann) },
    ]);
    const toolChoice = { type: "tool", toolName: "greet" };
    assert.equal((await run({ tools, toolChoice, stopWhen: undefined })).text, "");
    assert.deepEqual(ran, [ann]);
  });

  if (!way.streams) continue;

  test(`${way.name}: plain text passes before the answer has ended`, async (t) => {
    const { promise, resolve } = Promise.withResolvers();
    const answers = [{ text: "Hello.", pause: () => promise }];
    const { common, tools, lines } = await setUp(t, way, answers);
    let text = "";
    for await (const piece of streamText({ ...common, tools }).textStream) {
      text += piece;
      resolve();
    }
    assert.equal(text, "Hello.");
    assert.deepEqual(lines, []);
  });

  test(`${way.name}: cancelling the stream closes its connection`, async (t) => {
    const { model, closings } = await setUp(t, way, [
      { ...done, pause: () => new Promise(() => {}) },
    ]);
    const { stream } = await model.doStream({
      prompt: [{ role: "user", content: [{ type: "text", text: "Go." }] }],
      tools: [{ type: "function", name: "greet", inputSchema: z.toJSONSchema(Person) }],
    });
    for await (const { type } of stream) if (type === "text-delta") break;
    await closings[0];
  });
}

const lima = { city: "Lima", days: 2 };
const retries = {
  "sends every call again": [
    [oslo, rome],
    [oslo, rome],
  ],
  "sends them in another order": [
    [rome, oslo],
    [oslo, rome],
  ],
  "rewords the sound call": [
    [rome, { city: "Oslo", days: 2 }],
    [oslo, rome],
  ],
  "changes every value of both": [
    [lima, { city: "Roma", days: 7 }],
    [oslo, { city: "Roma", days: 7 }],
  ],
  "adds a call": [
    [oslo, rome, lima],
    [oslo, rome, lima],
  ],
};
for (const way of waysOf("chat")) {
  for (const [name, [retry, expected]] of Object.entries(retries)) {
    test(`${way.name}: no call is lost or doubled by a retry that ${name}`, async (t) => {
      const answers = [{ calls: [forecast(oslo), faulty] }, { calls: retry.map(forecast) }, done];
      const { run, tools, ran } = await setUp(t, way, answers);
      await run({ tools });
      assert.deepEqual(ran, expected);
    });
  }

  test(`${way.name}: broken and empty inputs are recovered`, async (t) => {
    const calls = [forecast("{city: 'Oslo', days: 1,}"), ["now", ""]];
    const { run, tools, noting, ran, requests } = await setUp(t, way, [{ calls }, done]);
    await run({ tools: { ...tools, now: noting(z.object({})) } });
    assert.deepEqual(ran, [oslo, {}]);
    assert.equal(requests.length, 2);
  });

  test(`${way.name}: a call that a retry leaves out is asked for again`, async (t) => {
    const { run, tools, ran, requests } = await setUp(t, way, [
      { calls: [faulty, ["greet", "{{"]] },
      { calls: [["greet", ann]] },
      { calls: [forecast(rome)] },
      done,
    ]);
    await run({ tools });
    assert.deepEqual(ran, [rome, ann]);
    assert.ok(says(requests[2], "An earlier call of forecast"));
  });

  test(`${way.name}: a model may answer a fault in words`, async (t) => {
    const alone = await setUp(t, way, [{ calls: [faulty] }, { text: "How many days?" }]);
    assert.equal((await alone.run({ tools: alone.tools })).text, "How many days?");
    assert.deepEqual(alone.ran, []);

    const mixed = await setUp(t, way, [{ calls: [faulty, forecast(oslo)] }, { text: "No." }, done]);
    await mixed.run({ tools: mixed.tools });
    assert.deepEqual(mixed.ran, [oslo]);
  });

  test(`${way.name}: a call of an unknown tool is left to the SDK`, async (t) => {
    const { run, tools, ran } = await setUp(t, way, [
      { calls: [["nope", {}], forecast(oslo)] },
      done,
    ]);
    const { steps } = await run({ tools });
    assert.equal(steps[0].toolCalls[0].error.name, "AI_NoSuchToolError");
    assert.deepEqual(ran, [oslo]);
  });

  test(`${way.name}: a faulty value beside a call never becomes the output`, async (t) => {
    const { run, tools } = await setUp(t, way, [{ text: '{"age": 300}', calls: [forecast(oslo)] }]);
    const output = Output.object({ schema: jsonSchema(z.toJSONSchema(Person)) });
    await assert.rejects(
      async () => (await run({ tools, output, stopWhen: undefined })).output,
      /No o/,
    );
  });

  test(`${way.name}: a call with a number that the SDK would round is mended`, async (t) => {
    const rounded = forecast('{"city": "Rome", "days": -9007199254740993}');
    const answers = [{ calls: [rounded, forecast(oslo)] }, { calls: [forecast(rome)] }, done];
    const { run, tools, ran, lines } = await setUp(t, way, answers);
    await run({ tools });
    assert.deepEqual(ran, [rome, oslo]);
    assert.deepEqual(
      lines.map(({ outcome }) => outcome),
      ["invalid", "valid", "valid"],
    );
  });

  test(`${way.name}: an abort waits for no refinement or journal, and loses no line`, async (t) => {
    const controller = new AbortController();
    const inputSchema = Forecast.refine(() => new Promise(() => controller.abort()));
    const lines = [];
    const journal = (line) => new Promise(() => lines.push(JSON.parse(line)));
    const answers = [{ calls: [forecast(oslo), forecast(rome)] }];
    const options = { journal, tools: { forecast: { inputSchema } } };
    const { run, tools, ran } = await setUp(t, way, answers, options);
    await assert.rejects(run({ tools, abortSignal: controller.signal }), { name: "AbortError" });
    assert.deepEqual(
      lines.map(({ outcome, response }) => [outcome, JSON.parse(response)]),
      [
        ["error", oslo],
        ["error", rome],
      ],
    );
    assert.deepEqual(ran, []);
  });

  test(`${way.name}: a tool's refinement reaches the feedback`, async (t) => {
    const inputSchema = Forecast.refine(async ({ city }) => city !== "Oslo", "Oslo is closed");
    const answers = [
      { calls: [forecast(oslo), forecast(lima)] },
      { calls: [forecast(rome)] },
      done,
    ];
    const { run, noting, ran, requests } = await setUp(t, way, answers, {
      tools: { forecast: { inputSchema } },
    });
    await run({ tools: { forecast: noting(inputSchema) } });
    assert.deepEqual(ran, [rome, lima]);
    assert.ok(says(requests[1], "Oslo is closed"));
  });
}

for (const way of waysOf("google")) {
  test(`${way.name}: a call that the provider threw away is asked for again`, async (t) => {
    const { run, tools, ran } = await setUp(t, way, [
      { finish: "malformed" },
      { calls: [forecast(oslo)] },
      done,
    ]);
    await run({ tools });
    assert.deepEqual(ran, [oslo]);
  });
}

test("whichever calls a retry sends again, each runs once and in its place", async (t) => {
  let seed = 18;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const cases = Array.from({ length: 40 }, () =>
    Array.from({ length: 1 + random(5) }, (_, index) => {
      const isFaulty = index === 0 || random(2) === 0;
      return {
        city: `c${index}`,
        days: random(8),
        isFaulty,
        isResent: isFaulty || random(2) === 0,
        order: random(100),
      };
    }),
  );
  const mended = ({ city, days }) => ({ city, days });
  const answers = cases.flatMap((calls) => [
    {
      calls: calls.map((call) =>
        forecast(call.isFaulty ? { city: call.city, days: 99 } : mended(call)),
      ),
    },
    {
      calls: calls
        .filter((call) => call.isResent)
        .sort((a, b) => a.order - b.order)
        .map(mended)
        .map(forecast),
    },
  ]);
  const { run, tools, ran } = await setUp(t, plainChat, answers);
  for (const calls of cases) {
    await run({ tools, stopWhen: undefined });
    assert.deepEqual(ran.splice(0), calls.map(mended));
  }
});

test("analyze reads the journal, with a chain of attempts for each call", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "holdform-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [journal, schemas] = [join(folder, "calls.jsonl"), join(folder, "schemas")];
  mkdirSync(schemas);
  for (const [name, schema] of Object.entries({ forecast: Forecast, person: Person })) {
    writeFileSync(join(schemas, `${name}.json`), JSON.stringify(z.toJSONSchema(schema)));
  }
  const answers = [
    { calls: [forecast(oslo), faulty] },
    { calls: [forecast(oslo), forecast(rome)] },
    { text: `Here: ${JSON.stringify(ann)}` },
  ];
  const { run, tools } = await setUp(t, plainChat, answers, { journal, labels: { task: "trip" } });
  await run({ tools, output: Output.object({ schema: Person, name: "person" }) });

  const program = resolve(
    process.env.HOLDFORM ?? join(import.meta.dirname, "../../../build/holdform"),
  );
  const { stdout, stderr } = spawnSync(
    program,
    ["analyze", journal, "--schema", schemas, "--json"],
    { encoding: "utf8" },
  );
  assert.equal(stderr, "");
  const { total, groups } = JSON.parse(stdout);
  const { valid, recovered, invalid } = total.outcomes;
  assert.deepEqual([valid, recovered, invalid, total.first_attempt.attempts], [2, 1, 1, 3]);
  assert.equal(total.money.spent.input_tokens, 30);
  assert.deepEqual(
    groups.map(({ key }) => key),
    ["forecast", "person"].map((schema) => ({ model: "openai/gpt-4o", schema })),
  );
});
