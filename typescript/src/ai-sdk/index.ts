// Middleware for the Vercel AI SDK. docs/typescript/ai-sdk.md describes it.

// The package's conditions pick the entry that loads the engine in this runtime.
import "holdform";
import { type MiddlewareOptions, settingsFrom } from "./options.js";
import type { Model, Params } from "./sdk.js";
import { Steps } from "./step.js";
import { streamStep } from "./stream.js";

export { OutputRejected } from "./errors.js";
export type { MiddlewareOptions };

/** It fits the `middleware` of `wrapLanguageModel`, in AI SDK 6 and 7. */
export interface HoldformMiddleware {
  /** AI SDK 6 demands this version, and 7 takes any. */
  readonly specificationVersion: "v3";
  wrapGenerate<Result>(call: Wrapped & { doGenerate: () => PromiseLike<Result> }): Promise<Result>;
  wrapStream<Result>(call: Wrapped & { doStream: () => PromiseLike<Result> }): Promise<Result>;
}

interface Wrapped {
  params: object;
  model: object;
}

/** Recovers and judges a model's outputs and tool calls, and asks again for those that fail. */
export function holdformMiddleware(options: MiddlewareOptions = {}): HoldformMiddleware {
  const steps = new Steps(settingsFrom(options));
  return {
    specificationVersion: "v3",
    async wrapGenerate<Result>(call: Wrapped & { doGenerate: () => PromiseLike<Result> }) {
      const model = call.model as Model;
      const step = steps.begin(call.params as Params, model);
      if (!step) return call.doGenerate();
      try {
        while (!step.isOver) {
          const reply = await step.send((params) => model.doGenerate(params));
          if (reply) await step.take(reply);
        }
        const { reply, error } = step.result();
        if (error) throw error;
        return reply as Result;
      } finally {
        step.close();
      }
    },
    async wrapStream<Result>(call: Wrapped & { doStream: () => PromiseLike<Result> }) {
      const model = call.model as Model;
      const step = steps.begin(call.params as Params, model);
      return step ? ((await streamStep(step, model)) as Result) : call.doStream();
    },
  };
}
