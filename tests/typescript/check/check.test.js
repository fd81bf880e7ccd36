import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { type } from "arktype";
import { check, checkAsync, compile, jsonSchema, lint, SchemaError } from "holdform";
import * as v from "valibot";
import * as z from "zod";
import * as mini from "zod/mini";
import * as zod3 from "zod/v3";
import { faults, gives, refuses, standard } from "./expect.js";

const Invoice = z.object({ vendor: z.string(), total: z.number().min(0) });
const ACME = { vendor: "Acme", total: 12.5 };

test("a verdict is plain data", () => {
  const verdict = check("Here it is: {'vendor': 'Acme', 'total': 12.5,}", Invoice);
  assert.deepEqual([verdict.ok, verdict.outcome, verdict.value], [true, "recovered", ACME]);
  assert.match(inspect(verdict), /prose_wrap/);
  assert.deepEqual(JSON.parse(JSON.stringify(verdict)), verdict);
  assert.deepEqual(structuredClone(verdict), { ...verdict });
  assert.notDeepEqual(check("{}", Invoice), check("[]", Invoice));
  assert.deepEqual(check("[1,]", {}), check("[1,]", {}));
  assert.notDeepEqual(check("[1,]", {}), check("It is:\n[1]", {}));
  assert.equal(Object.freeze(check("[1,]", {})).primary, "parse_error");
  const valid = {
    ok: true,
    outcome: "valid",
    value: ACME,
    primary: null,
    cause: null,
    findings: [],
    evidence: [],
    feedback: null,
  };
  assert.deepEqual(check(JSON.stringify(ACME), Invoice), valid);
  const natives = check("[[1], 9007199254740993]", z.tuple([z.set(z.number()), z.bigint()]));
  assert.deepEqual(JSON.parse(JSON.stringify(natives)).value, [[1], "9007199254740993"]);
});

test("every library reports every fault, with the same category and path", () => {
  const known = (name) => name === "Acme";
  const schemas = [
    z.strictObject({
      name: z.string().refine(known, "is unknown"),
      code: z.string().regex(/^\d+$/),
      kind: z.enum(["a", "b"]),
      mail: z.email(),
      note: z.string().max(2),
      size: z.int(),
      step: z.number().multipleOf(5),
      "a/b": z.array(z.number().min(0)).max(1),
      due: z.string(),
    }),
    mini.strictObject({
      name: mini.string().check(mini.refine(known, "is unknown")),
      code: mini.string().check(mini.regex(/^\d+$/)),
      kind: mini.enum(["a", "b"]),
      mail: mini.email(),
      note: mini.string().check(mini.maxLength(2)),
      size: mini.int(),
      step: mini.number().check(mini.multipleOf(5)),
      "a/b": mini.array(mini.number().check(mini.gte(0))).check(mini.maxLength(1)),
      due: mini.string(),
    }),
    standard(
      v.strictObject({
        name: v.pipe(v.string(), v.check(known, "is unknown")),
        code: v.pipe(v.string(), v.regex(/^\d+$/)),
        kind: v.picklist(["a", "b"]),
        mail: v.pipe(v.string(), v.email()),
        note: v.pipe(v.string(), v.maxLength(2)),
        size: v.pipe(v.number(), v.integer()),
        step: v.pipe(v.number(), v.multipleOf(5)),
        "a/b": v.pipe(v.array(v.pipe(v.number(), v.minValue(0))), v.maxLength(1)),
        due: v.string(),
      }),
    ),
    type({
      "+": "reject",
      name: type("string").narrow(
        (name, context) => known(name) || context.reject({ message: "is unknown" }),
      ),
      code: /^\d+$/,
      kind: "'a' | 'b'",
      mail: "string.email",
      note: "string <= 2",
      size: "number.integer",
      step: "number % 5",
      "a/b": "(number >= 0)[] <= 1",
      due: "string",
    }),
  ];
  const text =
    '{"name": "Bolt", "code": "x", "kind": "c", "mail": "none", "note": "long", "size": 1.5, "step": 7, "a/b": [-1], "more": 1}';
  for (const schema of schemas) {
    const { feedback } = refuses(
      schema,
      text,
      "rule_violation /name",
      "regex_pattern /code",
      "enum_violation /kind",
      "string_format /mail",
      "length_bound /note",
      "type_mismatch /size",
      "other_constraint /step",
      "range_bound /a~1b/0",
      "missing_field /due",
      "extra_field /more",
    );
    assert.match(feedback, /\/name: is unknown/);
    assert.ok(faults(check('{"a/b": [1, 2]}', schema)).includes("item_count /a~1b"));
  }
});

