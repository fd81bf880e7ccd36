import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  Client,
  ExtractionError,
  Invalid,
  NotFound,
  ProviderError,
  Refused,
  Truncated,
} from "holdform";
import { z } from "zod";
import { ACME, answer, failure, Invoice, KEY, raw, scratch, serve, thrownBy } from "./provider.js";

const later = () => new Promise((resolve) => setTimeout(resolve, 2));
const BILL = "😀 Acme bills you 12.50 for tea.";

test("a wrong answer goes back with feedback, and the next one is the value", async (t) => {
  const { client, requests, lines } = await serve(
    t,
    answer({ ...ACME, total: 500 }),
    answer(`\`\`\`json\n${JSON.stringify(ACME)}\n\`\`\``),
  );
  const seen = [];
  const result = await client().extractDetailed(Invoice, "Bill", {
    name: "Invoice",
    onAttempt: (attempt) => seen.push([attempt.outcome, lines.length]),
  });

  assert.deepEqual(result.value, ACME);
  assert.deepEqual(seen, [
    ["invalid", 1],
    ["recovered", 2],
  ]);
  assert.equal(requests[0].headers.authorization, `Bearer ${KEY}`);
  assert.equal(requests[1].body.messages.at(-1).content, result.attempts[0].feedback);
  assert.match(result.attempts[0].feedback, /total/);
  assert.deepEqual([result.usage.inputTokens, result.usage.outputTokens], [20, 10]);
  assert.deepEqual(result.changed, [{ path: "/total", attempt: 1, before: 500, after: 12.5 }]);
  assert.deepEqual([result.servedModel, result.requestId], ["gpt-dated", "req-1"]);
  assert.equal(lines[0].schema, "Invoice");
});

test("a bare value warns of what a retry changed", async (t) => {
  const { client, warnings } = await serve(t, answer({ ...ACME, total: 500 }), answer(ACME));
  await client().extract(Invoice, "Bill");
  assert.deepEqual(warnings, ['a retry changed the value at "/total"']);
});

for (const [kind, reply, attempts, words] of [
  [Invalid, answer({ vendor: "Acme" }), 3, /no answer held in 3 attempts\n.*total/],
  [Truncated, answer('{"vendor": "Acme", "total": 12', "length"), 3, /cut off/],
  [Refused, raw(200, { choices: [{ message: { refusal: "No.\u009b" } }] }), 1, /"No.\\u009b"/],
  [NotFound, answer({ vendor: "Acme", total: null }), 1, /"\/total"/],
  [ProviderError, failure(401, "Incorrect API key"), 0, /Incorrect API key/],
]) {
  test(`${kind.name} holds the attempts`, async (t) => {
    const { client } = await serve(t, reply);
    const error = await thrownBy(client().extract(Invoice, undefined, { source: BILL }));

    assert.ok(error instanceof kind && error instanceof ExtractionError, error);
    assert.equal(error.name, kind.name);
    assert.equal(error.attempts.length, attempts);
    assert.match(error.message, words);
    if (kind === NotFound) assert.deepEqual(error.fields, ["/total"]);
    if (kind === Invalid) assert.equal(error.usage.outputTokens, 15);
    if (kind === ProviderError) assert.deepEqual([error.kind, error.status], ["bad_key", 401]);
  });
}

test("an asynchronous refinement sees each value once, and costs no request", async (t) => {
  const { client, requests, lines } = await serve(
    t,
    answer({ vendor: "Bolt" }),
    answer({ vendor: "Acme" }),
  );
  const asked = [];
  const isKnown = async (name) => {
    asked.push(name);
    await later();
    return name === "Acme";
  };
  const vendor = z
    .string()
    .refine(isKnown, "is no supplier of ours")
    .transform((name) => name.length);

  assert.deepEqual(await client().extract(z.object({ vendor }), "Bill"), { vendor: 4 });
  assert.deepEqual(asked, ["Bolt", "Acme"]);
  assert.equal(requests.length, 2);
  assert.match(lines[0].feedback, /is no supplier of ours/);
});

