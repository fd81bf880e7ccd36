import type { Rejected } from "../check/verdict.js";
import { printable } from "../client/printable.js";
import { type Reply, textOf } from "./sdk.js";

/** The SDK's `isInstance` looks for these, so that it knows errors from other packages. */
const marks = ["vercel.ai.error", "vercel.ai.error.AI_NoObjectGeneratedError"].map(Symbol.for);

/**
 * No answer held. The SDK's `NoObjectGeneratedError.isInstance` is true of it, and it has the same
 * fields, so a program's handling of that error goes on working.
 */
export class OutputRejected extends Error {
  override readonly name = "OutputRejected";
  /** Of the last answer. It is absent if the last reply held no answer. */
  readonly verdict: Rejected | undefined;
  /** The last answer. */
  readonly text: string;
  readonly finishReason: string;
  readonly response: { id?: string; modelId?: string } | undefined;
  /** Of all attempts. */
  readonly usage;

  constructor(reason: string, last: Reply, verdict?: Rejected) {
    super(printable(`No object generated: ${reason}`));
    for (const mark of marks) Object.defineProperty(this, mark, { value: true });
    this.verdict = verdict;
    this.text = textOf(last);
    this.finishReason = last.finishReason.unified;
    this.response = last.response;
    const { inputTokens: input, outputTokens: output } = last.usage;
    this.usage = {
      inputTokens: input.total,
      inputTokenDetails: {
        noCacheTokens: input.noCache,
        cacheReadTokens: input.cacheRead,
        cacheWriteTokens: input.cacheWrite,
      },
      outputTokens: output.total,
      outputTokenDetails: { textTokens: output.text, reasoningTokens: output.reasoning },
      totalTokens: input.total === undefined ? output.total : input.total + (output.total ?? 0),
    };
  }
}
