// Reads from the SDK's parameters what a step asks for.

import { Reviews } from "../client/reviews.js";
import { engineOptions } from "../client/settings.js";
import type { Judge } from "../schema/judge.js";
import type { Settings } from "./options.js";
import { type Decision, type Question, type Received, wordsOf } from "./relay.js";
import type { Model, Params } from "./sdk.js";

/** How far a step has come. */
export interface Progress {
  question: Question;
  reviews: Reviews<unknown>[];
  received: Received[];
  decision?: Decision;
}

/** That of a step that begins. Nothing if the call has no schema. */
export function progressOf(settings: Settings, params: Params, model: Model): Progress | undefined {
  const { tools: offered = [], toolChoice, responseFormat: format } = params;
  const reviews: Reviews<unknown>[] = [];
  const shape = (name: string, schema: object, judge: Judge | undefined) => {
    if (judge) reviews.push(new Reviews(judge));
    return { name, schema, reviewer: judge && reviews.at(-1) };
  };
  const forced = toolChoice?.type === "tool" ? toolChoice.toolName : undefined;
  const tools = offered
    .flatMap(({ type, name, inputSchema }) =>
      type === "function" && inputSchema ? shape(name, inputSchema, settings.tools.get(name)) : [],
    )
    .sort((left, right) => Number(right.name === forced) - Number(left.name === forced));
  const output =
    format?.type === "json" && format.schema
      ? shape(format.name ?? "", format.schema, settings.output)
      : undefined;
  if (tools.length === 0 && !output) return undefined;

  // A tool of the provider's own may meet the demand for a call, and is not judged.
  const needsAny = toolChoice?.type === "required" && tools.length === offered.length && tools[0];
  const label = `${model.provider.split(".", 1)[0]}/${model.modelId}`;
  const options = { ...settings.options, maxTokens: params.maxOutputTokens };
  const isGrounded = JSON.stringify([offered, format]).includes('"x-grounded"');
  const question: Question = {
    options: JSON.parse(engineOptions(label, options)),
    run_id: crypto.randomUUID().replaceAll("-", ""),
    labels: options.labels,
    words: isGrounded ? wordsOf(params.prompt) : undefined,
    tools,
    tool_choice: forced && tools[0]?.name === forced ? "first" : needsAny ? "required" : "auto",
    output,
  };
  return { question, reviews, received: [] };
}
