import assert from "node:assert/strict";
import { test } from "node:test";
import { type } from "arktype";
import { check, ExactNumber } from "holdform";
import * as v from "valibot";
import * as z from "zod";
import { gives, refuses, standard } from "./expect.js";

const BIG = '{"x": 9007199254740993}';

test("a bigint gets the exact value", () => {
  for (const schema of [
    z.object({ x: z.bigint() }),
    z.object({ x: z.coerce.bigint() }),
    z.object({ x: z.int64() }),
    standard(v.object({ x: v.bigint() })),
    type({ x: "bigint" }),
  ]) {
    gives(schema, BIG, { x: 9007199254740993n });
    gives(schema, `\`\`\`json\n${BIG}\n\`\`\``, { x: 9007199254740993n }, "recovered");
    gives(schema, '{"x": 5}', { x: 5n });
    gives(schema, '{"x": 1.5e18}', { x: 1500000000000000000n });
    assert.deepEqual(check('{"x": "9007199254740993"}', schema).value, { x: 9007199254740993n });
    for (const json of ["1.5", "1.00000000000000000001", "true", '""']) {
      refuses(schema, `{"x": ${json}}`, "type_mismatch /x");
    }
  }
  refuses(z.object({ x: z.int64() }), '{"x": 9223372036854775808}', "range_bound /x");
  gives(z.object({ x: z.literal(5n) }), '{"x": 5}', { x: 5n });
  gives(z.object({ x: z.union([z.number(), z.bigint()]) }), BIG, { x: 9007199254740993n });
});

test("a number is never a rounded integer, an infinity, or a zero that was not written", () => {
  for (const schema of [
    z.object({ x: z.number() }),
    z.object({ x: z.coerce.number() }),
    z.object({ x: z.number().nullable() }),
    standard(v.object({ x: v.number() })),
    type({ x: "number" }),
  ]) {
    for (const json of ["9007199254740993", "9007199254740993.0", "1e400", "-1e400", "1e-400"]) {
      refuses(schema, `{"x": ${json}}`, "range_bound /x");
    }
    gives(schema, '{"x": 6.022e23}', { x: 6.022e23 });
    gives(schema, '{"x": 0.1234567890123456789}', { x: 0.12345678901234568 });
    gives(schema, '{"x": 9007199254740991}', { x: Number.MAX_SAFE_INTEGER });
  }
  refuses(z.object({ x: z.int() }), BIG, "range_bound /x");
  refuses(z.object({ x: z.int() }), '{"x": 1.00000000000000000001}', "type_mismatch /x");
});

test("where the schema names no type of JavaScript, the value is exact", () => {
  gives(z.object({ x: z.unknown() }), BIG, { x: 9007199254740993n });
  gives({ type: "object" }, BIG, { x: 9007199254740993n });
  gives({ type: "object" }, '{"x": "9007199254740993"}', { x: "9007199254740993" });
  const [huge] = check("[1e400]", { type: "array" }).value;
  assert.deepEqual(huge, new ExactNumber("1e400"));
  assert.equal(`${huge}`, "1e400");
  assert.throws(() => huge * 2, RangeError);
});

test("bigints in a JSON Schema and in a tool's input keep their digits", () => {
  const schema = { properties: { x: { maximum: 9007199254740992n } } };
  assert.equal(check({ x: 9007199254740993n }, schema).findings[0].actual, 9007199254740993n);
  assert.equal(check({ x: Number.NaN }, z.object({ x: z.number().nullable() })).ok, false);
});

test("an integer that an SDK may have rounded is refused", () => {
  for (const schema of [
    z.object({ x: z.bigint() }),
    z.object({ x: z.number() }),
    { type: "object" },
  ]) {
    refuses(schema, JSON.parse(BIG), "range_bound /x");
  }
  const message = { role: "assistant", content: BIG };
  const reply = {
    object: "chat.completion",
    seed: 2 ** 60,
    choices: [{ message, finish_reason: "stop" }],
  };
  gives(z.object({ x: z.bigint() }), reply, { x: 9007199254740993n });
});
