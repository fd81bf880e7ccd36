// How a call ends without a value. None of these holds a key, or has a `cause` that might.
import type { Finding } from "../check/verdict.js";
import { printable } from "./printable.js";
import type { Attempt, BatchResult, Usage } from "./results.js";

export interface History {
  attempts: readonly Attempt[];
  usage: Usage;
  findings: readonly Finding[];
}

/** A prompt got no value. */
export class ExtractionError extends Error implements History {
  override name = "ExtractionError";
  /** Every answer that was judged. */
  readonly attempts: readonly Attempt[];
  /** Of all requests. */
  readonly usage: Usage;
  /** Those of the answer that ended the call, or of the value that its parts made together. */
  readonly findings: readonly Finding[];

  constructor(message: string, history: History) {
    super(printable(message));
    this.attempts = history.attempts;
    this.usage = history.usage;
    this.findings = history.findings;
  }
}

/** The model or a filter declined. */
export class Refused extends ExtractionError {
  override name = "Refused";
}

/** The last answer was cut off. */
export class Truncated extends ExtractionError {
  override name = "Truncated";
}

/** The last answer was wrong, and no attempt is left. */
export class Invalid extends ExtractionError {
  override name = "Invalid";
}

/** The model says that the source lacks a required field. */
export class NotFound extends ExtractionError {
  override name = "NotFound";

  /** Those fields, as JSON Pointers. */
  get fields(): string[] {
    return this.findings.filter((each) => each.category === "not_found").map((each) => each.path);
  }
}

/** `streamItems` has yielded an item that the model's final answer does not have there. */
export class Retracted extends ExtractionError {
  override name = "Retracted";

  constructor(
    message: string,
    history: History,
    /** The place of the first such item. Those before it stand. */
    readonly index: number,
    /** The whole of the final list, which is valid. */
    readonly value: unknown[],
  ) {
    super(message, history);
  }
}

export interface Failure {
  kind: "bad_key" | "quota" | "unknown_model" | "rejected" | "bad_request" | "unavailable";
  /** The HTTP status, if a reply began. */
  status: number | undefined;
  model: string | undefined;
  requestId: string | undefined;
}

/** The last request got no answer. */
export class ProviderError extends ExtractionError implements Failure {
  override name = "ProviderError";
  readonly kind: Failure["kind"];
  readonly status: number | undefined;
  readonly model: string | undefined;
  readonly requestId: string | undefined;

  constructor(message: string, history: History, failure: Failure) {
    super(message, history);
    this.kind = failure.kind;
    this.status = failure.status;
    this.model = failure.model;
    this.requestId = failure.requestId;
  }
}

/** Iterating over the prompts of `extractMany` threw the `cause`. */
export class InputError extends Error {
  override name = "InputError";

  constructor(
    /** Of the prompts before that. */
    readonly results: BatchResult<unknown>[],
    cause: unknown,
  ) {
    super(`reading prompt ${results.length} failed: ${String(cause)}`, { cause });
  }
}
