// An AI SDK program as a user would write it, run plain or streamed.
import { generateText, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { holdformMiddleware } from "holdform/ai-sdk";
import { z } from "zod";
import { providerNames, serve } from "./provider.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

export const Person = z.object({ name: z.string(), age: z.number().max(150) });
export const Forecast = z.object({ city: z.string(), days: z.number().max(7) });

/** Each provider, plain and streamed. */
export const ways = providerNames.flatMap((provider) =>
  [false, true].map((streams) => {
    return { provider, streams, name: `${provider}${streams ? ", streamed" : ""}` };
  }),
);
export const waysOf = (...names) => ways.filter(({ provider }) => names.includes(provider));

/** A wrapped model that gives `answers`, with tools that note what they `ran` with. */
export async function setUp(test, { provider, streams }, answers, options = {}) {
  const { model: plain, ...server } = await serve(test, provider, answers);
  const lines = [];
  const journal = (line) => lines.push(JSON.parse(line));
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const middleware = holdformMiddleware({ journal, onWarning, ...options });
  const model = wrapLanguageModel({ model: plain, middleware });
  const ran = [];
  const noting = (inputSchema) => tool({ inputSchema, execute: (input) => ran.push(input) });
  const tools = { forecast: noting(Forecast), greet: noting(Person) };
  const common = {
    model,
    prompt: "Go.",
    stopWhen: stepCountIs(5),
    providerOptions: { openai: { store: false } },
  };
  const events = [];

  async function run(settings) {
    if (!streams) return generateText({ ...common, ...settings });
    const result = streamText({ ...common, ...settings, onError() {} });
    for await (const event of result.fullStream) events.push(event);
    const failure = events.find(({ type }) => type === "error");
    if (failure) throw failure.error;
    const fields = ["text", "totalUsage", "steps", "finishReason", "reasoningText"];
    if (settings.output) fields.push("output");
    const values = await Promise.all(fields.map((field) => result[field]));
    return Object.fromEntries(fields.map((field, index) => [field, values[index]]));
  }
  return { ...server, model, common, lines, warnings, ran, noting, tools, events, run };
}

/** Whether a request holds that text anywhere. */
export const says = (request, text) => JSON.stringify(request).includes(text);
