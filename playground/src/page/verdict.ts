import type { BrokenSchema, FindingRow, Judged } from "../reports.js";
import { button, element, fill, find } from "./dom.js";
import type { Editor } from "./editor.js";
import type { Mark } from "./marks.js";
import { banner, count, list, output, row, sentence, type Tone, tag } from "./parts.js";

/** Shows a banner with nothing under it. */
export function showStatus(tone: Tone, title: string, text: string): void {
  announce(tone, title, text);
  fill(find("#verdict"));
}

export function announce(tone: Tone, title: string, text: string): void {
  const [outcome, next] = [find("#outcome"), banner(tone, title, text)];
  // A screen reader reads out each change, and should not do so for every key.
  if (outcome.textContent !== next.textContent) fill(outcome, next);
}

export function showBrokenSchema({ message, place }: BrokenSchema, schema: Editor): void {
  showStatus("bad", "The schema does not load", sentence(message));
  if (!place) return;
  schema.mark([{ span: place.span, kind: "fault" }]);
  const show = button("", () => schema.reveal(place.span), `Show line ${place.line} of the schema`);
  fill(find("#verdict"), element("p", "note", show));
}

export function showVerdict(report: Judged, response: Editor): void {
  const { findings, value, feedback } = report;
  announce(value === undefined ? "bad" : "good", ...headline(report));
  response.mark(findings.items.flatMap((finding) => marksOf(finding, response.text)));
  fill(
    find("#verdict"),
    list(findings, (finding) => findingRow(finding, response)),
    value !== undefined && output("value", "Value", value),
    feedback !== undefined && output("feedback", "Feedback for the model", feedback),
  );
}

function marksOf({ place, recovered, category }: FindingRow, response: string): Mark[] {
  if (!place) return [];
  const kind = recovered ? "mended" : "fault";
  const [start, end] = place.span;
  const isContainer = ["{}", "[]"].includes(response.charAt(start) + response.charAt(end - 1));
  if (!isContainer || category === "multiple_values") return [{ span: place.span, kind }];
  // A mark on a whole object or list would hide the marks within it, so its brackets stand for it.
  return [start, end - 1].map((at) => ({ span: [at, at + 1], kind }));
}

function headline({ outcome, faults, findings }: Judged): [title: string, text: string] {
  switch (outcome) {
    case "valid":
      return ["Valid", "The response is right as it was sent."];
    case "recovered":
      return ["Recovered", `${count(findings.total, "fault")} mended, with no guess and no loss.`];
    case "invalid":
      return ["Invalid", `No value is returned: ${count(faults, "fault")} cannot be mended.`];
    case "truncated":
      return ["Truncated", "No value is returned, since its end would have to be made up."];
    case "refused":
      return ["Refused", "No value is returned, since the model declined to answer."];
    case "not_found":
      return ["Not found", "No value is returned: the model says that the source lacks a field."];
  }
}

function findingRow({ category, path, message, recovered, place }: FindingRow, response: Editor) {
  return row({
    subject: sentence(message),
    tag: recovered ? tag("good", "Mended") : tag("bad", "Fault"),
    detail: [path, place && `line ${place.line}`, category].filter(Boolean).join(" · "),
    reveal: place && (() => response.reveal(place.span)),
  });
}
