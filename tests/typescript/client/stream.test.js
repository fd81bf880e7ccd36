import assert from "node:assert/strict";
import { test } from "node:test";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { Retracted } from "holdform";
import * as v from "valibot";
import { z } from "zod";
import { ACME, all, gate, Invoice, serve, stream, thrownBy, untilClosed } from "./provider.js";

const inProse = { mode: "prompt" };

test("partial values come while the model writes, and then the value", async (t) => {
  const seen = gate();
  const { client } = await serve(
    t,
    stream('{"vendor": "Ac', () => seen, 'me", "total": 12.5}'),
  );
  const updates = [];
  for await (const update of client().stream(Invoice, "Bill")) seen.open(updates.push(update));

  assert.deepEqual(updates[0], { done: false, partial: { vendor: "Ac" }, attempt: 1 });
  assert.deepEqual(
    updates.filter(({ done }) => done).map(({ value }) => value),
    [ACME],
  );
  assert.ok(updates.at(-1).done);
});

test("an answer that cannot become valid is closed early, and asked for again", async (t) => {
  const { client, lines } = await serve(
    t,
    stream('{"total": 500, "vendor": "', untilClosed),
    stream(JSON.stringify(ACME)),
  );
  const updates = await all(client().stream(Invoice, "Bill"));
  assert.deepEqual(updates.at(-1).value, ACME);
  assert.deepEqual(
    lines.map((line) => line.outcome),
    ["invalid", "valid"],
  );
});

test("leaving the loop closes the connection", async (t) => {
  const { client, requests } = await serve(t, stream('{"vendor": "Ac', untilClosed));
  for await (const _ of client().stream(Invoice, "Bill")) break;
  await requests[0].closed;
});

test("an abort ends a stream with its reason", async (t) => {
  const { client } = await serve(t, stream('{"vendor": "Ac', untilClosed));
  const controller = new AbortController();
  const updates = client().stream(Invoice, "Bill", { signal: controller.signal });
  await updates.next();
  const next = thrownBy(updates.next());
  controller.abort("enough");
  assert.equal(await next, "enough");
});

const Tree = z.object({ name: z.string() });
const Node = z.object({
  name: z.string(),
  get parts() {
    return z.array(Node).optional();
  },
});
for (const [name, schema] of Object.entries({
  "an item": Tree,
  "a list with a least length": z.array(Tree).min(2),
  "an asynchronous item": Tree.refine(() => new Promise((resolve) => setTimeout(resolve, 1, true))),
  "an item that holds itself": Node,
  "an item of Valibot's": toStandardJsonSchema(v.object({ name: v.string() })),
  "a JSON Schema": z.toJSONSchema(z.array(Tree)),
})) {
  test(`under ${name}, each item comes as it closes`, async (t) => {
    const seen = gate();
    const { client } = await serve(
      t,
      stream('[{"name": "Ash"}, {"na', () => seen, 'me": "Elm"}]'),
    );
    const items = [];
    for await (const item of client(inProse).streamItems(schema, "Trees"))
      seen.open(items.push(item));
    assert.deepEqual(items, [{ name: "Ash" }, { name: "Elm" }]);
  });
}

test("items wait for a schema that reorders the list", async (t) => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
  const { client } = await serve(t, stream('["b", "a", ', pause, '"c"]'));
  const list = z.array(z.string());
  for (const sorted of [list.transform((all) => all.sort()), list.overwrite((all) => all.sort())]) {
    assert.deepEqual(await all(client(inProse).streamItems(sorted, "Letters")), ["a", "b", "c"]);
  }
});

for (const [retry, isKept] of [
  ['["a", "b"]', true],
  ['["x", "b"]', false],
]) {
  test(`a retry that ${isKept ? "keeps an item does not repeat it" : "changes an item throws"}`, async (t) => {
    const seen = gate();
    const { client, lines } = await serve(
      t,
      stream('["a", "b', () => seen, 'ad"]'),
      stream(retry),
    );
    const letter = z
      .string()
      .refine((text) => text.length === 1)
      .transform((text) => text.toUpperCase());
    const items = [];
    const reading = (async () => {
      for await (const item of client(inProse).streamItems(letter, "Letters"))
        seen.open(items.push(item));
    })();

    if (isKept) {
      await reading;
    } else {
      const error = await thrownBy(reading);
      assert.ok(error instanceof Retracted);
      assert.deepEqual([error.index, error.value], [0, ["X", "B"]]);
    }
    assert.deepEqual(items, isKept ? ["A", "B"] : ["A"]);
    assert.match(lines[0].feedback, /\/1/);
  });
}

test("a stream that goes round in a loop is closed, also under an asynchronous schema", async (t) => {
  const looping = `{"vendor": "Bolt", "total": 1}\n${"I hope that this helps. ".repeat(400)}`;
  const { client, lines } = await serve(
    t,
    stream(looping, untilClosed),
    stream(JSON.stringify(ACME)),
  );
  const seen = [];
  const Known = Invoice.refine(async ({ vendor }) => seen.push(vendor) && vendor === "Acme");

  assert.deepEqual(await client({ stream: true }).extract(Known, "Bill"), ACME);
  assert.deepEqual([seen, lines.length], [["Bolt", "Acme"], 2]);
});
