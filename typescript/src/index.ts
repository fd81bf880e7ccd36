export { check, checkAsync } from "./check/check.js";
export type {
  CheckOptions,
  CompileOptions,
  Dialect,
  Recovery,
  ResponseLike,
} from "./check/options.js";
export type { LintReport, Overview, Problem } from "./check/portability.js";
export { compile, jsonSchema, lint } from "./check/portability.js";
export { stringify } from "./check/stringify.js";
export type {
  Accepted,
  Category,
  Evidence,
  Finding,
  Outcome,
  Rejected,
  Verdict,
} from "./check/verdict.js";
export * from "./client/index.js";
export { SchemaError } from "./schema/errors.js";
export { ExactNumber } from "./schema/numbers.js";
export type {
  Infer,
  InferInput,
  JsonSchema,
  SchemaLike,
  SchemaOptions,
  StandardSchema,
} from "./schema/types.js";
