// A loopback server that gives scripted answers in the wire formats of the SDK's real providers.
//
// An answer is `{ thought, text, calls: [[name, input]], finish, pause }`, or `{ status, message }`.
// Answer number N signs its thought "sigN", and its calls have the ids "callN_0", "callN_1" and so
// on. It uses 10 tokens of input and 5 of output. A stream awaits `pause` after its text.
import { once } from "node:events";
import { createServer } from "node:http";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";

const PAUSE = Symbol("pause");
const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function chat({ text, calls, finish }) {
  const toolCalls = calls.map(({ id, name, input }, index) => {
    return { index, id, type: "function", function: { name, arguments: input } };
  });
  const said = finish === "refusal" ? "refusal" : "content";
  const cut = { length: "length", filter: "content_filter" }[finish];
  const reason = cut ?? (calls.length > 0 ? "tool_calls" : "stop");
  const head = { id: "r", created: 1, model: "served" };
  const usage = { prompt_tokens: 10, completion_tokens: 5 };
  const message = { role: "assistant", [said]: text, tool_calls: toolCalls };
  const chunk = (delta, more) => ({ ...head, choices: [{ index: 0, delta, ...more }] });
  return {
    body: { ...head, choices: [{ index: 0, message, finish_reason: reason }], usage },
    events: [
      ...(text ? halves(text).map((piece) => chunk({ [said]: piece })) : []),
      PAUSE,
      ...toolCalls.map((call) => chunk({ tool_calls: [call] })),
      { ...chunk({}, { finish_reason: reason }), usage },
    ],
  };
}

function responses({ number, thought, text, calls, finish }) {
  const part =
    finish === "refusal"
      ? { type: "refusal", refusal: text }
      : { type: "output_text", text, annotations: [] };
  const summary = [{ type: "summary_text", text: thought }];
  const output = [
    thought && {
      type: "reasoning",
      id: `rs_${number}`,
      encrypted_content: `sig${number}`,
      summary,
    },
    text && { type: "message", id: `msg_${number}`, role: "assistant", content: [part] },
    ...calls.map(({ id, name, input }) => {
      const call = { call_id: id, name, arguments: input, status: "completed" };
      return { type: "function_call", id: `fc_${id}`, ...call };
    }),
  ].filter(Boolean);
  const reason = { length: "max_output_tokens", filter: "content_filter" }[finish];
  const body = {
    id: "r",
    created_at: 1,
    model: "served",
    output,
    incomplete_details: reason ? { reason } : null,
    usage: { input_tokens: 10, output_tokens: 5 },
  };
  const events = output.flatMap((item, index) => {
    const at = { output_index: index, item_id: item.id, content_index: 0, summary_index: 0 };
    const [kind, whole] = {
      reasoning: ["reasoning_summary_text", thought],
      message: [part.type, text],
      function_call: ["function_call_arguments", item.arguments],
    }[item.type];
    return [
      { type: "response.output_item.added", ...at, item },
      ...halves(whole).map((delta) => ({ type: `response.${kind}.delta`, ...at, delta })),
      ...(item.type === "message" ? [PAUSE] : []),
      { type: "response.output_item.done", ...at, item },
    ];
  });
  const end = reason ? "response.incomplete" : "response.completed";
  const start = { type: "response.created", response: body };
  return { body, events: [start, ...events, { type: end, response: body }] };
}

function anthropic({ number, thought, text, calls, finish }) {
  const blocks = [
    thought && { type: "thinking", thinking: thought, signature: `sig${number}` },
    text && { type: "text", text },
    ...calls.map((call) => ({ type: "tool_use", ...call })),
  ].filter(Boolean);
  const reason = { length: "max_tokens", refusal: "refusal", filter: "refusal" }[finish];
  const ending = { stop_reason: reason ?? (calls.length > 0 ? "tool_use" : "end_turn") };
  const usage = { input_tokens: 10, output_tokens: 5 };
  const head = { type: "message", id: "r", role: "assistant", model: "served", usage };
  const events = blocks.flatMap((block, index) => {
    const [type, field, whole, empty] = {
      thinking: ["thinking_delta", "thinking", thought, { thinking: "" }],
      text: ["text_delta", "text", text, { text: "" }],
      tool_use: ["input_json_delta", "partial_json", block.input, { input: {} }],
    }[block.type];
    const deltas = halves(whole).map((piece) => ({ type, [field]: piece }));
    if (block.signature) deltas.push({ type: "signature_delta", signature: block.signature });
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      ...(block.type === "text" ? [PAUSE] : []),
      { type: "content_block_stop", index },
    ];
  });
  const parsed = (block) => (block.input ? { ...block, input: JSON.parse(block.input) } : block);
  return {
    get body() {
      return { ...head, ...ending, content: blocks.map(parsed) };
    },
    events: [
      { type: "message_start", message: { ...head, content: [] } },
      { type: "ping" },
      ...events,
      { type: "message_delta", delta: ending, usage },
      { type: "message_stop" },
    ],
  };
}

function google({ number, thought, text, calls, finish }) {
  const said = text ? [{ text }] : [];
  const called = calls.map(({ id, name, input }) => {
    return { functionCall: { id, name, args: JSON.parse(input) } };
  });
  if (thought) (called[0] ?? said[0]).thoughtSignature = `sig${number}`;
  const before = [...(thought ? [{ text: thought, thought: true }] : []), ...said];
  const finishReason =
    {
      length: "MAX_TOKENS",
      refusal: "SAFETY",
      filter: "SAFETY",
      malformed: "MALFORMED_FUNCTION_CALL",
    }[finish] ?? "STOP";
  const reply = (parts, more) => ({
    candidates: [{ content: { role: "model", parts }, ...more }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  });
  return {
    body: reply([...before, ...called], { finishReason }),
    events: [...before.map((part) => reply([part])), PAUSE, reply(called, { finishReason })],
  };
}

const providers = {
  chat: [chat, (options) => createOpenAI(options).chat("gpt-4o")],
  responses: [responses, (options) => createOpenAI(options).responses("gpt-5")],
  anthropic: [anthropic, (options) => createAnthropic(options)("claude-sonnet-4-5")],
  google: [google, (options) => createGoogleGenerativeAI(options)("gemini-3-pro-preview")],
};
export const providerNames = Object.keys(providers);

/** Gives the provider's `model`, and the `requests` that it has sent, until the test ends. */
export async function serve(test, provider, answers) {
  const [write, modelAt] = providers[provider];
  const requests = [];
  const closings = [];
  const server = createServer(async (request, response) => {
    const sent = JSON.parse(Buffer.concat(await request.toArray()));
    const number = requests.push(sent);
    closings.push(once(response, "close"));
    const answer = answers[number - 1] ?? { status: 400, message: "the script has ended" };
    if (answer.status) {
      const error = { message: answer.message, type: "error", code: answer.status, status: "" };
      response.writeHead(answer.status, { "retry-after-ms": "1" });
      return response.end(JSON.stringify({ type: "error", error }));
    }
    const calls = (answer.calls ?? []).map(([name, input], index) => {
      const text = typeof input === "string" ? input : JSON.stringify(input);
      return { id: `call${number}_${index}`, name, input: text };
    });
    const written = write({ ...answer, number, calls });
    if (!sent.stream && !request.url.includes("stream")) {
      await answer.pause?.();
      return response.end(JSON.stringify(written.body));
    }
    response.setHeader("content-type", "text/event-stream");
    for (const event of written.events) {
      if (event === PAUSE) await answer.pause?.();
      else response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  return { model: modelAt({ baseURL, apiKey: "key" }), requests, closings };
}
