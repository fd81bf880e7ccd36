// Makes a Verdict from what `holdform check --json` prints. It is a plain object whose members
// are all its own, so that it can be logged, spread, cloned and compared.
import { fromBytes, fromCodePoints } from "./offsets.js";
import { withoutCollections } from "./stringify.js";
import type { Accepted, Evidence, Finding, Verdict } from "./verdict.js";

type ReportedFinding = Finding & { written_path?: string };
type Report = Omit<Verdict, "findings" | "evidence"> & {
  findings: ReportedFinding[];
  evidence?: Evidence[];
  rejected?: unknown;
};

export interface Texts {
  /** What the spans refer to. Without it they stay in bytes. */
  response?: string | undefined;
  source?: string | undefined;
}

/** JSON.stringify throws at a bigint. */
function writable(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : withoutCollections(value);
}

const TO_JSON = {
  value(this: Verdict): unknown {
    return JSON.parse(JSON.stringify({ ...this }, writable));
  },
};

export function validVerdict<T>(value: T): Accepted<T> {
  const verdict: Accepted<T> = {
    ok: true,
    outcome: "valid",
    value,
    primary: null,
    cause: null,
    findings: [],
    evidence: [],
    feedback: null,
  };
  return Object.defineProperty(verdict, "toJSON", TO_JSON);
}

const WORDING = Symbol("wording");

interface Unworded extends Accepted {
  [WORDING]: { word(): Verdict; worded?: Verdict };
}

function worded({ [WORDING]: wording }: Unworded): Verdict {
  wording.worded ??= wording.word();
  return wording.worded;
}

function deferred(name: "primary" | "findings"): PropertyDescriptor {
  return {
    enumerable: true,
    configurable: true,
    get(this: Unworded) {
      return worded(this)[name];
    },
    set(this: Unworded, value: unknown) {
      Object.assign(worded(this), { [name]: value });
    },
  };
}

const PRIMARY = deferred("primary");
const FINDINGS = deferred("findings");
const INSPECT = Symbol.for("nodejs.util.inspect.custom");
const WITHOUT_GETTERS = {
  value(this: Verdict): Verdict {
    return { ...this };
  },
};

/** Wording the findings takes as long as recovering the value, so `word` waits until they are read. */
export function recoveredVerdict<T>(value: T, word: () => Verdict): Accepted<T> {
  const verdict = { ok: true, outcome: "recovered", value } as Accepted<T>;
  Object.defineProperty(verdict, "primary", PRIMARY);
  verdict.cause = null;
  Object.defineProperty(verdict, "findings", FINDINGS);
  verdict.evidence = [];
  verdict.feedback = null;
  Object.defineProperty(verdict, WORDING, { value: { word } });
  Object.defineProperty(verdict, INSPECT, WITHOUT_GETTERS);
  return Object.defineProperty(verdict, "toJSON", TO_JSON);
}

/** The string that a finding is about. The report leaves a long one out. */
function stringOf({ actual, span }: Finding, response: string | undefined): string {
  if (typeof actual === "string") return actual;
  const written = response?.slice(...span) ?? "";
  return written
    .slice(1)
    .replace(/\\u([\da-f]{4})|\\./gi, (_, code?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : " ",
    );
}

function findingsOf(reported: ReportedFinding[], response: string | undefined): Finding[] {
  const offsets: number[] = [];
  for (const { span } of reported) offsets.push(span[0], span[1]);
  const index = response === undefined ? undefined : fromBytes(response, offsets);
  return reported.map((each) => {
    const finding = { ...each };
    if (index) finding.span = [index(each.span[0]), index(each.span[1])];
    if (finding.position !== undefined) {
      const { position } = finding;
      finding.position = fromCodePoints(stringOf(finding, response), [position])(position);
    }
    if (finding.written_path !== undefined) {
      finding.writtenPath = finding.written_path;
      delete finding.written_path;
    }
    return finding;
  });
}

/** The engine's copy of the source has a stand-in for each lone surrogate, so `text` is cut anew. */
function evidenceOf(reported: Evidence[], source: string | undefined): Evidence[] {
  if (source === undefined) return reported;
  const index = fromCodePoints(
    source,
    reported.flatMap(({ start, end }) => [start, end]),
  );
  return reported.map((found) => {
    const [start, end] = [index(found.start), index(found.end)];
    return { ...found, start, end, text: source.slice(start, end) };
  });
}

/** `output` is what a library's schema made of the value. Without it, the report has the value. */
export function verdictFrom<T>(report: object, texts: Texts, output?: { value: T }): Verdict<T> {
  const { outcome, value, primary, cause, findings, evidence, feedback, rejected } =
    report as Report;
  const ok = outcome === "valid" || outcome === "recovered";
  const verdict: Record<string, unknown> = { ok, outcome };
  if (ok) verdict.value = output ? output.value : value;
  if (rejected !== undefined) verdict.rejected = rejected;
  verdict.primary = primary;
  verdict.cause = cause;
  verdict.findings = findingsOf(findings, texts.response);
  verdict.evidence = evidence ? evidenceOf(evidence, texts.source) : [];
  verdict.feedback = feedback;
  return Object.defineProperty(verdict, "toJSON", TO_JSON) as unknown as Verdict<T>;
}
