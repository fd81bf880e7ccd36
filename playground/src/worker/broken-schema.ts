import type { SchemaError } from "holdform";
import type { BrokenSchema } from "../reports.js";
import { Places } from "./place.js";
import { phrase } from "./shorten.js";

/** What people paste in place of a JSON Schema, and what gives them one. */
const CONVERSIONS = [
  [/\bz\s*\.\w+\(/, "z.toJSONSchema(schema)"],
  [/\(BaseModel\)/, "json.dumps(Model.model_json_schema())"],
] as const;

export function brokenSchema(error: SchemaError, schema: string): BrokenSchema {
  const { line, column } = error;
  const problem = phrase(error.problem);
  const isCode = !schema.trimStart().startsWith("{");
  const conversion = isCode && CONVERSIONS.find(([sign]) => sign.test(schema))?.[1];
  return {
    kind: "broken schema",
    message: conversion ? `this page runs no code. Paste the JSON of ${conversion}` : problem,
    place: line && column ? new Places(schema).token(line, column) : undefined,
  };
}
