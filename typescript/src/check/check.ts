import { checkResponse, type EngineCheckOptions, type EngineVerdict } from "../engine/index.js";
import { Arbiter } from "../schema/arbiter.js";
import { publicError } from "../schema/errors.js";
import { parseExact } from "../schema/numbers.js";
import { type Prepared, prepare } from "../schema/prepare.js";
import type { Infer, SchemaLike } from "../schema/types.js";
import { type CheckOptions, type ResponseLike, refuseUnknown } from "./options.js";
import { validVerdict, verdictFrom } from "./report.js";
import { contentOf, type Given } from "./response.js";
import { against } from "./rounded.js";
import type { Verdict } from "./verdict.js";

const NONE: readonly never[] = [];

/** One response on its way to a verdict. It is judged again whenever the arbiter was pending. */
class Checking {
  readonly #schema: Prepared;
  readonly #response: Given;
  readonly #options: CheckOptions | undefined;
  readonly arbiter: Arbiter | undefined;

  constructor(
    response: ResponseLike,
    schema: SchemaLike,
    options: CheckOptions | undefined,
    mayWait: boolean,
  ) {
    this.#response = contentOf(response);
    if (options) refuseUnknown(options, "check");
    this.#options = options;
    this.#schema = prepare(schema, options);
    this.arbiter = this.#schema.judge && new Arbiter(this.#schema.judge, mayWait);
  }

  get #opinions(): readonly ResponseLike[] {
    const given = this.#options?.secondOpinion ?? NONE;
    return Array.isArray(given) ? given : [given];
  }

  /** Nothing if the arbiter must settle first. */
  verdict<T>(): Verdict<T> | undefined {
    const opinions = this.#opinions.map((opinion) =>
      this.#judge(contentOf(opinion), { ...this.#engineOptions(), finishReason: undefined }, true),
    );
    const options = this.#engineOptions();
    const reports = opinions.length > 0 && opinions.map(({ report }) => report as string);
    const judged = this.#judge(
      this.#response,
      reports ? { ...options, opinions: reports } : options,
    );
    const { arbiter } = this;
    if (arbiter?.pending) return undefined;
    if (reports) warnOfEmpty(opinions);

    if (judged.report === undefined) {
      if (arbiter) return validVerdict(arbiter.value as T);
      const json = judged.value as string;
      return validVerdict(judged.hasShortNumbers ? JSON.parse(json) : (parseExact(json) as T));
    }
    const { content, isParsed } = this.#response;
    const response = typeof content === "string" && !isParsed ? content : undefined;
    const texts = { response, source: options?.source };
    return verdictFrom(
      parseExact(judged.report) as object,
      texts,
      arbiter as Arbiter<T> | undefined,
    );
  }

  #engineOptions(): EngineCheckOptions | undefined {
    if (!this.#options) return undefined;
    const { strict, accept, finishReason, dialect, flatten, doubts, source } = this.#options;
    if (source !== undefined && typeof source !== "string") {
      throw new TypeError(`a source is a string, not ${source === null ? "null" : typeof source}`);
    }
    return {
      strict,
      accept: typeof accept === "string" ? [accept] : accept,
      finishReason: finishReason ?? undefined,
      dialect,
      flatten,
      doubts,
      source,
    };
  }

  #judge(
    { content, isParsed, rounded }: Given,
    options?: EngineCheckOptions,
    wantsReport = false,
  ): EngineVerdict {
    const all = isParsed ? { ...options, form: "json" as const } : options;
    try {
      const judged = checkResponse(this.#schema, content, all, this.arbiter, wantsReport);
      if (!rounded?.size || !hasValue(judged)) return judged;
      const doubted = checkResponse(this.#schema, content, all, against(rounded), wantsReport);
      return hasValue(doubted) ? judged : doubted;
    } catch (error) {
      throw publicError(error);
    }
  }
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
  const checking = new Checking(response, schema, options, true);
  for (;;) {
    const verdict = checking.verdict<Infer<S>>();
    if (verdict) return verdict;
    await checking.arbiter?.settle();
  }
}
