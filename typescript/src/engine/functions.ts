// The functions of holdform.h that keep no state, on strings. All throw EngineError.
import {
  type Engine,
  MOST_TEXT_BYTES,
  type Reviewer,
  type SchemaText,
  schemaOptions,
} from "./engine.js";
import { EngineError } from "./errors.js";
import type { Pointer } from "./exports.js";
import { MOST_BYTES } from "./heap.js";
import { checkingEngine } from "./instances.js";

const OUTCOMES = ["valid", "recovered", "invalid", "truncated", "refused", "not_found"] as const;

export interface EngineCheckOptions {
  readonly strict?: boolean | undefined;
  readonly accept?: readonly string[] | undefined;
  readonly finishReason?: string | undefined;
  readonly dialect?: string | undefined;
  readonly flatten?: number | undefined;
  readonly doubts?: string | undefined;
  readonly source?: string | undefined;
  /** The `report` of each second opinion. One without a value is left out. */
  readonly opinions?: readonly string[] | undefined;
  /** "json" is a provider's reply or else a tool's input, and "reply" must be a reply. */
  readonly form?: "text" | "json" | "reply" | undefined;
}

export interface EngineVerdict {
  readonly outcome: (typeof OUTCOMES)[number];
  /** What `check --json` prints; nothing if there is a value, and no source or opinion. */
  readonly report: string | undefined;
  /** Beside a report on a reply or a tool's input: the text in which its spans count. */
  readonly foundText?: string | undefined;
  /** The value as JSON text, if there is neither a report nor a reviewer. */
  readonly value: string | undefined;
  /** Whether JSON.parse reads every number of `value` without loss. */
  readonly hasShortNumbers: boolean;
}

/** With `wantsReport`, there is always one. What `reviewer` throws is thrown as it is. */
export function checkResponse(
  schema: SchemaText,
  response: string | Uint8Array,
  options?: EngineCheckOptions,
  reviewer?: Reviewer,
  wantsReport = false,
): EngineVerdict {
  const engine = checkingEngine();
  const optionsJson = options && checkOptions(options);
  const isText = (options?.form ?? "text") === "text";
  const context = reviewer ? engine.addReviewer(reviewer) : 0;
  try {
    return engine.run(() => {
      const compiled = engine.schema(schema);
      const source = options?.source === undefined ? 0 : engine.source(options.source);
      const { pointer, size } = engine.response(response, isText ? MOST_TEXT_BYTES : MOST_BYTES);
      const verdict = engine.made(
        engine.exports.holdform_check(
          compiled,
          pointer,
          size,
          engine.options(optionsJson),
          source,
          reviewer ? engine.arbiter : 0,
          context,
          engine.error,
        ),
      );
      const outcome = OUTCOMES[engine.exports.holdform_verdict_outcome(verdict)] ?? "invalid";
      const hasValue = outcome === "valid" || outcome === "recovered";
      const result =
        wantsReport || !hasValue || source !== 0 || options?.opinions
          ? reported(engine, verdict, outcome, isText)
          : reviewer
            ? { outcome, report: undefined, value: undefined, hasShortNumbers: false }
            : withValue(engine, verdict, outcome, options, response);
      engine.exports.holdform_free(verdict);
      return result;
    });
  } catch (error) {
    const isLimit = error instanceof EngineError && ["memory", "stack"].includes(error.kind);
    if (isLimit) return pastLimit(error.message);
    throw error;
  } finally {
    if (reviewer) engine.removeReviewer(context);
  }
}

function checkOptions(options: EngineCheckOptions): string | undefined {
  const { strict, accept, finishReason, dialect, flatten, doubts, form, opinions } = options;
  if ((strict ?? accept ?? finishReason ?? dialect ?? doubts ?? form ?? opinions) === undefined) {
    return undefined;
  }
  const json = JSON.stringify({
    strict,
    accept,
    finish_reason: finishReason,
    dialect,
    flatten,
    doubts,
    form: form ?? null,
  });
  return opinions ? `${json.slice(0, -1)},"opinions":[${opinions.join(",")}]}` : json;
}

function reported(
  engine: Engine,
  verdict: Pointer,
  outcome: EngineVerdict["outcome"],
  isText: boolean,
): EngineVerdict {
  const { exports } = engine;
  return {
    outcome,
    report: engine.take(exports.holdform_verdict_json(verdict, engine.error)),
    foundText: isText
      ? undefined
      : engine.take(exports.holdform_verdict_found_text(verdict, engine.error)),
    value: undefined,
    hasShortNumbers: false,
  };
}

function withValue(
  engine: Engine,
  verdict: Pointer,
  outcome: EngineVerdict["outcome"],
  options: EngineCheckOptions | undefined,
  response: string | Uint8Array,
): EngineVerdict {
  const { exports } = engine;
  const isAsSent =
    outcome === "valid" &&
    typeof response === "string" &&
    response.charCodeAt(0) !== 0xfeff &&
    options?.dialect === undefined &&
    (options?.form ?? "text") === "text";
  return {
    outcome,
    report: undefined,
    value: isAsSent ? response : engine.take(exports.holdform_verdict_value(verdict, engine.error)),
    hasShortNumbers: exports.holdform_verdict_has_short_numbers(verdict) !== 0,
  };
}

/** The verdict that the engine was not left the means to give. */
function pastLimit(message: string): EngineVerdict {
  const category = "limit_exceeded";
  const report = JSON.stringify({
    outcome: "invalid",
    primary: category,
    cause: category,
    findings: [{ category, path: "", recovered: false, hidden: false, message, span: [0, 0] }],
    feedback: "The response is too large or too deeply nested to be checked.",
  });
  return { outcome: "invalid", report, value: undefined, hasShortNumbers: false };
}

/** The schema without any tool definition around it. Throws if it does not load. */
export function schemaJson(schema: SchemaText): string {
  const engine = checkingEngine();
  return engine.run(() =>
    engine.take(engine.exports.holdform_schema_json(engine.schema(schema), engine.error)),
  );
}

/** What `lint --json` prints. */
export function lintSchema(schema: SchemaText, dialect?: string): string {
  const engine = checkingEngine();
  const options = schemaOptions(schema, { dialect });
  return engine.run(() => {
    const { pointer, size } = engine.text(schema.text);
    return engine.take(
      engine.exports.holdform_lint(pointer, size, engine.options(options), engine.error),
    );
  });
}

export function compileSchema(
  schema: SchemaText,
  dialect: string,
  {
    flatten,
    enforceLimits,
  }: { flatten?: number | undefined; enforceLimits?: boolean | undefined } = {},
): string {
  const engine = checkingEngine();
  const options = JSON.stringify({ dialect, flatten, enforce_limits: enforceLimits });
  return engine.run(() =>
    engine.take(
      engine.exports.holdform_compile(engine.schema(schema), engine.options(options), engine.error),
    ),
  );
}
