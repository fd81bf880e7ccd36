import type { DialectReport, ProblemRow, ProvidersReport } from "../reports.js";
import { element, fill, find } from "./dom.js";
import { code, list, note, output, row, sentence, tag } from "./parts.js";

const LEVELS = { rejected: "Rejected", unenforced: "Unenforced", advice: "Advice" };

/** The dialects that the visitor has opened. They stay open while the schema changes. */
const opened = new Set<string>();

export function showProvidersNote(text: string): void {
  fill(find("#providers"), note(text));
}

export function showProviders({ dialects, advice }: ProvidersReport): void {
  fill(
    find("#providers"),
    ...dialects.map(dialectEntry),
    note(
      "This is how each would take the schema as it is. Open one for every reason, and for the schema that holdform sends instead. No live provider was asked.",
    ),
    advice.total > 0 && element("div", "heading", element("h3", "", "Advice for any provider")),
    list(advice, problemRow),
  );
}

function dialectEntry(dialect: DialectReport): HTMLElement {
  const { name, problems, compiled } = dialect;
  const body = element(
    "div",
    "",
    list(problems, problemRow),
    "json" in compiled
      ? output("compiled", "Compiled schema", compiled.json)
      : note(`The schema cannot be compiled for it: ${compiled.error}`),
  );
  const entry = element("details", "", summary(dialect), body);
  entry.open = opened.has(name);
  entry.addEventListener("toggle", () => (entry.open ? opened.add(name) : opened.delete(name)));
  return entry;
}

function summary(dialect: DialectReport): HTMLElement {
  const { name, problems } = dialect;
  const gravest = problems.items.find(({ level }) => level !== "advice");
  const line = element("span", "line", code(name), " ", fit(dialect));
  const reason = gravest && element("small", "", sentence(gravest.message));
  return element("summary", "", element("span", "fit", line, " ", reason));
}

function fit({ rejected, unenforced }: DialectReport): HTMLElement {
  if (rejected > 0) return tag("bad", "Rejected");
  if (unenforced === 0) return tag("good", "Enforced");
  return tag("plain", unenforced === "all" ? "Nothing enforced" : `${unenforced} unenforced`);
}

function problemRow({ level, path, message, fix }: ProblemRow): HTMLElement {
  return row({
    subject: sentence(message),
    tag: tag(level === "rejected" ? "bad" : "plain", LEVELS[level]),
    detail: [path, fix].filter(Boolean).join(" · "),
  });
}
