import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Client } from "holdform";
import { ACME, answer, failure, gate, Invoice, KEY, serve, thrownBy } from "./provider.js";

const everything = (...things) => inspect(things, { depth: null, showHidden: true, getters: true });

test("a key shows in no client, error, warning, dry run or journal", async (t) => {
  const { client, lines, warnings } = await serve(
    t,
    failure(401, `Incorrect API key: ${KEY}`),
    answer({ ...ACME, vendor: KEY }),
  );
  const leaky = async (_, init) => {
    throw new Error(`cannot send ${JSON.stringify(init.headers)}`, { cause: init });
  };
  const errors = [];
  for (const options of [{}, {}, { fetch: leaky, maxTransportRetries: 0 }]) {
    errors.push(await thrownBy(client().extract(Invoice, "Bill", options)));
  }
  const request = await client().dryRun(Invoice, "Bill");

  assert.deepEqual(
    errors.map((error) => error.name),
    ["ProviderError", "Refused", "ProviderError"],
  );
  assert.equal(lines.length, 1);
  assert.equal(request.headers.Authorization, "[redacted]");
  assert.ok(
    !everything(errors, lines, warnings, request, client(), JSON.stringify(client())).includes(KEY),
  );
});

test("keys and addresses come from env, and a missing key is named", async (t) => {
  const { url, requests } = await serve(t, answer(ACME));
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: KEY, BUCKET: { get() {} } };
  await new Client("openai/gpt", { env }).extract(Invoice, "Bill");
  assert.equal(requests[0].headers.authorization, `Bearer ${KEY}`);

  const keyless = new Client("openai/gpt", { env: {}, fetch: assert.fail });
  await assert.rejects(keyless.extract(Invoice, "Bill"), {
    name: "TypeError",
    message: /OPENAI_API_KEY/,
  });
});

test("a login in the address becomes a header", async (t) => {
  const { url, client, requests } = await serve(t, answer(ACME));
  await client({ apiKey: undefined, baseUrl: url.replace("//", "//ann:p%40ss@") }).extract(
    Invoice,
    "Bill",
  );
  assert.equal(requests[0].headers.authorization, `Basic ${btoa("ann:p@ss")}`);
});

test("calls share one renewal, and a refused key is renewed without using an attempt", async (t) => {
  let accepted = "made-up-token-1";
  const { client } = await serve(t, (response, { headers }) =>
    (headers.authorization === `Bearer ${accepted}` ? answer(ACME) : failure(401, "expired"))(
      response,
    ),
  );
  let issued = 0;
  const apiKey = async () => ({
    token: `made-up-token-${++issued}`,
    expiresOnTimestamp: Date.now() + 3e6,
  });
  const shared = client({ apiKey, maxAttempts: 1, maxTransportRetries: 0 });
  const ask = () => Promise.all([1, 2, 3].map(() => shared.extract(Invoice, "Bill")));

  assert.deepEqual([await ask(), issued], [[ACME, ACME, ACME], 1]);
  accepted = "made-up-token-2";
  assert.deepEqual([await ask(), issued], [[ACME, ACME, ACME], 2]);
});

test("a key is renewed once its time is up", async (t) => {
  const { client, requests } = await serve(t, answer(ACME));
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  let issued = 0;
  const shared = client({
    apiKey: () => ({ token: `made-up-token-${++issued}`, expiresAt: new Date(Date.now() + 3.6e6) }),
  });
  for (const minutes of [0, 10, 60]) {
    t.mock.timers.tick(minutes * 60_000);
    await shared.extract(Invoice, "Bill");
  }
  assert.deepEqual(
    requests.map(({ headers }) => headers.authorization.at(-1)),
    ["1", "1", "2"],
  );
});

test("a source of keys that fails ends the call as bad_key", async (t) => {
  const { client } = await serve(t, answer(ACME));
  for (const [options, message] of [
    [{ apiKey: () => Promise.reject(new Error("vault is sealed")) }, /vault is sealed/],
    [{ apiKey: () => undefined }, /no key/],
    [{ apiKey: undefined, env: { HOLDFORM_KEY_COMMAND_OPENAI: "true" } }, /give a function/],
  ]) {
    await assert.rejects(client(options).extract(Invoice, "Bill"), { kind: "bad_key", message });
  }
});

test("if the call that renews is aborted, another takes over", async (t) => {
  const { client } = await serve(t, answer(ACME));
  const controller = new AbortController();
  const apiKey = () => {
    if (controller.signal.aborted) return KEY;
    setTimeout(() => controller.abort());
    return gate();
  };
  const shared = client({ apiKey });
  const aborted = thrownBy(shared.extract(Invoice, "Bill", { signal: controller.signal }));
  assert.deepEqual(await shared.extract(Invoice, "Bill"), ACME);
  assert.equal((await aborted).name, "AbortError");
});

test("only Anthropic is told of a browser, and only on request", async () => {
  const isTold = async (model, dangerouslyAllowBrowser) => {
    const { headers } = await new Client(model, { env: {}, dangerouslyAllowBrowser }).dryRun(
      Invoice,
      "Bill",
    );
    return headers["anthropic-dangerous-direct-browser-access"];
  };
  assert.equal(await isTold("anthropic/claude", true), "true");
  assert.equal(await isTold("anthropic/claude"), undefined);
  assert.equal(await isTold("openai/gpt", true), undefined);
});
