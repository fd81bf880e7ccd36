// Replays what real providers sent, to the client and to the command, which must ask and end alike.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { command, KEY, ROOT, raw, scratch, serve } from "./provider.js";

const folder = join(process.env.HOLDFORM_TEST_DATA ?? join(ROOT, "../shared/data"), "providers");
const PROVIDERS = {
  "openai-chat": ["openai", "OPENAI_API_KEY"],
  "openai-responses": ["openai-responses", "OPENAI_API_KEY"],
  "anthropic-messages": ["anthropic", "ANTHROPIC_API_KEY"],
  gemini: ["gemini", "GEMINI_API_KEY"],
  "gemini-vertex": ["gemini", "GEMINI_API_KEY"],
  "bedrock-converse": ["bedrock", "AWS_BEARER_TOKEN_BEDROCK"],
  "llamacpp-chat": ["llamacpp", "LLAMA_API_KEY"],
  "ollama-chat": ["llamacpp", "LLAMA_API_KEY"],
};
const CALL = /"(tool_calls|function_call|tool_use|functionCall|toolUse)"|toolUseId/;
const SCHEMA = { type: "object", properties: { value: { type: "string" } } };
const OUTCOMES = {
  Invalid: "invalid",
  Truncated: "truncated",
  Refused: "refused",
  ProviderError: "error",
};

/** Seven bytes at a time, so that characters, events and frames are cut everywhere. */
async function inCrumbs(url, init) {
  const response = await fetch(url, init);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const crumbs = Array.from({ length: Math.ceil(bytes.length / 7) }, (_, at) =>
    bytes.subarray(7 * at, 7 * at + 7),
  );
  return new Response(ReadableStream.from(crumbs), response);
}

const skip = !existsSync(folder) && !process.env.CI && "set HOLDFORM_TEST_DATA to run this test";

test("every recording ends as it does for the command", { skip }, async (t) => {
  const path = scratch(t);
  const withValue = new Set();
  for (const name of readdirSync(folder, { recursive: true }).filter((each) =>
    each.endsWith(".json"),
  )) {
    const recorded = JSON.parse(readFileSync(join(folder, name), "utf8"));
    if (!PROVIDERS[recorded.api]) continue;
    const [provider, variable] = PROVIDERS[recorded.api];
    const events = recorded.stream_base64
      ? Buffer.from(recorded.stream_base64, "base64")
      : recorded.stream;
    const body = events ?? recorded.response;
    const said = String(events ?? JSON.stringify(body));
    const tool = CALL.test(said) ? said.match(/"name": ?"(\w+)"/)?.[1] : undefined;
    const mode = tool ? "tool" : "prompt";
    const schemaFile = path(`${tool ?? "answer"}.json`);
    writeFileSync(schemaFile, JSON.stringify(SCHEMA));
    const { url, client, requests } = await serve(
      t,
      raw(recorded.status, body, { "retry-after": "0" }),
    );
    const env = { [variable]: KEY, AWS_REGION: "us-east-1" };

    const { stdout, stderr } = await command(
      [
        "extract",
        "--model",
        `${provider}/m`,
        "--base-url",
        url,
        "--schema",
        schemaFile,
        "--mode",
        mode,
        "--json",
        "--max-attempts",
        "1",
        "--max-transport-retries",
        "0",
        ...(events ? ["--stream"] : []),
        "Ask",
      ],
      env,
    );
    assert.ok(stdout, `${name}: ${stderr}`);
    const theirs = JSON.parse(stdout);
    const theirRequests = requests.splice(0);
    const options = {
      apiKey: undefined,
      name: tool ?? "answer",
      env,
      mode,
      stream: !!events,
      maxAttempts: 1,
      maxTransportRetries: 0,
    };
    const ours = await client({ ...options, fetch: events ? inCrumbs : fetch }, `${provider}/m`)
      .extractDetailed(SCHEMA, "Ask")
      .catch((error) => error);

    const asked = (all) => all.map((each) => [each.url, each.sent]);
    assert.deepEqual(asked(requests), asked(theirRequests), name);
    assert.deepEqual(
      [
        OUTCOMES[ours.name] ?? ours.attempts[0].outcome,
        ours.value,
        ours.kind,
        ours.usage.outputTokens,
      ],
      [theirs.outcome, theirs.value, theirs.error?.kind, theirs.usage.output_tokens],
      name,
    );
    if (ours.value) withValue.add(provider + (events ? " streamed" : ""));
  }
  const formats = ["openai", "openai-responses", "anthropic", "gemini", "bedrock", "llamacpp"];
  const streams = ["openai", "anthropic", "gemini", "bedrock"].map((each) => `${each} streamed`);
  assert.deepEqual(
    [...formats, ...streams].filter((each) => !withValue.has(each)),
    [],
  );
});

// Ollama's own API has no recording.
test("Ollama's lines of JSON make a stream", async (t) => {
  const line = (content, done) =>
    `${JSON.stringify({ message: { role: "assistant", content }, done, done_reason: done ? "stop" : undefined })}\n`;
  const { client, requests } = await serve(t, raw(200, line('{"a": ', false) + line('"é"}', true)));
  assert.deepEqual(
    await client({ stream: true, fetch: inCrumbs }, "ollama/m").extract(SCHEMA, "Ask"),
    { a: "é" },
  );
  assert.equal(requests[0].url, "/api/chat");
});