test("a tagged union reports the branch that was meant, as its JSON Schema would", () => {
  const [zCat, zDog] = ["cat", "dog"].map((kind) =>
    z.object({ kind: z.literal(kind), [kind]: z.number() }),
  );
  const [vCat, vDog] = ["cat", "dog"].map((kind) =>
    v.object({ kind: v.literal(kind), [kind]: v.number() }),
  );
  for (const schema of [
    z.discriminatedUnion("kind", [zCat, zDog]),
    z.union([zCat, zDog]),
    standard(v.variant("kind", [vCat, vDog])),
    standard(v.union([vCat, vDog])),
    type({ kind: "'cat'", cat: "number" }).or({ kind: "'dog'", dog: "number" }),
  ]) {
    refuses(schema, '{"kind": "dog", "dog": []}', "type_mismatch /dog");
    gives(schema, '{"kind": "dog", "dog": "3"}', { kind: "dog", dog: 3 }, "recovered");
    const unknown = refuses(schema, '{"kind": "cow", "cow": 1}', "union_mismatch");
    assert.match(unknown.feedback, /cat.*dog/);
    assert.equal(check('{"dog": 1}', schema).ok, false);
  }
});

test("a refinement of the whole value names its own path", () => {
  const Range = z
    .object({ from: z.number(), to: z.number() })
    .refine(({ from, to }) => from < to, { path: ["to"], message: "must be later" });
  refuses(z.array(Range), '[{"from": 1, "to": 2}, {"from": 3, "to": 2}]', "rule_violation /1/to");
  const Rules = z.object({ n: z.number() }).meta({ "x-rules": [{ rule: "self.n > 1" }] });
  refuses(Rules, '{"n": 0}', "rule_violation");
});

test("a transform runs once on the value that is returned", async () => {
  let calls = 0;
  const double = (n) => {
    calls++;
    return n * 2;
  };
  for (const schema of [
    z.object({ n: z.number().transform(double) }),
    standard(v.object({ n: v.pipe(v.number(), v.transform(double)) })),
    type({ n: ["number", "=>", double] }),
  ]) {
    for (const text of [
      '{"n": 2}',
      'It is:\n{"n": 2,}',
      '{"result": {"n": "2"}}',
      '{"n": 2}\n{"n": 2}',
    ]) {
      for (const judge of [check, checkAsync]) {
        calls = 0;
        const { value } = { ...(await judge(text, schema)) };
        assert.deepEqual([value, calls], [{ n: 4 }, 1], text);
      }
    }
  }
});

test("checkAsync waits for refinements, and check says that it cannot", async () => {
  const asked = [];
  const isFree = async (name) => asked.push(name) && name !== "taken";
  for (const schema of [
    z.object({ name: z.string().refine(isFree, "is taken"), age: z.number() }),
    standard(
      v.objectAsync({
        name: v.pipeAsync(v.string(), v.checkAsync(isFree, "is taken")),
        age: v.number(),
      }),
    ),
  ]) {
    asked.length = 0;
    assert.deepEqual((await checkAsync('{"result": {"name": "Ada", "age": 3}}', schema)).value, {
      name: "Ada",
      age: 3,
    });
    assert.deepEqual(asked, ["Ada"]);
    const verdict = await checkAsync('{"name": "taken"}', schema);
    assert.deepEqual(faults(verdict), ["missing_field /age", "rule_violation /name"]);
    assert.throws(() => check('{"name": "Ada", "age": 3}', schema), /use checkAsync/);
    const many = Array.from({ length: 300 }, (_, age) => `{"name": "Ada", "age": ${age}}`).join(
      "\n",
    );
    assert.equal((await checkAsync(many, schema)).cause, "multiple_values");
  }
});

