// A user's own functions, which convert with JavaScript's built-ins.
import { test } from "node:test";
import { type } from "arktype";
import * as v from "valibot";
import * as z from "zod";
import { gives, refuses, standard } from "./expect.js";

const field = (schema) => z.object({ a: schema });
const sent = (value) => JSON.stringify({ a: value });
const converting = (convert) => [
  field(z.string().transform(convert)),
  field(z.string().nullable().transform(convert)),
  field(z.preprocess(convert, z.any())),
  field(z.codec(z.string(), z.any(), { decode: convert, encode: String })),
  standard(v.object({ a: v.pipe(v.string(), v.trim(), v.transform(convert)) })),
];

test("a function that only wraps a conversion makes up no number", () => {
  const wrappers = [
    (text) => Number(text),
    (text) => +text,
    (text) => Number.parseFloat(text),
    (text) => parseInt(text, 10),
    function read(text) {
      return Number(text);
    },
    (text) => {
      return Number(text);
    },
    parseInt,
  ];
  for (const schema of wrappers.flatMap(converting)) {
    gives(schema, sent("12"), { a: 12 });
    for (const text of ["", " ", "1,200", "12 or 13"])
      refuses(schema, sent(text), "type_mismatch /a");
  }
  for (const schema of converting((text) => parseInt(text, 10))) {
    refuses(schema, sent("12.7"), "type_mismatch /a");
  }
  for (const schema of converting((text) => BigInt(text))) {
    gives(schema, sent("9007199254740993"), { a: 9007199254740993n });
    refuses(schema, sent(""), "type_mismatch /a");
  }
  refuses(field(z.string().transform((text) => BigInt(text))), sent("n/a"), "type_mismatch /a");
});

test("a function that only wraps `new Date` guesses no order of day and month, and no zone", () => {
  for (const schema of converting((text) => new Date(text))) {
    gives(schema, sent("2024-03-04"), { a: new Date("2024-03-04") });
    for (const text of ["03/04/2024", "2024-03-04T10:00:00"]) {
      refuses(schema, sent(text), "string_format /a");
    }
  }
});

test("any other function runs as written", () => {
  const other = 7;
  gives(field(z.string().transform((text) => text.length)), sent(""), { a: 0 });
  gives(field(z.string().transform((_) => Number(other))), sent(""), { a: 7 });
  gives(field(z.string().transform((text) => Boolean(text))), sent("tea"), { a: true });
  gives(field(z.string().transform((text) => parseInt(text, 16))), sent("ff"), { a: 255 });
  const time = field(
    z
      .number()
      .optional()
      .transform((ms) => new Date(ms)),
  );
  gives(time, sent(5), { a: new Date(5) });
});

test("a pattern says which form a parser is to read", () => {
  for (const convert of [parseFloat, (text) => parseInt(text, 10)]) {
    gives(
      field(
        z
          .string()
          .regex(/^\d+px$/)
          .transform(convert),
      ),
      sent("12px"),
      { a: 12 },
    );
    const a = v.pipe(v.string(), v.regex(/^\d+px$/), v.transform(convert));
    gives(standard(v.object({ a })), sent("12px"), { a: 12 });
  }
});

test("a bigint or a date may become a number that holds it", () => {
  for (const schema of [z.bigint().transform(Number), z.bigint().pipe(z.coerce.number())]) {
    gives(field(schema), sent(5), { a: 5 });
    refuses(field(schema), '{"a": 9007199254740993}', "range_bound /a");
  }
  gives(field(z.date().transform(Number)), sent("1970-01-02"), { a: 86_400_000 });
});

test("JSON inside a string keeps its integers, or is refused", () => {
  const parse = (text) => JSON.parse(text);
  for (const schema of [...converting(parse), type({ a: "string.json.parse" })]) {
    refuses(schema, sent('{"ids": [9007199254740993]}'), "range_bound /a");
    gives(schema, sent('["9007199254740993", 5]'), { a: ["9007199254740993", 5] });
  }
});

test("a prefault is the user's own value", () => {
  const schema = field(z.coerce.date().prefault(0));
  gives(schema, "{}", { a: new Date(0) });
  refuses(schema, sent(0), "type_mismatch /a");
});

test("a transform of a whole object or list hides no NaN, invalid date or rounded integer", () => {
  const whole = (convert) =>
    field(z.string()).transform(({ a }) => ({ rows: [{ id: convert(a) }] }));
  gives(whole(Number), sent("12"), { rows: [{ id: 12 }] });
  gives(
    whole((text) => 2 ** text),
    sent("70"),
    { rows: [{ id: 2 ** 70 }] },
  );
  refuses(whole(Number), sent("twelve"), "rule_violation");
  refuses(whole(Number), sent("-9007199254740993"), "range_bound");
  refuses(
    whole((text) => new Date(text)),
    sent("soon"),
    "rule_violation",
  );
  const list = field(z.string().transform((text) => text.split(",").map(Number)));
  refuses(list, sent("1,x"), "rule_violation /a");
});
