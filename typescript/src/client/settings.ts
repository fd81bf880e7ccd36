// Checks options, and parts those of the engine from those of the platform. No message quotes a
// value, which could be a key.
import { stringifyExact } from "../schema/numbers.js";
import { nameOf } from "./keys.js";
import type { CallOptions } from "./options.js";
import { fileSystem } from "./platform.js";
import { printable } from "./printable.js";
import type { Network } from "./transfer.js";
import { longestDelay } from "./waiting.js";

type Rule = [holds: (value: unknown) => boolean, wanted: string];

const isText = (value: unknown) => typeof value === "string";
const isFunction = (value: unknown) => typeof value === "function";
/** The entries of a Map or of Headers would be lost in silence. */
const isRecord = (value: unknown) => Object.prototype.toString.call(value) === "[object Object]";

const text: Rule = [isText, "a string"];
const texts: Rule = [(value) => [value].flat().every(isText), "a string or an array of strings"];
const flag: Rule = [(value) => typeof value === "boolean", "true or false"];
const record: Rule = [isRecord, "a plain object"];
const callback: Rule = [isFunction, "a function"];
const between = (least: number, most: number, what = "a number"): Rule => [
  (value) => typeof value === "number" && value >= least && value <= most,
  `${what} from ${least} to ${most}`,
];
const whole = (least: number, most: number): Rule => {
  const [holds, wanted] = between(least, most, "a whole number");
  return [(value) => Number.isInteger(value) && holds(value), wanted];
};
const milliseconds = between(1, longestDelay, "milliseconds");
/** Whatever reads the option checks it. */
const checkedLater: Rule = [() => true, ""];

/** These go to the engine as they are, under its spelling of their names. */
const engineRules = {
  baseUrl: text,
  headers: record,
  extraBody: record,
  mode: text,
  maxTokens: whole(1, 100_000_000),
  temperature: between(0, 100),
  stream: flag,
  thinkFirst: flag,
  flatten: whole(0, 1000),
  enforceLimits: flag,
  maxAttempts: whole(1, 1000),
  maxTransportRetries: whole(0, 1000),
  fallback: texts,
  secondOpinion: texts,
  chunk: whole(1, 100_000_000),
  doubts: text,
  strict: flag,
  accept: texts,
};

const rules: Record<keyof CallOptions, Rule> = {
  ...engineRules,
  apiKey: [(value) => isText(value) || isFunction(value), "a string or a function"],
  dangerouslyAllowBrowser: flag,
  providers: [(value) => isText(value) || isRecord(value), "a path or a plain object"],
  name: text,
  system: text,
  source: [isText, "the text of a document, as a string"],
  formats: flag,
  draft: checkedLater,
  journal: [
    (value) => isText(value) || isFunction(value) || value instanceof URL,
    "a path or a function",
  ],
  labels: record,
  onAttempt: callback,
  onWarning: callback,
  fetch: callback,
  concurrency: whole(1, 10_000),
  timeout: milliseconds,
  idleTimeout: milliseconds,
  maxReplyBytes: whole(1, 256 << 20),
  signal: [(value) => isFunction(Object(value).addEventListener), "an AbortSignal"],
};

/** `given` on top of `base`. Throws TypeError. */
export function withOptions(base: CallOptions, given: CallOptions): CallOptions {
  const options: Record<string, unknown> = { ...base };
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`no option is named ${name}; there are ${Object.keys(rules).join(", ")}`);
    }
    const [holds, wanted] = rules[name as keyof CallOptions];
    if (value === undefined) continue;
    if (!holds(value)) throw new TypeError(`${name} takes ${wanted}`);
    options[name] = value;
  }
  for (const name of ["extraBody", "labels"] as const) {
    if (given[name]) options[name] = { ...base[name], ...given[name] };
  }
  if (given.headers) {
    const headers = Object.entries(given.headers).map(([name, value]) => [
      name.toLowerCase(),
      value,
    ]);
    options.headers = { ...base.headers, ...Object.fromEntries(headers) };
  }
  return options;
}

function providerRows(providers: CallOptions["providers"]): object | undefined {
  if (!providers) return undefined;
  if (typeof providers !== "string") return { file: "providers", text: JSON.stringify(providers) };
  const bytes = fileSystem("give providers the rows as an object").readFileSync(providers);
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
  return { file: providers, text: new TextDecoder(encoding).decode(bytes) };
}

/** As JSON, with the names of src/client/host/call_options.cpp. */
export function engineOptions(model: string, options: CallOptions): string {
  const { apiKey } = options;
  const written: Record<string, unknown> = {
    model,
    api_key: typeof apiKey === "string" ? apiKey : null,
    key_function: typeof apiKey === "function" ? nameOf(apiKey) : null,
    from_browser: options.dangerouslyAllowBrowser ?? null,
    providers: providerRows(options.providers) ?? null,
  };
  for (const [name, rule] of Object.entries(engineRules)) {
    const value = options[name as keyof typeof engineRules];
    const snakeCase = name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    if (value !== undefined) written[snakeCase] = rule === texts ? [value].flat() : value;
  }
  return stringifyExact(written);
}

export function networkOf(options: CallOptions): Network {
  return {
    fetch: options.fetch ?? ((url, init) => fetch(url, init)),
    streams: options.stream ?? false,
    timeout: options.timeout ?? 1_800_000,
    // A plain call is silent until the model has finished.
    idleTimeout: options.idleTimeout ?? (options.stream ? 180_000 : (options.timeout ?? 600_000)),
    maxReplyBytes: options.maxReplyBytes ?? 64 << 20,
  };
}

/** A hook that fails must cost neither the value nor the warning. */
export function warn({ onWarning }: CallOptions, message: string): void {
  const words = printable(message);
  if (!onWarning) console.warn("holdform: %s", words);
  else {
    new Promise((resolve) => resolve(onWarning(words))).catch((error) => {
      warn({}, `${message} (onWarning threw ${String(error)})`);
    });
  }
}
