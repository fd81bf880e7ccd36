import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { jsonSchema } from "holdform";
import * as z from "zod";
import * as mini from "zod/mini";
import { gives, refuses } from "./expect.js";

test("the JSON Schema is the one that Zod writes, where Zod can", () => {
  const Named = z.object({ city: z.string() }).meta({ id: "Address", title: "Address" });
  const Tree = z.object({
    get kids() {
      return z.array(Tree);
    },
  });
  const [a, b] = ["a", "b"].map((kind) => z.object({ kind: z.literal(kind) }));
  for (const schema of [
    z.string().min(1).max(9).describe("A name").optional(),
    z.string().length(3).startsWith("a").regex(/b/),
    z.object({
      a: z.email(),
      b: z.uuid(),
      c: z.url(),
      d: z.iso.datetime(),
      e: z.iso.date(),
      f: z.iso.time(),
      g: z.ipv4(),
    }),
    z.object({ a: z.int().positive(), b: z.number().gte(1).lt(5).multipleOf(0.5), c: z.int32() }),
    z.strictObject({
      a: z.boolean().default(true),
      b: z.string().nullish(),
      c: z.number().min(1).nullable(),
    }),
    z.looseObject({ a: z.enum(["x", "y"]), b: z.literal([1, 2]), c: z.unknown(), d: z.null() }),
    z.array(z.tuple([z.string(), z.number().optional()])).nonempty(),
    z.tuple([z.string()], z.number()),
    z.record(z.string(), z.number()),
    z.record(z.enum(["a", "b"]), z.number()),
    z.partialRecord(z.enum(["a", "b"]), z.number()),
    z.union([a, z.string()]),
    z.discriminatedUnion("kind", [a, b]),
    z.object({ a: z.string() }).and(z.object({ b: z.number() })),
    z.object({ home: Named, work: Named.optional() }),
    z.object({
      a: z
        .string()
        .transform((text) => text.length)
        .default(0),
      b: z.preprocess(String, z.string()),
    }),
    z.templateLiteral(["id-", z.int()]),
    z.array(z.string()).transform((list) => list),
    Tree,
    mini.object({
      a: mini.optional(
        mini.string().check(mini.minLength(1)).register(mini.globalRegistry, { description: "A" }),
      ),
    }),
  ]) {
    assert.deepEqual(jsonSchema(schema), { ...z.toJSONSchema(schema, { io: "input" }) });
  }
});

test("the user's schema is left as it was, and a default is made anew each time", () => {
  let count = 0;
  const schema = z.object({ n: z.coerce.number().catch(0), id: z.number().default(() => ++count) });
  jsonSchema(schema);
  count = 0;
  gives(schema, '{"n": 1}', { n: 1, id: 1 });
  gives(schema, '{"n": 1}', { n: 1, id: 2 });
  assert.deepEqual(schema.parse({ n: "x" }), { n: 0, id: 3 });
});

test("the guards hold when Zod compiles its schemas", () => {
  const program = `
    import "zod/compile";
    import * as z from "zod";
    import { check } from "holdform";
    const schema = z.object({ a: z.array(z.coerce.number()), b: z.number().catch(0) });
    const texts = ['{"a": ["1"], "b": 1}', '{"a": [null], "b": 1}', '{"a": [], "b": null}'];
    for (const each of [schema, z.compile(schema)]) console.log(texts.map((text) => check(text, each).ok).join());`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" };
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program], options);
  assert.equal(output, "true,false,false\n".repeat(2));
});

test("a recursive union judges each part once, and not once for each path to it", () => {
  let calls = 0;
  const leaf = z.number().refine((n) => ++calls && n >= 0, "is negative");
  const Term = z.lazy(() =>
    z.union([leaf, ...["+", "-", "*"].map((op) => z.object({ op: z.literal(op), of: Term }))]),
  );
  const nested = (n) => `${'{"op": "*", "of": '.repeat(12)}${n}${"}".repeat(12)}`;
  gives(Term, nested(1), JSON.parse(nested(1)));
  refuses(Term, nested(-1), `rule_violation ${"/of".repeat(12)}`);
  assert.ok(calls < 100, `${calls} calls`);
});
