// Each way in which a library would give a value that the model did not write.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type } from "arktype";
import { check, jsonSchema } from "holdform";
import * as v from "valibot";
import * as z from "zod";
import * as mini from "zod/mini";
import { gives, refuses, standard } from "./expect.js";

const zx = (field) => z.object({ x: field });
const vx = (field) => standard(v.object({ x: field }));
const x = (json) => `{"x": ${json}}`;

test("only a numeral becomes a number", () => {
  for (const schema of [
    zx(z.coerce.number()),
    mini.object({ x: mini.coerce.number() }),
    zx(z.unknown().transform(Number)),
    vx(v.pipe(v.unknown(), v.toNumber())),
    vx(v.pipe(v.unknown(), v.transform(Number))),
  ]) {
    gives(schema, x('" 12.5"'), { x: 12.5 });
    gives(schema, x('"08"'), { x: 8 });
    for (const json of [
      "null",
      '""',
      '" "',
      "true",
      "[]",
      "[7]",
      '"0x10"',
      '"Infinity"',
      '"1,5"',
    ]) {
      refuses(schema, x(json), "type_mismatch /x");
    }
    refuses(schema, x('"9007199254740993"'), "range_bound /x");
    refuses(schema, x('"1e-400"'), "range_bound /x");
    refuses(schema, "{}", "missing_field /x");
  }
  gives(zx(z.coerce.number().nullable()), x("null"), { x: null });
  gives(zx(z.coerce.number().default(3)), "{}", { x: 3 });
  gives(zx(z.union([z.coerce.number(), z.null()])), x("null"), { x: null });
  refuses(zx(z.coerce.number().optional()), x("null"), "type_mismatch /x");
  refuses(zx(z.string().pipe(z.coerce.number())), x('""'), "type_mismatch /x");
});

test('"false" is never true', () => {
  for (const schema of [zx(z.coerce.boolean()), vx(v.pipe(v.unknown(), v.toBoolean()))]) {
    gives(schema, x('"false"'), { x: false });
    gives(schema, x('"Yes"'), { x: true });
    for (const json of ["null", '""', '"maybe"', "2", "[]"]) {
      refuses(schema, x(json), "type_mismatch /x");
    }
    refuses(schema, "{}", "missing_field /x");
  }
  gives(zx(z.number().pipe(z.coerce.boolean())), x("1"), { x: true });
  gives(zx(z.stringbool()), x('"off"'), { x: false });
});

test("a string is made only of a scalar, as it was written", () => {
  for (const schema of [zx(z.coerce.string()), vx(v.pipe(v.unknown(), v.toString()))]) {
    gives(schema, x("1.10"), { x: "1.10" });
    gives(schema, x("12345678901234567890"), { x: "12345678901234567890" });
    for (const json of ["null", "{}", '["a"]']) refuses(schema, x(json), "type_mismatch /x");
    refuses(schema, "{}", "missing_field /x");
  }
});

test("a date is read only from an ISO string that names one moment", () => {
  for (const schema of [
    zx(z.date()),
    zx(z.coerce.date()),
    mini.object({ x: mini.date() }),
    vx(v.date()),
    vx(v.pipe(v.string(), v.toDate())),
    type({ x: "Date" }),
    type({ x: "string.date.parse" }),
  ]) {
    gives(schema, x('"2024-02-29"'), { x: new Date("2024-02-29T00:00:00Z") });
    gives(schema, x('"2024-03-15T09:30:00.120000+01:00"'), {
      x: new Date("2024-03-15T08:30:00.12Z"),
    });
    for (const text of [
      "1",
      "2023-02-29",
      "01/02/2024",
      "2024-03-15T09:30:00",
      "2024-03-15T09:30:00.1234Z",
    ]) {
      refuses(schema, x(`"${text}"`), "string_format /x");
    }
    for (const json of ["null", "20240315", "true"]) refuses(schema, x(json), "type_mismatch /x");
  }
  refuses(zx(z.date().min(new Date("2020-01-01"))), x('"2019-01-01"'), "range_bound /x");
  gives(zx(z.number().pipe(z.coerce.date())), x("5"), { x: new Date(5) });
  const local = { x: new Date(2024, 2, 15, 9, 30) };
  gives(
    zx(z.iso.datetime({ local: true }).pipe(z.coerce.date())),
    x('"2024-03-15T09:30:00"'),
    local,
  );
  gives(vx(v.pipe(v.string(), v.isoDateTime(), v.toDate())), x('"2024-03-15T09:30"'), local);
});

