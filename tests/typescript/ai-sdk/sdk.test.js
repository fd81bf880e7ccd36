// What the scripted providers cannot show: other parts of a reply, AI SDK 6, bundles and types.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import * as sdk7 from "ai";
import * as sdk6 from "ai6";
import { buildSync } from "esbuild";
import { holdformMiddleware } from "holdform/ai-sdk";
import { Person } from "./program.js";

const ann = { name: "Ann", age: 30 };
const text = (value) => ({ type: "text", text: JSON.stringify(value) });
const call = (toolCallId, toolName, value, more) => {
  return { type: "tool-call", toolCallId, toolName, input: JSON.stringify(value), ...more };
};
const usage = { inputTokens: { total: 10, cacheRead: 4 }, outputTokens: { total: 5 } };

/** A wrapped model whose replies have these contents. */
function scripted(sdk, contents) {
  const prompts = [];
  const doGenerate = async ({ prompt }) => {
    const content = contents[prompts.push(prompt) - 1];
    const calls = content.some((part) => part.type === "tool-call" && !part.providerExecuted);
    const finishReason = { unified: calls ? "tool-calls" : "stop", raw: undefined };
    return { content, finishReason, usage, warnings: [] };
  };
  const doStream = async (params) => {
    const { content, ...ending } = await doGenerate(params);
    const events = content.flatMap((part) =>
      part.type === "text"
        ? ["start", "delta", "end"].map((phase) => ({
            type: `text-${phase}`,
            id: "t",
            ...(phase === "delta" && { delta: part.text }),
          }))
        : part,
    );
    const start = { type: "stream-start", warnings: [] };
    return { stream: ReadableStream.from([start, ...events, { type: "finish", ...ending }]) };
  };
  const middleware = holdformMiddleware({ onWarning() {} });
  const specificationVersion = sdk === sdk6 ? "v3" : "v4";
  const model = {
    specificationVersion,
    provider: "own",
    modelId: "m",
    supportedUrls: {},
    doGenerate,
    doStream,
  };
  return { model: sdk.wrapLanguageModel({ model, middleware }), prompts };
}

for (const [version, sdk] of [
  [6, sdk6],
  [7, sdk7],
]) {
  const output = sdk.Output.object({ schema: Person });

  for (const method of ["generateText", "streamText"]) {
    const name = `AI SDK ${version}, ${method}`;

    test(`${name}: calls and the output are mended, and usage adds up`, async () => {
      const old = { ...ann, age: 300 };
      const { model } = scripted(sdk, [
        [call("a", "greet", old)],
        [call("b", "greet", ann)],
        [text(old)],
        [text(ann)],
      ]);
      const ran = [];
      const tools = { greet: { inputSchema: Person, execute: (input) => ran.push(input) } };
      const result = await sdk[method]({
        model,
        prompt: "Go.",
        tools,
        output,
        stopWhen: sdk.stepCountIs(3),
      });
      assert.deepEqual(await result.output, ann);
      assert.deepEqual(ran, [ann]);
      assert.equal((await result.totalUsage).inputTokenDetails.cacheReadTokens, 16);
    });

    test(`${name}: what the provider ran is not judged, and outlasts a retry`, async () => {
      const own = { providerExecuted: true, dynamic: true };
      const search = [
        call("s", "search", { age: 300 }, own),
        {
          type: "tool-result",
          toolCallId: "s",
          toolName: "search",
          result: "found",
          dynamic: true,
        },
        { type: "source", sourceType: "url", id: "1", url: "https://example.com/" },
      ];
      const { model, prompts } = scripted(sdk, [[...search, text({})], [text(ann)]]);
      const result = await sdk[method]({ model, prompt: "Go.", output });
      assert.deepEqual(await result.output, ann);
      const types = (parts) => parts.map(({ type }) => type);
      assert.deepEqual(types(await result.content), ["tool-call", "tool-result", "source", "text"]);
      assert.deepEqual(types(prompts[1][1].content), ["tool-call", "tool-result", "text"]);
    });
  }

  test(`AI SDK ${version}: an error in a stream passes, and no held call follows it`, async () => {
    const error = new Error("lost a piece");
    const { model, prompts } = scripted(sdk, [[call("a", "greet", ann), { type: "error", error }]]);
    const tools = { greet: { inputSchema: Person } };
    const { fullStream } = sdk.streamText({ model, prompt: "Go.", tools, onError() {} });
    const events = await Array.fromAsync(fullStream);
    assert.equal(events.find(({ type }) => type === "error").error, error);
    assert.ok(!events.some(({ type }) => type.startsWith("tool")));
    assert.equal(prompts.length, 1);
  });
}

test("a bundle that imports only the middleware has the engine", async () => {
  const { outputFiles } = buildSync({
    stdin: { contents: 'export * from "holdform/ai-sdk";', resolveDir: import.meta.dirname },
    bundle: true,
    format: "esm",
    write: false,
  });
  const bundled = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`
  );
  const reply = {
    content: [{ type: "text", text: "{a: 1}" }],
    finishReason: { unified: "stop" },
    usage,
  };
  const { content } = await bundled.holdformMiddleware().wrapGenerate({
    model: { provider: "own", modelId: "m", doGenerate: async () => reply },
    params: { prompt: [], responseFormat: { type: "json", schema: { type: "object" } } },
  });
  assert.deepEqual(content, [text({ a: 1 })]);
});

test("the types fit those of AI SDK 6 and 7", () => {
  const compiler = join(import.meta.dirname, "../../../node_modules/.bin/tsc");
  const flags =
    "--ignoreConfig --noEmit --strict --exactOptionalPropertyTypes --skipLibCheck --module nodenext";
  const { status, stdout } = spawnSync(
    compiler,
    [...flags.split(" "), join(import.meta.dirname, "types.mts")],
    { encoding: "utf8" },
  );
  assert.equal(stdout, "");
  assert.equal(status, 0);
});