for (const [when, refinement] of [
  [
    "at once",
    (error) => () => {
      throw error;
    },
  ],
  ["later", (error) => () => later().then(() => Promise.reject(error))],
]) {
  test(`a refinement that throws ${when} ends the call, and the answer is journalled`, async (t) => {
    const { client, lines } = await serve(t, answer(ACME));
    const error = new RangeError("no database");

    assert.equal(
      await thrownBy(client().extract(Invoice.refine(refinement(error)), "Bill")),
      error,
    );
    assert.deepEqual(
      lines.map((line) => line.outcome),
      ["error"],
    );
    assert.deepEqual(await client().extract(Invoice, "Bill"), ACME);
  });
}

test("a JSON Schema gives an integer with all its digits", async (t) => {
  const { client } = await serve(t, answer('{"id": 9007199254740993}'));
  const schema = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
  assert.deepEqual(await client().extract(schema, "Id?"), { id: 9007199254740993n });
});

test("evidence slices the source, and an invented value is asked for again", async (t) => {
  const { client } = await serve(t, answer({ ...ACME, total: 99 }), answer(ACME));
  const { evidence, attempts } = await client().extractDetailed(Invoice, "Read it", {
    source: BILL,
  });

  assert.equal(attempts[0].findings[0].category, "ungrounded");
  assert.deepEqual(
    evidence.map(({ start, end }) => BILL.slice(start, end)),
    ["Acme", "12.50"],
  );
});

test("a marked field is held to the user's own words", async (t) => {
  const { client } = await serve(t, answer(ACME));
  const Marked = Invoice.extend({ vendor: z.string().meta({ "x-grounded": true }) });
  const { evidence } = await client().extractDetailed(Marked, BILL);
  assert.deepEqual(
    evidence.map(({ start, end }) => BILL.slice(start, end)),
    ["Acme"],
  );
});

const Awaited = Invoice.refine(() => later().then(() => true));

test("a second opinion disputes a value, also under an asynchronous schema", async (t) => {
  let main = 0;
  const { client, requests } = await serve(t, (response, { body }) =>
    answer(body.model === "gpt" && ++main === 1 ? { ...ACME, total: 13 } : ACME)(response),
  );
  const { value, attempts } = await client().extractDetailed(Awaited, "Bill", {
    secondOpinion: "openai/other",
  });

  assert.deepEqual(value, ACME);
  assert.equal(requests.length, 3);
  assert.deepEqual(
    attempts.map((each) => [each.isOpinion, each.findings[0]?.category]),
    [
      [true, undefined],
      [false, "disputed"],
      [false, undefined],
    ],
  );
});

test("the parts of a source are merged, and an asynchronous schema sees the whole", async (t) => {
  const names = ["Alder", "Birch", "Cedar", "Damson"];
  const source = names
    .map((name) => `${name} grows here. ${"Nothing else does. ".repeat(30)}`)
    .join("\n\n");
  const { client, requests } = await serve(t, (response, { sent }) =>
    answer({ trees: names.filter((name) => sent.includes(name)) })(response),
  );
  const seen = [];
  const Trees = z
    .object({ trees: z.array(z.string()) })
    .refine(async ({ trees }) => seen.push(trees));
  const { value, usage, evidence } = await client({ chunk: 700 }).extractDetailed(
    Trees,
    undefined,
    { source },
  );

  assert.deepEqual(value, { trees: names });
  assert.deepEqual(seen, [names]);
  assert.ok(requests.length > 2);
  assert.equal(usage.inputTokens, 10 * requests.length);
  assert.deepEqual(
    evidence.map(({ start, end }) => source.slice(start, end)),
    names,
  );
});

