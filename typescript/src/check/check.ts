import { checkResponse, type EngineCheckOptions, type EngineVerdict } from "../engine/index.js";
import { Arbiter } from "../schema/arbiter.js";
import { publicError } from "../schema/errors.js";
import { parseExact } from "../schema/numbers.js";
import { type Prepared, prepare } from "../schema/prepare.js";
import type { Infer, SchemaLike } from "../schema/types.js";
import { type CheckOptions, type ResponseLike, refuseUnknown } from "./options.js";
import { recoveredVerdict, validVerdict, verdictFrom } from "./report.js";
import { contentOf, type Given } from "./response.js";
import { against } from "./rounded.js";
import type { Verdict } from "./verdict.js";

/** One response on its way to a verdict. It is judged again whenever the arbiter was pending. */
class Checking<T> {
  readonly #schema: Prepared;
  readonly #response: Given;
  readonly #options: EngineCheckOptions | undefined;
  readonly #opinions: readonly Given[] | undefined;
  readonly arbiter: Arbiter<T> | undefined;

  constructor(
    response: ResponseLike,
    schema: SchemaLike,
    options: CheckOptions | undefined,
    mayWait: boolean,
  ) {
    this.#response = contentOf(response);
    this.#options = options && engineOptions(options);
    const opinions = options?.secondOpinion ?? undefined;
    this.#opinions =
      opinions === undefined
        ? undefined
        : (Array.isArray(opinions) ? opinions : [opinions]).map(contentOf);
    this.#schema = prepare(schema, options);
    this.arbiter = this.#schema.judge && new Arbiter(this.#schema.judge, mayWait);
  }

  /** Nothing if the arbiter must settle first. */
  verdict(): Verdict<T> | undefined {
    if (this.#opinions?.length) return this.#compared(this.#opinions);
    // Bytes may have changed by the time that the findings are read.
    const judged = this.#judge(
      this.#response,
      this.#options,
      typeof this.#response.content !== "string",
    );
    const { arbiter } = this;
    if (arbiter?.pending) return undefined;
    if (judged.report !== undefined) return this.#reported(judged);

    const parse = judged.hasShortNumbers ? JSON.parse : parseExact;
    const value: T = arbiter ? arbiter.value : parse(judged.value as string);
    if (judged.outcome === "valid") return validVerdict(value);
    // The arbiter remembers its rulings, so the user's schema does not run again.
    return recoveredVerdict(value, () =>
      this.#reported(this.#judge(this.#response, this.#options, true)),
    );
  }

  #compared(given: readonly Given[]): Verdict<T> | undefined {
    const ofOpinions = { ...this.#options, finishReason: undefined };
    const opinions = given.map((opinion) => this.#judge(opinion, ofOpinions, true));
    const reports = opinions.map(({ report }) => report as string);
    const judged = this.#judge(this.#response, { ...this.#options, opinions: reports }, true);
    if (this.arbiter?.pending) return undefined;
    warnOfEmpty(opinions);
    return this.#reported(judged);
  }

  #reported({ report, foundText }: EngineVerdict): Verdict<T> {
    const { content } = this.#response;
    const response = foundText ?? (typeof content === "string" ? content : undefined);
    const texts = { response, source: this.#options?.source };
    return verdictFrom(parseExact(report as string) as object, texts, this.arbiter);
  }

  #judge(
    { content, isParsed, rounded }: Given,
    options: EngineCheckOptions | undefined,
    wantsReport: boolean,
  ): EngineVerdict {
    const all = isParsed ? { ...options, form: "json" as const } : options;
    try {
      const judged = checkResponse(this.#schema, content, all, this.arbiter, wantsReport);
      if (!rounded?.size || !hasValue(judged)) return judged;
      const doubted = checkResponse(this.#schema, content, all, against(rounded), wantsReport);
      return hasValue(doubted) ? judged : doubted;
    } catch (error) {
      throw publicError(error, this.#schema.isGenerated);
    }
  }
}

function engineOptions(options: CheckOptions): EngineCheckOptions {
  refuseUnknown(options, "check");
  const { strict, accept, finishReason, dialect, flatten, doubts, source } = options;
  if (source !== undefined && typeof source !== "string") {
    throw new TypeError(`a source is a string, not ${source === null ? "null" : typeof source}`);
  }
  return {
    strict,
    accept: accept === undefined ? undefined : [accept].flat(),
    finishReason: finishReason ?? undefined,
    dialect,
    flatten,
    doubts,
    source,
  };
}

function hasValue({ outcome }: EngineVerdict): boolean {
  return outcome === "valid" || outcome === "recovered";
}

/** Nothing in the verdict shows that a value went unchecked for want of an opinion. */
function warnOfEmpty(opinions: readonly EngineVerdict[]): void {
  for (const [index, opinion] of opinions.entries()) {
    const { outcome } = opinion;
    if (hasValue(opinion) || outcome === "not_found") continue;
    console.warn(
      `holdform: second opinion ${index + 1} has no value (${outcome}), so it is left out`,
    );
  }
}

/**
 * Judges a model's response against a schema: a value, or every reason why there is none. A bad
 * response never throws. A schema that cannot be used throws SchemaError.
 */
export function check<S extends SchemaLike>(
  response: ResponseLike,
  schema: S,
  options?: CheckOptions,
): Verdict<Infer<S>> {
  return new Checking(response, schema, options, false).verdict() as Verdict<Infer<S>>;
}

/** As `check`, for a schema that has async refinements or transforms. */
export async function checkAsync<S extends SchemaLike>(
  response: ResponseLike,
  schema: S,
  options?: CheckOptions,
): Promise<Verdict<Infer<S>>> {
  const checking = new Checking<Infer<S>>(response, schema, options, true);
  for (;;) {
    const verdict = checking.verdict();
    if (verdict) return verdict;
    await checking.arbiter?.settle();
  }
}
