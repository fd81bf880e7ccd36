// Says outcomes, faults and matches in plain words.
import { counted, element, grouped, quoted } from "./dom.js";

export const doubtsByUrgency = ["not_found", "disputed", "ungrounded"];

const faultNames = {
  ungrounded: "Not in the source",
  disputed: "Second opinion differs",
  not_found: "The model found none",
  missing_field: "Missing",
  rule_violation: "Breaks a rule",
  truncated: "Cut off",
  refusal: "Refused",
};

export const matchNames = {
  exact: "Exact",
  normalized: "Spelled differently",
  fuzzy: "Near match",
};

const outcomeNames = {
  invalid: "Rejected",
  not_found: "Not found",
  truncated: "Cut off",
  refused: "Refused",
  error: "The call failed",
};

export const isReturned = (result) => ["valid", "recovered"].includes(result.outcome);
export const needsLook = (result) => result.doubts > 0 || !isReturned(result);
export const fieldName = (row) => row.field || "The whole answer";

export function faultName(fault) {
  return faultNames[fault.category] ?? "Fault";
}

/** A sign goes with each colour. */
function tag(tone, words) {
  const sign = element("span", "sign", { good: "✓", near: "≈", bad: "!" }[tone]);
  sign.ariaHidden = "true";
  return element("span", `tag ${tone}`, tone !== "plain" && sign, words);
}

export function outcomeTag(result) {
  if (!isReturned(result)) return tag("bad", outcomeNames[result.outcome] ?? "No value");
  return result.doubts > 0 ? tag("bad", "Returned with doubts") : tag("good", "Returned");
}

export function outcomeSentence(result) {
  if (isReturned(result)) return "";
  const hasValues = result.rows.some((row) => "value" in row);
  return `No value was returned.${hasValues ? " These are the values that were judged." : ""}`;
}

export function tally(result) {
  const values = result.rows.filter((row) => "value" in row).length;
  const found = result.rows.filter((row) => row.evidence).length;
  return [
    result.doubts > 0 && `${grouped(result.doubts)} to check`,
    values > 0 && counted(values, "value"),
    found > 0 && `${grouped(found)} in the source`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function describeResult(result) {
  const doubts = result.doubts > 0 && element("small", "", `${grouped(result.doubts)} to check`);
  const state = element("div", "line", outcomeTag(result), doubts);
  return element("div", "entry", quoted(result.name, "title"), state);
}

function rowTag(row, hasSource) {
  if (row.faults) return tag("bad", faultName(row.faults[0]));
  if (!row.evidence) return hasSource && tag("plain", "Not looked for");
  return tag(row.evidence.match === "fuzzy" ? "near" : "good", matchNames[row.evidence.match]);
}

function describeFault(fault, index) {
  // The row's tag has already said what the message of its first doubt says.
  const repeats = index === 0 && doubtsByUrgency.includes(fault.category);
  return element("p", repeats ? "reason repeats" : "reason", quoted(fault.message));
}

export function describeRow(row, hasSource) {
  const { evidence } = row;
  const page = evidence?.page && element("small", "", `page ${evidence.page}`);
  const isRespelled = evidence && evidence.text !== row.value;
  const spelling = isRespelled && quoted(evidence.text.replace(/\s+/g, " "));
  return element(
    "div",
    row.faults ? "entry doubted" : "entry",
    element("div", "line", quoted(fieldName(row), "field"), page, rowTag(row, hasSource)),
    "value" in row &&
      quoted(row.value || '""', row.value && row.is_text ? "value" : "value literal"),
    spelling && element("p", "spelling", "The source has ", element("q", "", spelling)),
    ...(row.faults ?? []).map(describeFault),
  );
}