test("a fallback takes over from a model that is unknown", async (t) => {
  const { client, warnings } = await serve(
    t,
    failure(404, "The model `gpt` does not exist"),
    answer(ACME),
  );
  const { model } = await client({ fallback: "openai/other" }).extractDetailed(Invoice, "Bill");
  assert.equal(model, "openai/other");
  assert.match(warnings[0], /openai\/other/);
});

test("texts, files and messages make one conversation", async (t) => {
  const png = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");
  const file = scratch(t)("scan é.pdf");
  writeFileSync(file, "%PDF-1.4 made up");
  const { body } = await new Client("anthropic/claude", { env: {} }).dryRun(
    Invoice,
    [
      { role: "user", content: [{ image: { format: "png", source: { bytes: png } } }] },
      { role: "assistant", content: [{ text: "And?" }] },
      "Read these.",
      png,
      new Blob([png]),
      pathToFileURL(file),
    ],
    { system: "Be exact." },
  );

  assert.match(JSON.stringify(body.system), /Be exact/);
  assert.equal(body.messages[0].content[0].source.data, png.toString("base64"));
  assert.deepEqual(
    body.messages[2].content.map((part) => part.source?.media_type ?? part.text),
    ["Read these.", "image/png", "image/png", "application/pdf"],
  );
});

test("a call's headers, body and labels add to the client's", async (t) => {
  const { client, requests, lines } = await serve(t, answer(ACME));
  await client({
    headers: { "X-A": "1", "X-B": "1" },
    extraBody: { a: 1 },
    labels: { a: 1 },
  }).extract(Invoice, "Bill", {
    headers: { "x-b": "Zoë ✓" },
    extraBody: { b: 2 },
    labels: { b: 2 },
  });
  const [{ headers, body }] = requests;
  assert.deepEqual(
    [headers["x-a"], Buffer.from(headers["x-b"], "latin1").toString()],
    ["1", "Zoë ✓"],
  );
  assert.deepEqual([body.a, body.b, lines[0].a, lines[0].b], [1, 2, 1, 2]);
});

test("a mistake is a TypeError before anything is sent", async (t) => {
  const { client, requests } = await serve(t, answer(ACME));
  const refused = (message) => ({ name: "TypeError", message });

  assert.throws(() => client({}, "opneai/gpt"), refused(/openai/));
  assert.throws(() => client({}, "gguf/model.gguf"), refused(/llama-server/));
  assert.throws(() => client({ max_tokens: 5 }), refused(/no option is named max_tokens/));
  assert.throws(() => client({ temperature: Number.NaN }), refused(/temperature/));
  assert.throws(() => client({ headers: new Headers({ a: "b" }) }), refused(/plain object/));
  assert.throws(() => client({ mode: "best" }), refused(/auto, native/));
  await assert.rejects(client().extract(Invoice), refused(/a prompt is text/));
  await assert.rejects(client().extract(Invoice, new Uint8Array(9)), refused(/not a PNG/));
  await assert.rejects(
    client().extract(Invoice, "?", { source: "bill.pdf" }),
    refused(/name of a file/),
  );
  await assert.rejects(client().extract(Invoice, "?", { chunk: 900 }), refused(/source/));
  await assert.rejects(
    new Client("openai/gpt", { env: {} }).dryRun(Invoice, [null]),
    refused(/null/),
  );
  assert.equal(requests.length, 0);
});

test("a prompt that was cut inside a character is still sent", async (t) => {
  const { client, requests } = await serve(t, answer(ACME));
  await client().extract(Invoice, "Bill 😀".slice(0, -1));
  assert.match(requests[0].body.messages.at(-1).content, /^Bill /);
});

test("a client works after many newer ones have taken its place in the engine", async (t) => {
  const { client } = await serve(t, answer(ACME));
  const first = client();
  const underWay = first.extract(Invoice, "Bill", {
    fetch: (url, init) => {
      for (let count = 0; count < 300; count++) client();
      return fetch(url, init);
    },
  });
  assert.deepEqual([await underWay, await first.extract(Invoice, "Bill")], [ACME, ACME]);
});
