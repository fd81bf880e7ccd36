// Turns what the engine knows of a prompt into attempts, and into a value or an error.
import { verdictFrom } from "../check/report.js";
import type { Finding } from "../check/verdict.js";
import { type History, Invalid, NotFound, ProviderError, Refused, Truncated } from "./errors.js";
import type { WrittenAttempt, WrittenError, WrittenResult, WrittenUsage } from "./protocol.js";
import type { Attempt, Extraction, Usage } from "./results.js";

const mostQuoted = 300;
const mostListed = 10;

function usageFrom(usage: Partial<WrittenUsage>): Usage {
  return {
    inputTokens: usage.input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
    cachedTokens: usage.cached_tokens ?? 0,
    cacheWriteTokens: usage.cache_write_tokens ?? 0,
    reasoningTokens: usage.reasoning_tokens ?? 0,
  };
}

export function attemptFrom(written: WrittenAttempt, index: number | undefined): Attempt {
  const { response } = written;
  const { outcome, findings } = verdictFrom({ ...written.verdict, evidence: [] }, { response });
  return {
    number: written.number,
    runId: written.run_id,
    index,
    model: written.model,
    mode: written.mode,
    response,
    outcome,
    findings,
    feedback: written.feedback,
    finishReason: written.finish_reason,
    usage: usageFrom(written.usage),
    milliseconds: written.latency_ms,
    isOpinion: written.is_opinion,
    part: written.part,
    requestId: written.request_id,
    servedModel: written.served_model,
  };
}

export function providerError(
  { message, kind, status, model, request_id }: WrittenError,
  history: History = { attempts: [], usage: usageFrom({}), findings: [] },
): ProviderError {
  return new ProviderError(message, history, { kind, status, model, requestId: request_id });
}

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

function listed(findings: readonly Finding[]): string {
  const lines = findings
    .slice(0, mostListed)
    .map(({ path, message }) => (path ? `${JSON.stringify(path)}: ${message}` : message));
  if (findings.length > mostListed) lines.push(`and ${findings.length - mostListed} more`);
  return lines.map((line) => `\n  ${line}`).join("");
}

const pathsOf = (places: readonly { path: string }[]) =>
  places.map(({ path }) => JSON.stringify(path)).join(", ");

function failureOf(outcome: string, report: WrittenResult["report"], history: History): Error {
  const part = report.failed_part?.number;
  const model = (part ? `part ${part} of ${report.parts}: ` : "") + report.model;
  const own = history.attempts.filter((each) => !each.isOpinion && each.part === part);
  const tries = counted(own.length, "attempt");
  if (outcome === "refused") {
    const words = JSON.stringify(report.refusal?.slice(0, mostQuoted));
    return new Refused(`${model} refused: ${words}`, history);
  }
  if (outcome === "truncated") {
    return new Truncated(`${model}: the answer was cut off, after ${tries}`, history);
  }
  if (outcome === "not_found") {
    const paths = pathsOf(history.findings.filter((each) => each.category === "not_found"));
    return new NotFound(`${model} found nothing in the source for ${paths}`, history);
  }
  const reason =
    report.parts && !part
      ? `the answers about the ${report.parts} parts do not hold together`
      : `no answer held in ${tries}`;
  const faults = history.findings.filter((each) => !each.recovered && !each.warning);
  return new Invalid(`${model}: ${reason}${listed(faults)}`, history);
}

/** Throws an ExtractionError if there is no value. `output` is the schema's, if it has a judge. */
export function extractionFrom<T>(
  { report, error, response = "", value = "", source: words }: WrittenResult,
  attempts: Attempt[],
  source: string | undefined,
  output: { value: T } | undefined,
): Extraction<T> {
  const usage = usageFrom(report.usage);
  if (error) throw providerError(error, { attempts, usage, findings: [] });
  const verdict = verdictFrom<T>(report, { response, source: source ?? words }, output);
  const { findings, evidence } = verdict;
  if (!verdict.ok) throw failureOf(verdict.outcome, report, { attempts, usage, findings });
  return {
    value: verdict.value,
    json: value,
    attempts,
    usage,
    findings,
    evidence,
    changed: report.changed ?? [],
    opinionsLeftOut: report.opinions_left_out ?? [],
    model: report.model,
    servedModel: report.served_model,
    requestId: report.request_id,
  };
}

/** What a bare value cannot say of itself. */
export function caveatsOf({ changed, findings }: Extraction<unknown>): string[] {
  const doubts = findings.filter((each) => each.warning);
  return [
    ...(changed.length > 0 ? [`a retry changed the value at ${pathsOf(changed)}`] : []),
    ...(doubts.length > 0 ? [`the value is in doubt:${listed(doubts)}`] : []),
  ];
}