test("a catch or fallback hides no fault", () => {
  for (const schema of [
    zx(
      z
        .number()
        .refine((n) => n !== 13)
        .catch(0),
    ),
    mini.object({ x: mini.catch(mini.number().check(mini.refine((n) => n !== 13)), 0) }),
    vx(
      v.fallback(
        v.pipe(
          v.number(),
          v.check((n) => n !== 13),
        ),
        0,
      ),
    ),
    vx(
      v.pipe(
        v.fallback(v.number(), 0),
        v.check((n) => n !== 13),
      ),
    ),
  ]) {
    gives(schema, x("7"), { x: 7 });
    gives(schema, x('"7"'), { x: 7 }, "recovered");
    refuses(schema, x('"many"'), "type_mismatch /x");
    refuses(schema, x("13"), "rule_violation /x");
    refuses(schema, "{}", "missing_field /x");
    assert.deepEqual(jsonSchema(schema).properties.x, { type: "number" });
  }
  refuses(zx(z.number()).catch({ x: 0 }), '{"error": "no"}', "missing_field /x");
  refuses(
    standard(v.fallback(v.object({ x: v.number() }), { x: 0 })),
    '{"error": "no"}',
    "missing_field /x",
  );
  refuses(
    zx(
      z
        .number()
        .catch(0)
        .refine((n) => n > 0),
    ),
    x("-1"),
    "rule_violation /x",
  );
  gives(zx(z.number().optional().catch(undefined)), "{}", {});
});

test("defaults do not stand in for an error, a wrapper or a misspelt key", () => {
  for (const schema of [
    z.object({ firstName: z.string().default("?"), tags: z.array(z.string()).optional() }),
    standard(
      v.object({ firstName: v.optional(v.string(), "?"), tags: v.optional(v.array(v.string())) }),
    ),
    type({ firstName: "string = '?'", "tags?": "string[]", "+": "delete" }),
  ]) {
    gives(schema, "{}", { firstName: "?" });
    gives(schema, '{"firstName": "Ada", "note": 1}', { firstName: "Ada" });
    gives(schema, '{"person": {"firstName": "Ada"}}', { firstName: "Ada" }, "recovered");
    gives(schema, '[{"firstName": "Ada"}]', { firstName: "Ada" }, "recovered");
    refuses(schema, '{"error": "cannot read"}', "extra_field /error");
    refuses(schema, '{"ok": true, "data": {"firstName": "Ada"}}', "extra_wrapper");
    refuses(schema, "[1, 2]", "type_mismatch");
    refuses(schema, '{"firstName": null}', "type_mismatch /firstName");
    const { feedback } = refuses(
      schema,
      '{"first_name": "Ada", "tags": []}',
      "extra_field /first_name",
    );
    assert.match(feedback, /must be spelt "firstName"/);
    const { value } = check('{"firstName": "Ada", "tags": null}', schema, {
      accept: "null-as-absent",
    });
    assert.deepEqual(value, { firstName: "Ada" });
  }
  gives(z.looseObject({ a: z.string().optional() }), '{"b": 1}', { b: 1 });
  refuses(zx(z.object({ a: z.string().optional() })), x('{"b": 1}'), "extra_field /x/b");
});

test("an intersection knows the keys of both sides", () => {
  for (const schema of [
    z.object({ a: z.number().optional() }).and(z.object({ b: z.number().optional() })),
    standard(
      v.intersect([
        v.object({ a: v.optional(v.number()) }),
        v.object({ b: v.optional(v.number()) }),
      ]),
    ),
  ]) {
    gives(schema, '{"b": 1}', { b: 1 });
    refuses(schema, '{"c": 1}', "extra_field /c");
    refuses(schema, '{"A": 1, "b": 1}', "extra_field /A");
  }
});

