import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { Readable } from "node:stream";
import { test } from "node:test";
import {
  ACME,
  answer,
  failure,
  gate,
  Invoice,
  program,
  raw,
  serve,
  silence,
  stream,
  thrownBy,
  untilClosed,
} from "./provider.js";

const reason = new Error("enough");
const once = { maxTransportRetries: 0 };

test("a rate limit is waited out, and no listener stays on the signal", async (t) => {
  const { client, requests } = await serve(
    t,
    failure(429, "Slow down", { "retry-after-ms": "20" }),
    answer(ACME),
  );
  const { signal } = new AbortController();
  assert.deepEqual(await client().extract(Invoice, "Bill", { signal }), ACME);
  assert.equal(requests.length, 2);
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("a signal that has aborted sends nothing", async (t) => {
  const { client, requests } = await serve(t, answer(ACME));
  assert.equal(
    await thrownBy(client().extract(Invoice, "Bill", { signal: AbortSignal.abort(reason) })),
    reason,
  );
  assert.equal(requests.length, 0);
});

test("the client's signal ends a call that has a signal of its own", async (t) => {
  const { signal } = new AbortController();
  for (const call of [
    (client) => client.extract(Invoice, "Bill", { signal }),
    (client) => client.extractMany(Invoice, ["Bill"], { signal }),
    (client) => client.stream(Invoice, "Bill", { signal }).next(),
  ]) {
    const controller = new AbortController();
    const { client } = await serve(t, () => controller.abort(reason));
    assert.equal(await thrownBy(call(client({ signal: controller.signal }))), reason);
  }
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("an onWarning that fails costs neither the value nor the warning", async (t) => {
  const printed = t.mock.method(console, "warn", () => {});
  for (const onWarning of [() => assert.fail("enough"), () => Promise.reject(reason)]) {
    const { client } = await serve(t, answer({ ...ACME, total: "?" }), answer(ACME));
    assert.deepEqual(await client({ onWarning }).extract(Invoice, "Bill"), ACME);
    await new Promise(setImmediate);
    assert.match(printed.mock.calls.at(-1).arguments[1], /retry changed.*onWarning threw.*enough/);
  }
  assert.equal(printed.mock.callCount(), 2);
});

test("advice names TypeScript's options", async (t) => {
  const { client } = await serve(
    t,
    failure(400, "This model's maximum context length is 8 tokens"),
  );
  await assert.rejects(client().extract(Invoice, "Bill"), /chunk in Python and TypeScript/);
  for (const model of ["bedrock/m", "vertex/m"]) {
    const env = { AWS_REGION: "us-east-1", GOOGLE_CLOUD_PROJECT: "project" };
    const keyless = client(
      { apiKey: undefined, baseUrl: undefined, env, fetch: assert.fail, ...once },
      model,
    );
    await assert.rejects(keyless.extract(Invoice, "Bill"), /in TypeScript give apiKey a function/);
  }
});

test("an abort closes the request, and the answer before it is in the journal", async (t) => {
  const controller = new AbortController();
  const { client, requests, lines } = await serve(t, answer("{}"), () => controller.abort(reason));

  assert.equal(
    await thrownBy(client().extract(Invoice, "Bill", { signal: controller.signal })),
    reason,
  );
  await requests[1].closed;
  assert.deepEqual(
    lines.map((line) => line.outcome),
    ["invalid"],
  );
});

test("an abort keeps a reply that is whole, though its connection is still open", async (t) => {
  const controller = new AbortController();
  const { client, lines } = await serve(t, silence);
  const reply = JSON.stringify({ choices: [{ message: { content: JSON.stringify(ACME) } }] });
  const body = new ReadableStream(
    { start: (sink) => sink.enqueue(Buffer.from(reply)), pull: () => controller.abort(reason) },
    { highWaterMark: 0 },
  );
  const options = { signal: controller.signal, fetch: async () => new Response(body) };

  assert.equal(await thrownBy(client().extract(Invoice, "Bill", options)), reason);
  assert.deepEqual(
    lines.map((line) => line.outcome),
    ["valid"],
  );
});

test("an abort keeps an answer that waits for its opinion or its refinement", async (t) => {
  const { client, lines } = await serve(
    t,
    (response, { body }) => body.model === "gpt" && answer(ACME)(response),
  );
  for (const [schema, secondOpinion] of [
    [Invoice, "openai/other"],
    [Invoice.refine(gate), []],
  ]) {
    const controller = new AbortController();
    const fetchThenAbort = async (url, init) => {
      const text = await (await fetch(url, init)).text();
      setTimeout(() => controller.abort(reason));
      return new Response(text);
    };
    const options = { secondOpinion, signal: controller.signal, fetch: fetchThenAbort };
    assert.equal(await thrownBy(client().extract(schema, "Bill", options)), reason);
    assert.deepEqual(
      lines.splice(0).map((line) => JSON.parse(line.response)),
      [ACME],
    );
  }
});

test("nothing keeps Node alive after a value, or after an abort in a long wait", async (t) => {
  const { url } = await serve(t, answer(ACME), failure(429, "Slow down", { "retry-after": "50" }));
  const { stdout, stderr } = await program(
    `import { Client } from "holdform";
     const client = new Client("openai/gpt", { apiKey: async () => "made-up-key" });
     await client.extract({ type: "object" }, "Bill", { mode: "prompt" });
     const controller = new AbortController();
     const onWarning = () => setTimeout(() => controller.abort());
     await client.extract({ type: "object" }, "Bill", { signal: controller.signal, onWarning })
       .catch((error) => console.log(error.name));
     setImmediate(() => console.log(process.getActiveResourcesInfo().includes("Timeout")));`,
    { OPENAI_BASE_URL: url },
  );
  assert.equal(stdout, "AbortError\nfalse\n", stderr);
});

for (const [name, reply, options, words] of [
  ["silence", silence, { idleTimeout: 20 }, /nothing arrived for 0.02 s/],
  ["a slow reply", stream("{", untilClosed), { timeout: 20, stream: true }, /took over 0.02 s/],
  ["a fetch that ignores its signal", silence, { timeout: 20, fetch: gate }, /timed out/],
  [
    "a large reply",
    answer("x".repeat(2000)),
    { maxReplyBytes: 999, maxTransportRetries: 5 },
    /limit of 999 bytes/,
  ],
  ["a dropped connection", (response) => response.destroy(), {}, /other side closed/],
]) {
  test(`${name} is a ProviderError`, async (t) => {
    const { client, requests } = await serve(t, reply);
    await assert.rejects(client(once).extract(Invoice, "Bill", options), {
      name: "ProviderError",
      kind: "unavailable",
      message: words,
    });
    assert.ok(requests.length <= 1);
  });
}

test("a redirect is never followed", async (t) => {
  const elsewhere = await serve(t, answer(ACME));
  const { client } = await serve(t, raw(307, "", { location: elsewhere.url }));
  await assert.rejects(client().extract(Invoice, "Bill"), {
    status: 307,
    message: /never followed/,
  });
  assert.equal(elsewhere.requests.length, 0);

  const careless = (url, init) => fetch(url, { ...init, redirect: "follow" });
  await assert.rejects(client({ fetch: careless }).extract(Invoice, "Bill"), /followed a redirect/);
});

test("a fetch may give its body as a stream of Node's", async (t) => {
  const { client } = await serve(t, answer(ACME));
  const nodeFetch = async (url, init) => {
    const { status, headers, body } = await fetch(url, init);
    return { status, headers, body: Readable.fromWeb(body) };
  };
  assert.deepEqual(await client({ fetch: nodeFetch }).extract(Invoice, "Bill"), ACME);
});
