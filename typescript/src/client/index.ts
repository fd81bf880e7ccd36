export { type BatchOptions, Client, type ItemOf } from "./client.js";
export {
  ExtractionError,
  InputError,
  Invalid,
  NotFound,
  ProviderError,
  Refused,
  Retracted,
  Truncated,
} from "./errors.js";
export type { AwsKeys, Key, KeyFunction, Token } from "./keys.js";
export type { BatchItem } from "./many.js";
export type { CallOptions, ClientOptions } from "./options.js";
export type { Prompt } from "./prompt.js";
export type {
  Attempt,
  BatchResult,
  Change,
  DryRun,
  Extraction,
  LeftOutOpinion,
  StreamUpdate,
  Unfinished,
  Usage,
} from "./results.js";
