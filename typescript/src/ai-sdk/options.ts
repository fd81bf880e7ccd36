import type { CallOptions } from "../client/options.js";
import { withOptions } from "../client/settings.js";
import type { Judge } from "../schema/judge.js";
import { prepare } from "../schema/prepare.js";
import type { StandardSchema } from "../schema/types.js";

const clientOptions = [
  "maxAttempts",
  "strict",
  "accept",
  "doubts",
  "journal",
  "labels",
  "onWarning",
] as const;

export interface MiddlewareOptions extends Pick<CallOptions, (typeof clientOptions)[number]> {
  /** The schema of every output of this model, so that its refinements reach the feedback. */
  output?: StandardSchema | undefined;
  /** The same for tools. It takes the object that is given to the SDK as `tools`. */
  tools?: Readonly<Record<string, { readonly inputSchema?: unknown }>> | undefined;
}

export interface Settings {
  options: CallOptions;
  output: Judge | undefined;
  tools: Map<string, Judge>;
}

/** Throws TypeError, or SchemaError for the schema of the output. */
export function settingsFrom({ output, tools = {}, ...options }: MiddlewareOptions): Settings {
  const unknown = Object.keys(options).find((name) => !clientOptions.some((own) => own === name));
  if (unknown !== undefined) {
    throw new TypeError(
      `no option is named ${unknown}; there are ${clientOptions.join(", ")}, output, tools`,
    );
  }
  if (output !== undefined && !isStandard(output)) {
    throw new TypeError("output takes a schema of Zod or another Standard Schema library");
  }
  const judges = new Map<string, Judge>();
  for (const [name, { inputSchema }] of Object.entries(tools)) {
    const judge = isStandard(inputSchema) && prepare(inputSchema).judge;
    if (judge) judges.set(name, judge);
  }
  return {
    options: withOptions({}, options),
    output: output && prepare(output).judge,
    tools: judges,
  };
}

function isStandard(schema: unknown): schema is StandardSchema {
  return "~standard" in Object(schema);
}
