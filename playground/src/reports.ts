// What the page asks of its worker, and what it gets back. A report is cut to the size that the page
// shows, so that no input makes much work for the page's own thread.

import type { Outcome } from "holdform";
import type { Texts } from "./examples.js";

/** The start and the end of a part of a text, as `slice` takes them. */
export type Span = readonly [number, number];

/** The first items of a list, and how many it has in all. */
export interface Listed<Item> {
  items: Item[];
  total: number;
}

export interface Place {
  span: Span;
  line: number;
}

export interface FindingRow {
  category: string;
  path: string;
  message: string;
  recovered: boolean;
  place: Place | undefined;
}

export interface EvidenceRow {
  path: string;
  text: string;
  match: "exact" | "normalized" | "fuzzy";
  place: Place;
}

export interface Judged {
  kind: "judged";
  outcome: Outcome;
  /** As JSON. */
  value: string | undefined;
  feedback: string | undefined;
  findings: Listed<FindingRow>;
  faults: number;
  /** Undefined without a source. */
  evidence: Listed<EvidenceRow> | undefined;
  ungrounded: Listed<string>;
}

export interface BrokenSchema {
  kind: "broken schema";
  message: string;
  place: Place | undefined;
}

export type CheckReport = Judged | BrokenSchema | { kind: "empty"; box: "schema" | "response" };

export interface ProblemRow {
  level: "rejected" | "unenforced" | "advice";
  path: string;
  message: string;
  fix: string;
}

export interface DialectReport {
  name: string;
  rejected: number;
  unenforced: number | "all";
  problems: Listed<ProblemRow>;
  compiled: { json: string } | { error: string };
}

export interface ProvidersReport {
  kind: "providers";
  advice: Listed<ProblemRow>;
  dialects: DialectReport[];
}

export interface Jobs {
  check: { input: Texts; report: CheckReport };
  /** There is no report on an empty box. */
  providers: { input: string; report: ProvidersReport | BrokenSchema | undefined };
}

export interface Request<Job extends keyof Jobs> {
  job: Job;
  input: Jobs[Job]["input"];
}

export type Reply<Job extends keyof Jobs> = { report: Jobs[Job]["report"] } | { error: string };
