// One call of the model by the SDK, with its retries. The engine decides all; this sends the
// requests, waits for refinements and writes the journal's lines.
import { verdictFrom } from "../check/report.js";
import type { Rejected } from "../check/verdict.js";
import { openJournal } from "../client/journal.js";
import { warn } from "../client/settings.js";
import { follow, sleep, unlessAborted } from "../client/waiting.js";
import { OutputRejected } from "./errors.js";
import { handOver } from "./handover.js";
import { Interrupted } from "./interrupted.js";
import type { Settings } from "./options.js";
import { type Progress, progressOf } from "./progress.js";
import { type Decision, decideLeniently } from "./relay.js";
import {
  isOwnCall,
  type Model,
  type Params,
  type Reply,
  textOf,
  totalUsage,
  type Usage,
} from "./sdk.js";
import { messagesOf } from "./turns.js";

export class Steps {
  readonly #settings: Settings;
  readonly #interrupted = new Interrupted<Progress>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Nothing if the call has no schema. The step must be closed. */
  begin(params: Params, model: Model): Step | undefined {
    const progress =
      this.#interrupted.take(model, params) ?? progressOf(this.#settings, params, model);
    if (!progress) return undefined;
    const keep = () => this.#interrupted.keep(model, params, progress);
    return new Step(this.#settings, params, progress, keep);
  }
}

export class Step {
  readonly #settings: Settings;
  readonly #params: Params;
  readonly #progress: Progress;
  readonly #keepProgress: () => void;
  readonly #scope = new AbortController();
  readonly #forgetSignal: () => void;
  #sent = 0;

