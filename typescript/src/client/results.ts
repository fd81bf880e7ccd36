// What a call gives.
import type { Evidence, Finding, Outcome } from "../check/verdict.js";

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** Those of the input that were read from the provider's cache, and those written to it. */
  cachedTokens: number;
  cacheWriteTokens: number;
  /** Those of the output that were reasoning. */
  reasoningTokens: number;
}

/** Where an answer came from. */
interface Origin {
  /** As it was asked for. It may be a fallback. */
  model: string;
  /** The provider's own name for the model that answered, which is often a dated version. */
  servedModel: string | undefined;
  /** What the provider's support asks for. */
  requestId: string | undefined;
}

/** One answer that was judged. */
export interface Attempt extends Origin {
  /** From 1, across fallbacks. */
  number: number;
  /** The journal's `run_id`. */
  runId: string;
  /** The prompt's place in the input of `extractMany`. */
  index: number | undefined;
  mode: string;
  response: string;
  outcome: Outcome;
  findings: Finding[];
  /** What was sent back, if anything. */
  feedback: string | undefined;
  finishReason: string | undefined;
  usage: Usage;
  milliseconds: number;
  isOpinion: boolean;
  /** From 1, if the source was cut into parts. */
  part: number | undefined;
}

/** A place where the value differs from an earlier answer. */
export interface Change {
  path: string;
  /** The number of the attempt that `before` is from. */
  attempt: number;
  /** Either is absent if that answer had no such field. */
  before?: unknown;
  after?: unknown;
}

/** A second opinion that gave no value, so that the answer was not compared with it. */
export interface LeftOutOpinion {
  model: string;
  /** The outcome of its last answer, or the kind of its error. */
  reason: string;
  part?: number;
}

/** A value, and what it took. */
export interface Extraction<T> extends Origin {
  value: T;
  /** The value as JSON text, before the schema's transforms and defaults. */
  json: string;
  attempts: Attempt[];
  /** Of all requests. */
  usage: Usage;
  /** What was recovered, and under `doubts: "warn"`, what is doubted. */
  findings: Finding[];
  evidence: Evidence[];
  /** What retries changed. A model may have met a limit by changing a fact. */
  changed: Change[];
  opinionsLeftOut: LeftOutOpinion[];
}

/** How one prompt of `extractMany` ended. */
export type BatchResult<T> =
  | ({ ok: true; error?: undefined } & Extraction<T>)
  | { ok: false; value?: undefined; error: Error };

/** Any field may be missing, and any string or array may be unfinished. */
export type Unfinished<T> = T extends string
  ? string
  : T extends readonly (infer Item)[]
    ? Unfinished<Item>[]
    : T extends object
      ? { [Key in keyof T]?: Unfinished<T[Key]> }
      : T;

/** A `partial` has not been judged, and replaces the one before it, whatever its `attempt`. */
export type StreamUpdate<Input, Output> =
  | { done: false; partial: Unfinished<Input>; attempt: number; value?: undefined }
  | ({ done: true; partial?: undefined } & Extraction<Output>);

/** A request with its keys masked. */
export interface DryRun {
  method: "POST";
  url: string;
  headers: Record<string, string>;
  body: Record<string, unknown>;
}
