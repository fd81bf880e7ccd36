import { compile, type Dialect, lint, type Problem, SchemaError } from "holdform";
import type {
  BrokenSchema,
  DialectReport,
  Listed,
  ProblemRow,
  ProvidersReport,
} from "../reports.js";
import { brokenSchema } from "./broken-schema.js";
import { indentedJson } from "./json.js";
import { listed, phrase } from "./shorten.js";

const GRAVEST_FIRST = ["rejected", "unenforced", "advice"] as const;

export function providersReport(schema: string): ProvidersReport | BrokenSchema | undefined {
  if (!schema.trim()) return undefined;
  try {
    const { problems, dialects } = lint(schema);
    return {
      kind: "providers",
      advice: rows(problems),
      dialects: Object.entries(dialects).map(([name, fit]) =>
        dialectReport(schema, name as Dialect, fit.problems),
      ),
    };
  } catch (error) {
    if (error instanceof SchemaError) return brokenSchema(error, schema);
    throw error;
  }
}

function dialectReport(schema: string, name: Dialect, problems: Problem[]): DialectReport {
  const unenforced = problems.filter(({ level }) => level === "unenforced");
  // A problem with one keyword has that keyword's path.
  const enforcesNothing = unenforced.some(({ rule, path }) => rule === "keyword" && path === "");
  return {
    name,
    rejected: problems.filter(({ level }) => level === "rejected").length,
    unenforced: enforcesNothing ? "all" : unenforced.length,
    problems: rows(problems),
    compiled: compiled(schema, name),
  };
}

function compiled(schema: string, dialect: Dialect): DialectReport["compiled"] {
  try {
    return { json: indentedJson(compile(schema, dialect)) };
  } catch (error) {
    if (error instanceof SchemaError) return { error: phrase(error.message) };
    throw error;
  }
}

function rows(problems: Problem[]): Listed<ProblemRow> {
  const ordered = GRAVEST_FIRST.flatMap((level) => problems.filter((one) => one.level === level));
  return listed(ordered, ({ level, path, message, fix }) => ({
    level,
    path: phrase(path),
    message: phrase(message),
    fix: phrase(fix),
  }));
}
