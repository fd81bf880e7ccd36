// Only compiled, by sdk.test.js.
import { openai } from "@ai-sdk/openai";
import { type LanguageModelMiddleware, tool, wrapLanguageModel } from "ai";
import type { LanguageModelMiddleware as MiddlewareOfSdk6 } from "ai6";
import { holdformMiddleware, OutputRejected } from "holdform/ai-sdk";
import { z } from "zod";

const Person = z.object({ name: z.string() });
const tools = { greet: tool({ inputSchema: Person }), search: openai.tools.webSearch({}) };

const middleware = holdformMiddleware({ journal: "calls.jsonl", output: Person, tools });
wrapLanguageModel({ model: openai("m"), middleware });
middleware satisfies LanguageModelMiddleware;
middleware satisfies MiddlewareOfSdk6;

// @ts-expect-error The SDK retries failed requests itself.
holdformMiddleware({ maxTransportRetries: 2 });

export const tokensOf = (error: unknown): number | undefined =>
  error instanceof OutputRejected ? error.usage.totalTokens : undefined;
