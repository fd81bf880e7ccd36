// The JSON of `holdform_call_advance`, which docs/extract/c-client.md explains.
import type { Failure } from "./errors.js";
import type { Renewal } from "./keys.js";
import type { Change, DryRun, LeftOutOpinion } from "./results.js";
import type { Fault, HttpRequest } from "./transfer.js";

export type CallEvent =
  | { event: "next" | "stop" | "item" | "dry_run" }
  | ({ exchange: number } & (
      | { event: "body" | "end" | "timer" | "digest" | "cancel" | "partial" }
      | { event: "head"; status: number; headers: Record<string, string> }
      | ({ event: "fault" } & Fault)
      | ({ event: "key" } & Renewal)
    ));

type Action =
  | ({ action: "send" } & HttpRequest)
  | { action: "wait" | "renew"; milliseconds: number }
  | { action: "hash"; text: string; key?: number[] }
  | { action: "result"; result: WrittenResult; retracted?: number }
  | { action?: "listen" | "close" | "none" };

export type Step = Action & {
  answers: { line: string; attempt?: WrittenAttempt }[];
  notices: string[];
  exchange?: number;
  partial?: string;
  attempt?: number;
  item?: string;
  request?: DryRun;
};

export interface WrittenUsage {
  input_tokens: number;
  output_tokens: number;
  cached_tokens?: number;
  cache_write_tokens?: number;
  reasoning_tokens?: number;
}

export interface WrittenAttempt {
  number: number;
  run_id: string;
  model: string;
  mode: string;
  response: string;
  verdict: object;
  feedback?: string;
  finish_reason?: string;
  request_id?: string;
  served_model?: string;
  usage: WrittenUsage;
  latency_ms: number;
  is_opinion: boolean;
  part?: number;
}

export interface WrittenError {
  kind: Failure["kind"];
  message: string;
  status?: number;
  model?: string;
  request_id?: string;
}

export interface WrittenResult {
  /** What `holdform extract --json` prints. */
  report: {
    model: string;
    attempts: number;
    usage: WrittenUsage;
    served_model?: string;
    request_id?: string;
    refusal?: string;
    changed?: Change[];
    parts?: number;
    failed_part?: { number: number };
    opinions_left_out?: LeftOutOpinion[];
  };
  error?: WrittenError;
  response?: string;
  value?: string;
  /** The user's own words, if values were held to those. */
  source?: string;
}
