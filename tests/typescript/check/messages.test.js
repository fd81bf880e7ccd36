// What a user reads: messages, places and JSON.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type } from "arktype";
import { check, compile, lint, stringify } from "holdform";
import * as v from "valibot";
import * as z from "zod";
import * as mini from "zod/mini";
import { gives, refuses, standard } from "./expect.js";

const messages = (text, schema) => check(text, schema).findings.map(({ message }) => message);
const STOCK = "must have at least 3 characters; got 1";

test("a custom message on a limit reaches the feedback, in one finding that has the limit", () => {
  const words = "give the full name";
  for (const schema of [
    z.object({ a: z.string().min(3, words) }),
    z.object({
      a: z
        .string()
        .min(3, { error: () => words })
        .nullable(),
    }),
    mini.object({ a: mini.string().check(mini.minLength(3, words)) }),
    standard(v.object({ a: v.pipe(v.string(), v.minLength(3, words)) })),
    type({ a: type("string >= 3").configure({ message: words }) }),
  ]) {
    const { findings, feedback } = refuses(schema, '{"a": "x"}', "length_bound /a");
    assert.equal(findings[0].limit, 3);
    assert.ok(feedback.includes(`- /a: ${words} (${STOCK})\n`), feedback);
  }
});

test("a library's own message gives way", () => {
  for (const schema of [
    z.object({ a: z.string().min(3) }),
    z.object({ a: z.string().min(3, { error: () => undefined }) }),
    standard(v.object({ a: v.pipe(v.string(), v.minLength(3)) })),
    type({ a: "string >= 3" }),
  ]) {
    assert.deepEqual(messages('{"a": "x"}', schema), [STOCK]);
  }
});

test("each of several custom messages is kept, and none hinders recovery", () => {
  const schema = z.object({
    code: z.string().regex(/\d/, "needs a digit").regex(/x/i, "needs an x"),
    count: z.number("count the boxes"),
  });
  const { feedback } = check('{"code": "a"}', schema);
  for (const words of ["needs a digit", "needs an x", "count the boxes"]) {
    assert.equal(feedback.split(words).length, 2, feedback);
  }
  gives(schema, '{"code": "x1", "count": "2"}', { code: "x1", count: 2 }, "recovered");
  assert.match(messages('{"code": "x1", "count": 9007199254740993}', schema)[0], /too large/);
});

test("spans slice the text in a whole reply, and the JSON of a tool's input", () => {
  const schema = z.object({ note: z.string(), total: z.number() });
  const input = { note: "🧾 café", total: "many" };
  const content = JSON.stringify(input);
  const choices = [{ message: { role: "assistant", content }, finish_reason: "stop" }];
  for (const response of [{ object: "chat.completion", choices }, input]) {
    assert.equal(content.slice(...check(response, schema).findings[0].span), '"many"');
  }
});

test("a SchemaError has a line and a column only in a text that the user wrote", () => {
  const text = '{\n  "title": "🧾", "type": "text"}';
  for (const use of [
    (schema) => check("1", schema),
    lint,
    (schema) => compile(schema, "llamacpp"),
  ]) {
    assert.throws(() => use(text), { name: "SchemaError", path: "/type", line: 2, column: 25 });
    assert.throws(
      () => use(JSON.parse(text)),
      (error) => error.line === undefined && error.message === error.problem,
    );
  }
});

test("a SchemaError names no option of the command", () => {
  for (const schema of [{ $ref: "other.json" }, { $schema: "urn:mine", type: "string" }]) {
    assert.throws(
      () => check("1", schema),
      ({ message }) => message.includes("Nothing is downloaded") && !message.includes("--"),
    );
  }
});

test("stringify writes what check gives", () => {
  const text = '{"id":9007199254740993,"sizes":[1e400,0.5,"1"],"__proto__":null}';
  assert.equal(stringify(check(text, { type: "object" }).value), text);
  const value = { at: new Date(0), ids: new Set([1n]), by: new Map([["a", 2n]]) };
  assert.equal(stringify(value), '{"at":"1970-01-01T00:00:00.000Z","ids":[1],"by":{"a":2}}');
  assert.equal(stringify([1n], 2), "[\n  1\n]");
  assert.throws(() => stringify([Number.NaN]), TypeError);
});

test("a set or a map in a tool's input keeps its contents", () => {
  const input = { ids: new Set([1]), by: new Map([["a", 2]]) };
  assert.deepEqual(check(input, { type: "object" }).value, { ids: [1], by: { a: 2 } });
});
