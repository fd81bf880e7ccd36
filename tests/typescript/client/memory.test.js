import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "holdform";

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parts) {
    super(...parts);
    memories.push(this.exports.memory);
  }
};
const engineBytes = () => memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);

test("new clients, and calls that end in any way, leave nothing in the engine", async () => {
  const schema = { type: "object", required: ["a"] };
  const prompt = "word ".repeat(10_000);
  async function rounds(count) {
    for (let round = 0; round < count; round++) {
      const controller = new AbortController();
      const content = round % 3 === 0 ? '{"a": 1}' : "{}";
      const fetch = async () => {
        if (round % 3 === 2) controller.abort();
        return Response.json({ choices: [{ message: { content }, finish_reason: "stop" }] });
      };
      const client = new Client("openai/gpt", { env: {}, apiKey: "none", fetch, system: prompt });
      const options = { mode: "prompt", maxAttempts: 1, signal: controller.signal };
      const [result] = await client.extractMany(schema, ["?"], options).catch(() => []);
      assert.equal(result?.ok, [true, false, undefined][round % 3]);
    }
  }
  await rounds(135);
  const before = engineBytes();
  // Were each call kept with its prompt, this would take over 8 MB.
  await rounds(165);
  assert.ok(before > 0);
  assert.equal(engineBytes(), before);
});