test("a function of the user's converts, but may not slip into JavaScript's own mistakes", () => {
  const number = zx(z.preprocess((value) => Number(value), z.number()));
  gives(number, x('"12"'), { x: 12 });
  for (const json of ["null", '""', "true", "[]"]) refuses(number, x(json), "type_mismatch /x");
  refuses(number, x("9007199254740993"), "range_bound /x");
  gives(zx(z.preprocess((value) => !!value, z.boolean())), x('"false"'), { x: false }, "recovered");
  refuses(zx(z.preprocess((value) => value.trim(), z.string())), x("null"), "type_mismatch /x");
  assert.throws(
    () =>
      check(
        '"a"',
        z.preprocess((value) => value.trimm(), z.string()),
      ),
    /trimm/,
  );
  refuses(zx(z.preprocess((value) => `${value}`, z.string())), "{}", "missing_field /x");
  gives(zx(z.preprocess((value) => value ?? [], z.array(z.string()))), "{}", { x: [] });
  gives(zx(z.preprocess((value) => value.replace("$", ""), z.coerce.number())), x('"$5"'), {
    x: 5,
  });
  refuses(zx(z.preprocess((value) => value, z.coerce.number())), x("null"), "type_mismatch /x");

  gives(zx(z.string().transform((text) => text.length)), x('""'), { x: 0 });
  gives(
    zx(
      z
        .number()
        .nullable()
        .transform((n) => n ?? 0),
    ),
    x("null"),
    { x: 0 },
  );
  const toDate = (text) => new Date(text);
  for (const schema of [
    zx(z.string().transform(toDate)),
    vx(v.pipe(v.string(), v.transform(toDate))),
    type({ x: ["string", "=>", toDate] }),
  ]) {
    gives(schema, x('"March 15, 2024"'), { x: new Date(2024, 2, 15) });
    for (const json of ['"soon"', '"2024-02-30"', '"room 1"'])
      refuses(schema, x(json), "string_format /x");
  }
  refuses(type({ x: "string.numeric.parse" }), x('"9007199254740993"'), "range_bound /x");
});

test("a union takes the branch that loses nothing", () => {
  const zName = z.object({ name: z.string() });
  const zFull = zName.extend({ email: z.email() });
  const vName = v.object({ name: v.string() });
  const vFull = v.object({ name: v.string(), email: v.pipe(v.string(), v.email()) });
  const full = { name: "Ada", email: "ada@example.com" };
  for (const schema of [
    z.union([zName, zFull]),
    z.union([zFull, zName]),
    standard(v.union([vName, vFull])),
  ]) {
    gives(schema, JSON.stringify(full), full);
    gives(schema, '{"name": "Ada", "note": 1}', { name: "Ada" });
    refuses(schema, '{"name": "Ada", "email": "none"}', "string_format /email");
    refuses(schema, '{"name": "Ada", "email": 5}', "type_mismatch /email");
  }
  for (const schema of [
    z.union([z.array(zName), z.array(zFull)]),
    standard(v.union([v.array(vName), v.array(vFull)])),
  ]) {
    gives(schema, JSON.stringify([full]), [full]);
  }
  refuses(
    z.union([zName, z.object({ id: z.number() })]),
    '{"name": "Ada", "id": 1}',
    "union_mismatch",
  );
  const dated = z.object({ at: z.number() }).and(z.union([zName, zFull]));
  gives(dated, JSON.stringify({ at: 1, ...full }), { at: 1, ...full });
  const pet = z.union([
    z.object({ kind: z.literal("cat") }),
    z.object({ kind: z.literal("dog"), bark: z.boolean() }),
  ]);
  gives(pet, '{"kind": "cat", "bark": false}', { kind: "cat" });
  refuses(pet, '{"kind": "dog"}', "missing_field /bark");
  gives(z.union([zName, z.record(z.string(), z.string())]), '{"name": "Ada", "b": "c"}', {
    name: "Ada",
    b: "c",
  });
  gives(zx(z.union([z.coerce.number(), z.string()])), x('"007"'), { x: "007" });
  gives(zx(z.union([z.coerce.number(), z.string()])), x('"7"'), { x: 7 });
});