test("a refinement may throw, or check something else", async () => {
  const error = new RangeError("mine");
  let calls = 0;
  const throwing = z.string().refine(() => {
    calls++;
    throw error;
  });
  assert.throws(
    () => check('"a"', throwing),
    (thrown) => thrown === error,
  );
  await assert.rejects(checkAsync('"a"', throwing), (thrown) => thrown === error);
  assert.equal(calls, 2);
  const Outer = z.object({ inner: z.string().refine((text) => check(text, Invoice).ok) });
  const inner = JSON.stringify(ACME);
  gives(Outer, JSON.stringify({ inner }), { inner });
  refuses(Outer, '{"inner": "{}"}', "rule_violation /inner");
});

test("a recursive schema is guarded at every depth, and depth gives a verdict", () => {
  const ZodTree = z.object({
    n: z.coerce.number(),
    get kids() {
      return z.array(ZodTree);
    },
  });
  const LazyTree = z.lazy(() => z.object({ n: z.coerce.number(), kids: z.array(LazyTree) }));
  const ValibotTree = v.object({
    n: v.pipe(v.unknown(), v.toNumber()),
    kids: v.array(v.lazy(() => ValibotTree)),
  });
  for (const schema of [ZodTree, LazyTree, standard(ValibotTree)]) {
    const nested = (depth, n) =>
      `${'{"n": 1, "kids": ['.repeat(depth)}{"n": ${n}, "kids": []}${"]}".repeat(depth)}`;
    refuses(schema, nested(2, null), "type_mismatch /kids/0/kids/0/n");
    assert.equal(check(nested(100, 1), schema).outcome, "valid");
    assert.equal(check(nested(100_000, 1), schema).cause, "limit_exceeded");
    assert.equal(
      check(`[${"null,".repeat(200_000)}1]`, z.object({ a: z.array(z.number()) })).ok,
      false,
    );
  }
  gives(z.json(), '{"a": [1, {"b": null}]}', { a: [1, { b: null }] });
  let deep = [];
  for (let depth = 0; depth < 100_000; depth++) deep = [deep];
  assert.equal(check(deep, {}).cause, "limit_exceeded");
});

test("offsets slice JavaScript's strings", () => {
  const response = '😀 é Here:\n{"vendor": "😀😀é", "total": -1}';
  const Lettered = Invoice.extend({ vendor: z.string().regex(/^[😀a-z]+$/u) });
  const [, pattern, range] = check(response, Lettered).findings;
  assert.equal(response.slice(...range.span), "-1");
  assert.equal(pattern.actual[pattern.position], "é");

  const source = "😀\ud800 𝒜 Acme bills 12.50";
  const { evidence } = check(JSON.stringify(ACME), Invoice, { source });
  assert.deepEqual(
    evidence.map(({ start, end, text }) => [source.slice(start, end), text]),
    [
      ["Acme", "Acme"],
      ["12.50", "12.50"],
    ],
  );
});

test("a source and second opinions raise doubts", (context) => {
  const text = JSON.stringify(ACME);
  assert.deepEqual(faults(check(text, Invoice, { source: "Bolt bills 12.50" })), [
    "ungrounded /vendor",
  ]);
  const warned = check(text, Invoice, { source: "Bolt bills 12.50", doubts: "warn" });
  assert.deepEqual([warned.value, warned.findings[0].warning], [ACME, true]);
  assert.equal(
    check('{"vendor": "Acme", "total": null}', Invoice, { source: "Acme" }).outcome,
    "not_found",
  );
  const free = { "x-grounded": false };
  for (const schema of [
    z.object({ gist: z.string().meta(free) }),
    standard(v.object({ gist: v.pipe(v.string(), v.metadata(free)) })),
  ]) {
    assert.equal(check('{"gist": "a bill"}', schema, { source: "Acme" }).outcome, "valid");
  }

  const other = '{"vendor": "Acme", "total": 125}';
  assert.deepEqual(faults(check(text, Invoice, { secondOpinion: other })), ["disputed /total"]);
  assert.deepEqual(check(text, Invoice, { secondOpinion: [ACME, other] }).value, ACME);
  const warn = context.mock.method(console, "warn", () => {});
  assert.equal(check(text, Invoice, { secondOpinion: "Sorry." }).ok, true);
  assert.match(warn.mock.calls[0].arguments[0], /second opinion 1 has no value/);
});

