export type { Engine, EngineObjection, Reviewer, SchemaText } from "./engine.js";
export { EngineError, type EngineErrorKind } from "./errors.js";
export type { Exports, Pointer } from "./exports.js";
export * from "./functions.js";
export { callingEngine, checkingEngine } from "./instances.js";
