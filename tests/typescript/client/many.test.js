import assert from "node:assert/strict";
import { test } from "node:test";
import { InputError } from "holdform";
import { ACME, answer, failure, gate, Invoice, serve, thrownBy } from "./provider.js";

const promptOf = ({ body }) => body.messages.find(({ role }) => role === "user").content;
const echo = (response, request) => answer({ vendor: promptOf(request), total: 1 })(response);

test("results keep their order, and a failure loses no other", async (t) => {
  const last = gate();
  const { client, lines } = await serve(t, async (response, request) => {
    if (promptOf(request) === "a") await last;
    (promptOf(request) === "bad" ? answer("{}") : echo)(response, request);
  });
  const told = [];
  const results = await client().extractMany(Invoice, new Set(["a", "bad", null, "d"]), {
    onResult: (_, index) => told.push(index) === 3 && last.open(),
  });

  assert.deepEqual(
    results.map((each) => (each.ok ? each.value.vendor : each.error.name)),
    ["a", "Invalid", "TypeError", "d"],
  );
  assert.equal(told.at(-1), 0);
  assert.deepEqual(lines.map((line) => line.id).sort(), [0, 1, 1, 1, 3]);
});

test("no more prompts are read, and no more requests sent, than may run at a time", async (t) => {
  const held = [];
  let [read, ended, most] = [0, 0, 0];
  const { client, requests } = await serve(t, (response) => {
    most = Math.max(most, held.push(response));
    if (held.length === 3) setTimeout(() => held.splice(0).forEach(answer(ACME)), 5);
  });
  async function* prompts() {
    for (; read < 6; read++) {
      assert.ok(read - ended < 3);
      yield "Bill";
    }
  }
  const options = { concurrency: 3, secondOpinion: "openai/other", onResult: () => ended++ };
  const results = await client().extractMany(Invoice, prompts(), options);
  assert.deepEqual([results.filter((each) => each.ok).length, requests.length, most], [6, 12, 3]);
});

test("each prompt may have its own source", async (t) => {
  const { client } = await serve(t, answer(ACME));
  const items = [
    { source: "Acme: 12.50" },
    { prompt: "Read", source: "Bolt: 3" },
    { prompt: "Read", source: undefined },
  ];
  const results = await client({ maxAttempts: 1 }).extractMany(Invoice, items);
  assert.deepEqual(
    results.map((each) => each.error?.name),
    [undefined, "Invalid", "TypeError"],
  );
});

test("after a bad key, the other prompts get its error without a request", async (t) => {
  const { client, requests } = await serve(t, failure(401, "Incorrect API key"));
  const results = await client({ concurrency: 2 }).extractMany(Invoice, Array(20).fill("Bill"));
  assert.deepEqual(
    results.map((each) => each.error.kind),
    Array(20).fill("bad_key"),
  );
  assert.equal(requests.length, 2);
});

test("an input that throws gives back what was paid for", async (t) => {
  const { client } = await serve(t, echo);
  const cause = new Error("disk");
  function* prompts() {
    yield* ["a", "b"];
    throw cause;
  }
  const error = await thrownBy(client().extractMany(Invoice, prompts()));
  assert.ok(error instanceof InputError);
  assert.equal(error.cause, cause);
  assert.deepEqual(
    error.results.map((each) => each.value.vendor),
    ["a", "b"],
  );
});

for (const how of ["an abort", "a hook that throws"]) {
  test(`${how} closes the requests and the input`, async (t) => {
    const controller = new AbortController();
    const reason = new Error("enough");
    const { client, requests } = await serve(t, () => {}, answer(ACME));
    const closed = gate();
    function* prompts() {
      try {
        for (;;) yield "Bill";
      } finally {
        closed.open();
      }
    }
    const onResult = () => (how === "an abort" ? controller.abort(reason) : Promise.reject(reason));
    const options = { concurrency: 2, signal: controller.signal, onResult };

    assert.equal(await thrownBy(client().extractMany(Invoice, prompts(), options)), reason);
    await Promise.all([closed, requests[0].closed]);
    assert.equal(requests.length, 2);
  });
}

test("one text, or one conversation, is not taken for many prompts", async (t) => {
  const { client, requests } = await serve(t, echo);
  await assert.rejects(client().extractMany(Invoice, "Bill"), /many prompts/);
  const [{ error }] = await client().extractMany(Invoice, [{ role: "user", content: "Bill" }]);
  assert.match(error.message, /an array of their own/);
  assert.equal(requests.length, 0);
});
