import type { SchemaOptions } from "../schema/types.js";

export type Dialect =
  | "openai-strict"
  | "openai-tool"
  | "anthropic-strict"
  | "anthropic-tool"
  | "gemini-json-schema"
  | "gemini-response-schema"
  | "llamacpp";

/** A recovery that guesses or loses data. */
export type Recovery = "enum-case" | "null-as-absent" | "extra-fields";

export interface CompileOptions extends SchemaOptions {
  /** Objects that are nested deeper than this become fields of their parents. */
  flatten?: number | undefined;
  /** Has the provider make the value fit its limits, even by changing a fact. */
  enforceLimits?: boolean | undefined;
}

/** A response's text, a tool's input, or the whole reply of a provider's SDK. */
export type ResponseLike = string | Uint8Array | object;

export interface CheckOptions extends SchemaOptions {
  /** Why the model stopped, in any provider's words. */
  finishReason?: string | null | undefined;
  /** Parse and validate, with no recovery. */
  strict?: boolean | undefined;
  accept?: Recovery | readonly Recovery[] | undefined;
  /** The text in which each string and number must be found. */
  source?: string | undefined;
  /** Another response, or a list of them, one of which must share each value. */
  secondOpinion?: ResponseLike | readonly ResponseLike[] | undefined;
  /** With "warn", a doubted value stays, and its findings are warnings. */
  doubts?: "reject" | "warn" | undefined;
  /** The response was written against the schema as compiled for this dialect. */
  dialect?: Dialect | undefined;
  /** What `compile` was given. */
  flatten?: number | undefined;
}

const OF_SCHEMAS = ["formats", "draft"];

const OPTION_NAMES = {
  lint: OF_SCHEMAS,
  compile: [...OF_SCHEMAS, "flatten", "enforceLimits"],
  check: [
    ...["finishReason", "source", "strict", "accept", "secondOpinion", "doubts"],
    ...["dialect", "flatten", ...OF_SCHEMAS],
  ],
};

/** A misspelt `finishReason` or `source` would let a wrong value pass. */
export function refuseUnknown(options: object, taker: keyof typeof OPTION_NAMES): void {
  const names = OPTION_NAMES[taker];
  if (typeof options !== "object") throw new TypeError(`the options of ${taker} are an object`);
  for (const name in options) {
    if (names.includes(name)) continue;
    throw new TypeError(`${taker} has no option ${name}; it takes ${names.join(", ")}`);
  }
}