  /** A journal that cannot be written is an error now, before anything is paid for. */
  constructor(settings: Settings, params: Params, progress: Progress, keepProgress: () => void) {
    const { journal } = settings.options;
    this.#settings = settings;
    this.#params = params;
    this.#progress = progress;
    this.#keepProgress = keepProgress;
    if (journal !== undefined) openJournal(journal).close();
    this.#forgetSignal = follow(params.abortSignal ? [params.abortSignal] : [], this.#scope);
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  get isFirst(): boolean {
    return this.#progress.received.length === 0;
  }

  get isOver(): boolean {
    const { decision } = this.#progress;
    return decision !== undefined && !decision.retry;
  }

  /** Whether the text of a reply may be taken back. */
  get judgesText(): boolean {
    const { output, tool_choice } = this.#progress.question;
    return output !== undefined || tool_choice !== "auto";
  }

  /** Sends the next request. Gives nothing if a retry was turned down, and the step can go on. */
  async send<T>(request: (params: Params) => PromiseLike<T>): Promise<T | undefined> {
    const { decision, received } = this.#progress;
    let params = this.#params;
    if (decision?.retry) {
      await sleep(decision.wait, this.signal);
      const { turns, max_tokens: maxOutputTokens } = decision.retry;
      const prompt = [...params.prompt, ...messagesOf(turns, received)];
      params = { ...params, prompt, maxOutputTokens, abortSignal: this.signal };
    }
    this.#sent = Date.now();
    try {
      return await request(params);
    } catch (error) {
      if (this.isFirst || this.signal.aborted) throw error;
      if (Object(error).isRetryable) this.#keepProgress();
      else if (await this.#getsOver(error)) return undefined;
      throw error;
    }
  }

  async take(reply: Reply): Promise<void> {
    this.#progress.received.push({ sent: this.#sent, ended: Date.now(), reply });
    const hasCalls = this.#replies().some((each) => each?.content.some(isOwnCall));
    const passes = !hasCalls && awaitsProvider(reply);
    this.#progress.decision = passes ? { lines: [], calls: [] } : await this.#decide();
  }

  /** Of all replies so far, and of one that was not taken. */
  usageWith(reply?: Reply): Usage {
    return totalUsage([...this.#replies(), reply].flatMap((each) => each?.usage ?? []));
  }

  /** Once the step is over. With an `error`, the reply's content must not reach the SDK. */
  result(): { reply: Reply; error?: OutputRejected } {
    const { question, decision } = this.#progress;
    if (!decision || decision.retry) throw new Error("the step is not over");
    const replies = this.#replies();
    const reply = handOver(question, replies, decision);
    const last = { ...(replies.findLast(Boolean) as Reply), usage: reply.usage };
    const hasValue = decision.value !== undefined || decision.calls.length > 0;
    if (!question.output || hasValue || awaitsProvider(last)) return { reply };
    const verdict =
      decision.verdict && (verdictFrom(decision.verdict, { response: textOf(last) }) as Rejected);
    const reason = verdict ? reasonOf(verdict) : (decision.error ?? "there is no answer");
    return { reply, error: new OutputRejected(reason, last, verdict) };
  }

  cancel(reason: unknown): void {
    this.#scope.abort(reason);
  }

  close(): void {
    this.#forgetSignal();
  }

  #replies(): (Reply | undefined)[] {
    return this.#progress.received.map(({ reply }) => reply);
  }

  /** The fault may lie with what the retry added, such as a higher token cap. */
  async #getsOver(error: unknown): Promise<boolean> {
    const { statusCode: status, responseBody: body } = Object(error);
    if (typeof status !== "number" || status < 400) return false;
    const { received } = this.#progress;
    received.push({ sent: this.#sent, ended: Date.now(), status, body: body ?? "" });
    const decision = await this.#decide();
    const isFatal = !decision.retry && decision.error !== undefined;
    if (isFatal) received.pop();
    else this.#progress.decision = decision;
    return !isFatal;
  }

  /** However this ends, the last reply has gone to the journal. */
  async #decide(): Promise<Decision> {
    const { question, received, reviews } = this.#progress;
    const tell = (message: string) => warn(this.#settings.options, message);
    for (;;) {
      const decision = decideLeniently(question, received, tell);
      if (!("unjudged" in decision)) {
        await this.#record(decision.lines);
        for (const caveat of decision.caveats ?? []) tell(caveat);
        return decision;
      }
      try {
        const pending = reviews.find((each) => each.pending)?.pending;
        await unlessAborted(pending ?? Promise.reject(new Error(decision.unjudged)), this.signal);
      } catch (error) {
        await this.#record(decision.lines);
        throw error;
      }
    }
  }

  /** The file is not kept open, since a program may drop a stream without ending it. */
  async #record(lines: readonly string[]): Promise<void> {
    const { options } = this.#settings;
    const { journal: given } = options;
    if (given === undefined || lines.length === 0) return;
    const write = async (line: string) => {
      try {
        const journal = openJournal(given);
        try {
          await journal.write(line);
        } finally {
          journal.close();
        }
      } catch (error) {
        // That must not cost the answer.
        warn(options, `cannot write the journal: ${String(error)}`);
      }
    };
    // All lines are handed over before any is awaited, so that an abort loses none.
    await unlessAborted(Promise.all(lines.map(write)), this.signal);
  }
}

/** The provider goes on with its own tools in the next step, so there is no answer to judge yet. */
function awaitsProvider({ content, finishReason }: Reply): boolean {
  const calls = content.filter(({ type }) => type === "tool-call");
  if (calls.length === 0 || !calls.every((call) => call.providerExecuted)) return false;
  return (
    finishReason.unified === "tool-calls" ||
    finishReason.raw === "pause_turn" ||
    content.some(({ type }) => type === "tool-approval-request")
  );
}

function reasonOf({ outcome, findings }: Rejected): string {
  const faults = findings.filter(({ recovered, warning }) => !recovered && !warning).slice(0, 10);
  const lines = faults.map(
    ({ path, message }) => `\n  ${path && `${JSON.stringify(path)}: `}${message}`,
  );
  return `the last answer was ${outcome.replace("_", " ")}${lines.join("")}`;
}
