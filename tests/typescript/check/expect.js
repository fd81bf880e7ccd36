import assert from "node:assert/strict";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { check } from "holdform";

export { toStandardJsonSchema as standard };

/** Each reason why there is no value, as "category path". */
export function faults(verdict) {
  const withholding = verdict.findings.filter(({ recovered }) => !recovered);
  return withholding.map(({ category, path }) => `${category} ${path}`.trim()).sort();
}

export function gives(schema, text, value, outcome = "valid") {
  const verdict = check(text, schema);
  assert.deepEqual(
    [verdict.outcome, verdict.value],
    [outcome, value],
    `${text}: ${verdict.feedback}`,
  );
}

export function refuses(schema, text, ...expected) {
  const verdict = check(text, schema);
  assert.deepEqual(faults(verdict), expected.sort(), `${text}: ${JSON.stringify(verdict)}`);
  assert.equal("value" in verdict, false);
  return verdict;
}
