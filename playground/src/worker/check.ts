import { check, jsonSchema, SchemaError } from "holdform";
import type { Texts } from "../examples.js";
import type { CheckReport, Judged } from "../reports.js";
import { brokenSchema } from "./broken-schema.js";
import { indentedJson } from "./json.js";
import { Places } from "./place.js";
import { listed, phrase } from "./shorten.js";

export function checkReport(texts: Texts): CheckReport {
  if (!texts.schema.trim()) return { kind: "empty", box: "schema" };
  try {
    // A fault in the schema is worth showing before there is a response.
    jsonSchema(texts.schema);
    return texts.response ? judged(texts) : { kind: "empty", box: "response" };
  } catch (error) {
    if (error instanceof SchemaError) return brokenSchema(error, texts.schema);
    throw error;
  }
}

function judged({ schema, response, source }: Texts): Judged {
  const hasSource = source.trim() !== "";
  const verdict = check(response, schema, { source: hasSource ? source : undefined });
  const [inResponse, inSource] = [new Places(response), new Places(source)];
  const faults = verdict.findings.filter((finding) => !finding.recovered);
  const mended = verdict.findings.filter((finding) => finding.recovered);
  const ungrounded = faults.filter((finding) => finding.category === "ungrounded");
  const evidence = listed(verdict.evidence, ({ path, text, match, start, end }) => ({
    path: phrase(path),
    text: phrase(text),
    match,
    place: inSource.of([start, end]),
  }));
  return {
    kind: "judged",
    outcome: verdict.outcome,
    value: verdict.ok ? indentedJson(verdict.value) : undefined,
    feedback: verdict.feedback ?? undefined,
    findings: listed([...faults, ...mended], (finding) => ({
      category: finding.category,
      path: phrase(finding.path),
      message: phrase(finding.message),
      recovered: finding.recovered,
      place: finding.span[0] < finding.span[1] ? inResponse.of(finding.span) : undefined,
    })),
    faults: faults.length,
    evidence: hasSource ? evidence : undefined,
    ungrounded: listed(ungrounded, ({ path }) => phrase(path)),
  };
}
