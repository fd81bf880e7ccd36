// Random schemas and values, from fixed seeds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, ExactNumber, jsonSchema } from "holdform";
import * as v from "valibot";
import * as z from "zod";
import { prepare } from "../../../typescript/dist/schema/prepare.js";
import { standard } from "./expect.js";

function randomFrom(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (list) => list[below(list.length)];
  return { below, pick, some: (most, make) => Array.from({ length: below(most + 1) }, make) };
}

const JUNK = [null, "", "false", "7", "x", true, 0, -1, 2.5, [], [1], {}, { error: "no" }];

/** One schema in both libraries, and a maker of its values. `lenient` adds catches and defaults. */
function randomSchema(random, depth, lenient) {
  const { below, pick, some } = random;
  const inner = () => randomSchema(random, depth - 1, lenient);
  const kinds = [
    () => [z.string().min(1), v.pipe(v.string(), v.minLength(1)), () => pick(["a", "é😀", "null"])],
    () => [z.number().min(0), v.pipe(v.number(), v.minValue(0)), () => below(100) / 4],
    () => [z.boolean(), v.boolean(), () => below(2) === 0],
    () => [z.enum(["a", "b"]), v.picklist(["a", "b"]), () => pick(["a", "b"])],
  ];
  const containers = [
    ([zod, valibot, make] = inner()) => [z.array(zod), v.array(valibot), () => some(3, make)],
    ([zod, valibot, make] = inner()) => [
      zod.nullable(),
      v.nullable(valibot),
      () => (below(3) ? make() : null),
    ],
    (a = inner(), b = inner()) => [
      z.union([a[0], b[0]]),
      v.union([a[1], b[1]]),
      () => pick([a, b])[2](),
    ],
    ...Array(2).fill((a = inner(), b = inner(), [first, second] = pick(["pq", "qr", "pr"])) => [
      z.object({ [first]: a[0], [second]: b[0].optional() }),
      v.object({ [first]: a[1], [second]: v.optional(b[1]) }),
      () => ({ [first]: a[2](), ...(below(2) && { [second]: b[2]() }) }),
    ]),
  ];
  const [zod, valibot, make] = pick(depth > 0 && below(5) > 0 ? containers : kinds)();
  if (!lenient || below(3) > 0) return [zod, valibot, make];
  return [zod.catch("MADE UP"), v.fallback(valibot, "MADE UP"), make];
}

function spoilt(random, value) {
  if (typeof value !== "object" || value === null || random.below(4) === 0)
    return random.pick(JUNK);
  const copy = structuredClone(value);
  const key = random.pick(Object.keys(copy));
  if (key !== undefined) copy[key] = spoilt(random, copy[key]);
  return copy;
}

function* cases(seed, lenient) {
  const random = randomFrom(seed);
  for (let round = 0; round < 120; round++) {
    const [zod, valibot, make] = randomSchema(random, 3, lenient);
    for (const schema of [zod, standard(valibot)]) {
      for (let each = 0; each < 4; each++) {
        const value = make();
        yield { schema, value, bad: JSON.stringify(spoilt(random, value)) };
      }
    }
  }
}

test("a right value comes back whole, however it is wrapped", () => {
  for (const { schema, value } of cases(1, true)) {
    const json = JSON.stringify(value);
    const about = `${json} under ${JSON.stringify(jsonSchema(schema))}`;
    assert.deepEqual(check(json, schema).value, value, about);
    assert.deepEqual(check(`Here it is:\n\`\`\`json\n${json}\n\`\`\``, schema).value, value, about);
  }
});

test("no value passes that the JSON Schema or the envelope would refuse", () => {
  let refused = 0;
  for (const { schema, bad } of cases(2, true)) {
    const verdict = check(bad, schema);
    const about = `${bad} under ${JSON.stringify(jsonSchema(schema))}`;
    if (verdict.ok) {
      assert.doesNotMatch(JSON.stringify(verdict.value), /MADE UP/, about);
      assert.equal(check(bad, jsonSchema(schema)).ok, true, about);
      assert.equal(check(bad, prepare(schema).envelope).ok, true, about);
    } else {
      refused++;
      assert.ok(verdict.feedback.length > 0, about);
    }
  }
  assert.ok(refused > 300);
});

test("a whole number keeps every digit", () => {
  const random = randomFrom(3);
  for (let round = 0; round < 2000; round++) {
    const digits = `${random.pick(["", "-"])}${1 + random.below(9)}${random.some(30, () => random.pick("0012359")).join("")}`;
    const text = `{"a\\"1": "\\\\", "n": [${digits}${random.pick(["", ".0", ".000"])}]}`;
    const [exact] = check(text, true).value.n;
    assert.ok(!(exact instanceof ExactNumber));
    assert.equal(BigInt(exact), BigInt(digits));
    const { ok, value } = check(text, Numbers);
    assert.equal(ok, typeof exact === "number", digits);
    if (ok) assert.equal(BigInt(value.n[0]), BigInt(digits));
    if (Number.isSafeInteger(Number(digits))) assert.ok(ok, digits);
  }
});

const Numbers = z.object({ n: z.array(z.number()) });

test("spans and evidence slice any text", () => {
  const random = randomFrom(4);
  const noise = () => random.some(8, () => random.pick(["a", "é", "漢", "😀", " "])).join("");
  const schema = z.object({
    text: z.string().meta({ "x-grounded": false }),
    n: z.number().max(9),
    word: z.string(),
  });
  for (let round = 0; round < 300; round++) {
    const response = `{"text": "${noise()}", "word": "Acme", "n": 41}`;
    const source = `${noise()}${random.pick(["", "\ud800"])} Acme ${noise()} 41 ${noise()}`;
    assert.equal(response.slice(...check(response, schema).findings[0].span), "41");
    const { evidence } = check(response.replace("41", "4"), schema, { source });
    assert.equal(source.slice(evidence[0].start, evidence[0].end), "Acme");
  }
});
