// The options of a client, which each call may override.
import type { Recovery } from "../check/options.js";
import type { SchemaOptions } from "../schema/types.js";
import type { JournalOption } from "./journal.js";
import type { KeyFunction } from "./keys.js";
import type { Attempt } from "./results.js";
import type { Fetch } from "./transfer.js";

/** An option that is `undefined` counts as not given. */
type Optional<T> = { [Name in keyof T]?: T[Name] | undefined };

interface Shared extends SchemaOptions {
  baseUrl: string;
  /** A function is asked again only once its key has expired or been refused. */
  apiKey: string | KeyFunction;
  /** Tells Anthropic that you mean to have a key in a web page, where any visitor can read it. */
  dangerouslyAllowBrowser: boolean;
  headers: Readonly<Record<string, string>>;
  /** Merged deeply into the body of each request. A null removes a field. */
  extraBody: Readonly<Record<string, unknown>>;
  /** Rows that add providers or change them. In Node, also the path of a file with such rows. */
  providers: string | Readonly<Record<string, object>>;

  mode: "auto" | "native" | "tool" | "json" | "prompt";
  /** The name of the schema, for the provider and the journal. The default is its title. */
  name: string;
  system: string;
  maxTokens: number;
  temperature: number;
  /** Streams the answer, so that one that cannot become valid is given up on early. */
  stream: boolean;
  thinkFirst: boolean;
  flatten: number;
  enforceLimits: boolean;

  /** The most answers to ask of each model. The default is 3. */
  maxAttempts: number;
  /** The most retries after rate limits, outages and time-outs. The default is 5. */
  maxTransportRetries: number;
  /** Models that take over when the one before is exhausted or down. */
  fallback: string | readonly string[];
  /** Models that are asked the same, one of which must share each value. */
  secondOpinion: string | readonly string[];
  /** Asks about a longer source in parts of about this many characters. */
  chunk: number;
  doubts: "reject" | "warn";
  strict: boolean;
  accept: Recovery | readonly Recovery[];

  journal: JournalOption;
  /** Further fields for each line of the journal. */
  labels: Readonly<Record<string, unknown>>;
  /** Is awaited. What it throws ends the call. */
  onAttempt: (attempt: Attempt) => unknown;
  /** Hears of waits, fallbacks and the like. The default is `console.warn`. */
  onWarning: (message: string) => void;

  fetch: Fetch;
  /** The most requests at a time, for one call or one batch. The default is 4. */
  concurrency: number;
  /** Milliseconds for one request and its whole reply. */
  timeout: number;
  /** Milliseconds in which nothing arrives. */
  idleTimeout: number;
  maxReplyBytes: number;
  signal: AbortSignal;
}

export interface ClientOptions extends Optional<Shared> {
  /** The variables to take keys and addresses from, in place of `process.env`. */
  env?: object | undefined;
}

export interface CallOptions extends Optional<Shared> {
  /** The text of a document. It is sent, and each string and number must be found in it. */
  source?: string | undefined;
}
