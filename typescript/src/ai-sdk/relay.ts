// Tells the engine of a step in the SDK's terms, and reads its decision. docs/check/c.md has the
// JSON of `holdform_relay`.
import { checkingEngine, EngineError, type Reviewer } from "../engine/index.js";
import { publicError } from "../schema/errors.js";
import { whatLoads } from "../schema/prepare.js";
import { againstRounding } from "./rounding.js";
import { isOwnCall, type Message, type Reply, textOf } from "./sdk.js";

/** A tool's input, or the output. */
export interface Shape {
  name: string;
  schema: object;
  reviewer?: Reviewer | undefined;
}

export interface Question {
  options: object;
  run_id: string;
  labels: object | undefined;
  words: string | undefined;
  tools: Shape[];
  tool_choice: "auto" | "required" | "first";
  output: Shape | undefined;
}

/** A request that the model answered or turned down. The times are milliseconds since 1970. */
export type Received = { sent: number; ended: number } & (
  | { reply: Reply }
  | { reply?: undefined; status: number; body: string }
);

export type Turn =
  | { role: "assistant"; reply: number }
  | { role: "user"; results: { id: string; text: string }[] }
  | { role: "assistant" | "user"; text: string };

/** It began as call number `index` of that `reply`. Without an `input`, it did not hold. */
export interface Call {
  reply: number;
  index: number;
  tool: string;
  input?: string;
  feedback?: string;
}

export interface Ending {
  calls: Call[];
  /** What the text gave, as JSON: the output, or the input of the tool that had to be called. */
  value?: string;
  /** Of the last answer, if that was judged and gave nothing. */
  verdict?: object;
  /** Why the last reply was no answer. */
  error?: string;
}

export type Decision = { lines: string[]; caveats?: string[] } & (
  | { retry: { max_tokens?: number; turns: Turn[] }; wait: number }
  | ({ retry?: undefined } & Ending)
);

/** A reviewer had no answer. The lines are for the journal only if it never gets one. */
export interface Unjudged {
  unjudged: string;
  lines: string[];
}

/** Throws EngineError. */
function decide(question: Question, received: readonly Received[]): Decision | Unjudged {
  const engine = checkingEngine();
  const contexts = [engine.addReviewer(againstRounding)];
  const told = ({ name, schema, reviewer }: Shape) => {
    if (reviewer) contexts.push(engine.addReviewer(reviewer));
    return { name, schema, context: reviewer && contexts.at(-1) };
  };
  try {
    const step = JSON.stringify({
      ...question,
      final_context: contexts[0],
      tools: question.tools.map(told),
      output: question.output && told(question.output),
      replies: received.map((each, number) => {
        return each.reply ? { ...each, reply: undefined, body: bodyOf(each.reply, number) } : each;
      }),
    });
    const decision = engine.run(() => {
      const { pointer, size } = engine.text(step);
      const { exports, arbiter, error } = engine;
      const text = exports.holdform_relay(pointer, size, arbiter, error);
      engine.takeThrown();
      return engine.take(text);
    });
    return JSON.parse(decision);
  } finally {
    for (const context of contexts) engine.removeReviewer(context);
  }
}

/**
 * A program that works must not end because of one keyword that the engine cannot load, such as a
 * pattern in another syntax. That keyword is taken out of `question`. Throws SchemaError.
 */
export function decideLeniently(
  question: Question,
  received: readonly Received[],
  warn: (message: string) => void,
): Decision | Unjudged {
  try {
    return decide(question, received);
  } catch (error) {
    if (!(error instanceof EngineError) || error.kind !== "schema") throw publicError(error);
    for (const shape of [...question.tools, question.output ?? []].flat()) {
      shape.schema = JSON.parse(whatLoads(JSON.stringify(shape.schema)));
    }
    warn(`a keyword is left to the AI SDK to check: ${error.message}`);
    return decide(question, received);
  }
}

function bodyOf(reply: Reply, number: number): object {
  const { inputTokens, outputTokens } = reply.usage;
  const { unified, raw } = reply.finishReason;
  return {
    number,
    id: reply.response?.id,
    model: reply.response?.modelId,
    text: textOf(reply),
    calls: reply.content.filter(isOwnCall).map((call) => {
      return { id: call.toolCallId, name: call.toolName, input: call.input };
    }),
    finish_reason: raw,
    finish: unified === "interrupted" ? "abort" : unified,
    usage: {
      input_tokens: inputTokens.total,
      output_tokens: outputTokens.total,
      cached_tokens: inputTokens.cacheRead,
      cache_write_tokens: inputTokens.cacheWrite,
      reasoning_tokens: outputTokens.reasoning,
    },
  };
}

interface PromptPart {
  text?: string;
  output?: { value?: unknown };
}

/** What the user and the tools have said, to which `x-grounded` holds a value. */
export function wordsOf(prompt: readonly Message[]): string {
  return prompt
    .filter(({ role }) => role === "user" || role === "tool")
    .flatMap(({ content }) => content as PromptPart[])
    .map(({ text, output }) => text ?? output?.value ?? "")
    .map((said) => (typeof said === "string" ? said : JSON.stringify(said)))
    .join("\n\n")
    .toWellFormed();
}