test("a provider's whole reply is read, with its finish reason", () => {
  const content = JSON.stringify(ACME);
  const chat = (message, finish_reason) => ({
    object: "chat.completion",
    choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }],
  });
  assert.deepEqual(check(chat({ content }, "stop"), Invoice).value, ACME);
  assert.equal(
    check(chat({ content: content.slice(0, -3) }, "length"), Invoice).outcome,
    "truncated",
  );
  assert.equal(check(chat({ content: null, refusal: "No." }, "stop"), Invoice).outcome, "refused");
  const message = {
    type: "message",
    role: "assistant",
    content: [{ type: "tool_use", id: "1", name: "Invoice", input: ACME }],
    stop_reason: "tool_use",
  };
  assert.deepEqual(check(message, Invoice).value, ACME);
  assert.deepEqual(check(ACME, Invoice).value, ACME);
  assert.deepEqual(check(Buffer.from(content), Invoice).value, ACME);
  assert.equal(check("12", z.number(), { finishReason: "max_tokens" }).outcome, "truncated");
});

test("a JSON Schema that was changed gives no stale verdict", () => {
  const schema = { type: "object", properties: { n: { enum: [1, 2] } } };
  const isOk = () => check('{"n": 2}', schema).ok;
  const changes = [
    () => schema.properties.n.enum.pop(),
    () => schema.properties.n.enum.push(2),
    () => Object.assign(schema, { required: ["m"] }),
    () => delete schema.required,
    () => Object.assign(schema.properties.n, { enum: [[2]] }),
  ];
  assert.equal(isOk(), true);
  assert.deepEqual(
    changes.map((change) => change() && isOk()),
    [false, true, false, true, false],
  );
  const mail = { format: "email" };
  assert.deepEqual(
    [check('"a"', mail).ok, check('"a"', mail, { formats: false }).ok],
    [false, true],
  );
  const converted = z.toJSONSchema(Invoice);
  converted.properties.total.minimum = 100;
  assert.equal(check(ACME, converted).cause, "range_bound");
});

test("lint and compile take any schema, and check undoes compile", () => {
  const Note = z.object({ text: z.string(), tag: z.string().optional() });
  assert.equal(lint(Note, "openai-strict").accepted, false);
  assert.equal(lint(Note).dialects["openai-strict"].accepted, false);
  assert.equal(lint(compile(Note, "openai-strict"), "openai-strict").accepted, true);
  const restored = check('{"text": "a", "tag": null}', Note, { dialect: "openai-strict" });
  assert.deepEqual([restored.outcome, restored.value], ["valid", { text: "a" }]);
  assert.equal(lint({ type: "objct" }, "llamacpp").problems[0].level, "rejected");
});

test("a mistake in the call is named", () => {
  const isSchemaError = (pattern) => (error) =>
    error instanceof SchemaError && pattern.test(error.message);
  for (const [schema, pattern] of [
    [zod3.object({}), /Zod 3/],
    [v.object({}), /toStandardJsonSchema/],
    [z.object({ f: z.symbol() }), /symbol/],
    [{ vendor: z.string() }, /library's schema at "\/vendor"/],
    [{ type: "objct" }, /objct/],
    [{ pattern: /a/ }, /RegExp/],
    [undefined, /not undefined/],
    [z.string().meta({ "x-rules": [{ rule: "(" }] }), /./],
  ]) {
    assert.throws(() => check("{}", schema), isSchemaError(pattern), String(pattern));
  }
  for (const [call, pattern] of [
    [() => check(Invoice, "{}"), /comes first/],
    [() => check(Promise.resolve("{}"), Invoice), /await/],
    [() => check(new Response("{}"), Invoice), /not a Response/],
    [() => check(null, Invoice), /not null/],
    [() => check("{}", Invoice, { finish_reason: "length" }), /no option finish_reason/],
    [() => check("{}", Invoice, { accept: ["anything"] }), /enum-case/],
    [() => compile(Invoice, "openai"), /openai-strict/],
  ]) {
    assert.throws(call, { name: "TypeError", message: pattern });
  }
  assert.deepEqual(jsonSchema('{"type": "string"}'), { type: "string" });
});