test("sets, maps, records and tuples keep all that was written", () => {
  for (const schema of [
    zx(z.set(z.number().min(0))),
    vx(v.set(v.pipe(v.number(), v.minValue(0)))),
  ]) {
    gives(schema, x("[1, 2, 1]"), { x: new Set([1, 2]) });
    refuses(schema, x("[1, 1, -2]"), "range_bound /x/2");
    refuses(schema, x("{}"), "type_mismatch /x");
  }
  for (const schema of [zx(z.map(z.number(), z.date())), vx(v.map(v.number(), v.date()))]) {
    gives(schema, x('{"1": "2024-03-15"}'), { x: new Map([[1, new Date("2024-03-15")]]) });
    refuses(schema, x('{"1": "2024-03-15", "01": "2024-03-16"}'), "other_constraint /x");
    refuses(schema, x('{"1": 5}'), "type_mismatch /x/1");
  }
  gives(type({ x: "Set", y: "Map" }), '{"x": [1], "y": {"a": 1}}', {
    x: new Set([1]),
    y: new Map([["a", 1]]),
  });
  for (const schema of [
    z.record(z.string().toLowerCase(), z.number()),
    standard(v.record(v.pipe(v.string(), v.toLowerCase()), v.number())),
  ]) {
    refuses(schema, '{"a": 1, "A": 2}', "other_constraint");
    refuses(schema, "[1, 2]", "type_mismatch");
  }
  refuses(
    z.record(z.number(), z.number()),
    '{"9007199254740993": 1}',
    "range_bound /9007199254740993",
  );
  refuses(standard(v.tuple([v.number(), v.number()])), "[1, 2, 3]", "item_count");
});

test("the names of Object.prototype are ordinary keys", () => {
  const text = '{"__proto__": 1, "constructor": 2, "prototype": 3}';
  for (const schema of [
    z.record(z.string(), z.number()),
    z.object({}).catchall(z.number()),
    standard(v.record(v.string(), v.number())),
    standard(v.objectWithRest({}, v.number())),
    { additionalProperties: { type: "number" } },
  ]) {
    gives(schema, text, JSON.parse(text));
    refuses(schema, '{"__proto__": {"polluted": true}, "a": 1}', "type_mismatch /__proto__");
  }
  gives(z.object({ constructor: z.string().optional() }), "{}", {});
  gives(standard(v.object({ toString: v.optional(v.string()) })), "{}", {});
  refuses(z.object({ constructor: z.coerce.string() }), "{}", "missing_field /constructor");
});

test("the library decides what a format is, but no day is invented", () => {
  gives(zx(z.url()), x('"https://例え.jp/日本"'), { x: "https://例え.jp/日本" });
  gives(zx(z.iso.time()), x('"09:30"'), { x: "09:30" });
  gives(zx(z.string().regex(/^[a-z]+$/i)), x('"ABC"'), { x: "ABC" });
  gives(zx(z.string().trim().max(2)), x('" ab "'), { x: "ab" });
  refuses(zx(z.iso.datetime()), x('"2024-03-15T09:30:00+01:00"'), "string_format /x");
  refuses(vx(v.pipe(v.string(), v.isoDate())), x('"2023-02-31"'), "string_format /x");
  for (const schema of [zx(z.iso.time()), vx(v.pipe(v.string(), v.isoDateTime()))]) {
    assert.equal(jsonSchema(schema).properties.x.format, undefined);
  }
  for (const schema of [zx(z.string().regex(/^a$/i)), vx(v.pipe(v.string(), v.regex(/^a$/i)))]) {
    assert.equal(jsonSchema(schema).properties.x.pattern, undefined);
    refuses(schema, x('"b"'), "regex_pattern /x");
  }
});

test("a library that holdform does not know is held to its JSON Schema", () => {
  const lenient = (convert) => ({
    "~standard": {
      version: 1,
      vendor: "lenient",
      validate: (input) =>
        input.x === 13
          ? { issues: [{ message: "unlucky", path: [{ key: "x" }] }] }
          : { value: { x: convert(input.x) } },
      jsonSchema: {
        input: () => ({ type: "object", properties: { x: { type: "number" } }, required: ["x"] }),
      },
    },
  });
  gives(lenient(Number), x('"5"'), { x: 5 });
  refuses(lenient(Number), x("null"), "type_mismatch /x");
  refuses(lenient(Number), x("13"), "rule_violation /x");
  refuses(
    lenient(() => 0),
    x('"many"'),
    "type_mismatch /x",
  );
  refuses(
    lenient(() => 0),
    "{}",
    "missing_field /x",
  );
});
