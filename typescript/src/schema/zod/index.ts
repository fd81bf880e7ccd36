// Zod 4, in both its regular and its mini form.
import type { Category } from "../../check/verdict.js";
import {
  boundOn,
  extraField,
  type Fault,
  missingField,
  ofMeantBranch,
  under,
  withCustom,
  wrongTag,
  wrongType,
} from "../faults.js";
import { type LibrarySchema, NO_FAULTS, needsAsync, type Validation } from "../library.js";

import type { StandardResult } from "../types.js";
import { guarded, rebuilt } from "./guarded.js";
import { zodJsonSchema } from "./json-schema.js";
import type { Payload, ZodIssue, ZodNode } from "./node.js";

/** The formats that JSON Schema states only as a pattern. */
const PATTERNS = /^(?:regex|starts_with|ends_with|includes|lowercase|uppercase|template_literal)$/;

function categoryOf({ code, format = "", input }: ZodIssue): Category {
  if (code === "too_small" || code === "too_big") return boundOn(input);
  if (code === "invalid_format") return PATTERNS.test(format) ? "regex_pattern" : "string_format";
  if (code === "invalid_value") return "enum_violation";
  if (code === "invalid_union") return "union_mismatch";
  return code === "not_multiple_of" ? "other_constraint" : "rule_violation";
}

/** The branches of a recursive union share their issues, which are many if read as a tree. */
const ofUnions = new WeakMap<ZodIssue[][], readonly Fault[]>();

function unionFaults(branches: ZodIssue[][]): readonly Fault[] {
  const faults =
    ofUnions.get(branches) ?? ofMeantBranch(branches.map((branch) => branch.flatMap(faultsOf)));
  ofUnions.set(branches, faults);
  return faults;
}

function faultsOf(issue: ZodIssue): readonly Fault[] {
  return withCustom(issue.errors?.length ? undefined : issue.custom, plainFaultsOf(issue));
}

function plainFaultsOf(issue: ZodIssue): readonly Fault[] {
  const { code, input, path = [], message = "" } = issue;
  if (code === "custom" && !issue.fault) return [{ category: "rule_violation", path, message }];
  if (code === "unrecognized_keys")
    return (issue.keys ?? []).map((key) => extraField([...path, key]));
  if (code === "invalid_key") {
    const faults = (issue.issues ?? []).flatMap(faultsOf);
    return faults.map((fault) => ({ ...fault, path, aboutKey: true }));
  }
  if (issue.note === "No matching discriminator") return [wrongTag(path, message)];
  // A refinement's own issue need not name its input.
  const isAboutKind =
    issue.fault || ["invalid_type", "invalid_value", "invalid_union"].includes(code);
  if (isAboutKind && input === undefined && path.length > 0) return [missingField(path)];
  if (issue.fault) return [{ ...issue.fault, path }];
  if (code === "invalid_type")
    return [wrongType(path, message, input, issue.expected === "number")];
  if (issue.errors?.length) return under(path, unionFaults(issue.errors));
  return [{ category: categoryOf(issue), path, message, rulesOut: issue.values?.length === 1 }];
}

/**
 * Only Zod can word an issue, and only at the end of a run. Its own `validate` runs everything twice
 * if a refinement throws, so it is given a node whose run is already over.
 */
function wording(schema: ZodNode): (issues: ZodIssue[]) => ZodIssue[] {
  const finished = rebuilt(schema, {});
  const { validate } = finished["~standard"];
  const messagesOf = (issues: ZodIssue[]) => {
    finished._zod.run = () => ({ value: undefined, issues });
    return ((validate(undefined) as StandardResult<unknown>).issues ?? []).map(
      ({ message }) => message,
    );
  };
  // A user's function may leave the message to Zod, so it is compared with what Zod would say.
  const isCustom = (issue: ZodIssue, message: string) =>
    (issue.inst?._zod.def.error ?? issue.schema?._zod.def.error) !== undefined &&
    message !== messagesOf([{ ...issue, inst: undefined, schema: undefined }])[0];
  return (issues) => {
    const messages = messagesOf(issues);
    return issues.map((issue, index) => {
      const message = messages[index] ?? "";
      return { ...issue, message, custom: isCustom(issue, message) ? message : undefined };
    });
  };
}

export function zodSchema(schema: ZodNode): LibrarySchema {
  const jsonSchema = zodJsonSchema(schema);
  const root = guarded(schema)._zod;
  let word: ReturnType<typeof wording> | undefined;
  const conclude = ({ value, issues }: Payload): Validation => {
    if (issues.length === 0) return { faults: NO_FAULTS, value };
    word ??= wording(schema);
    return { faults: word(issues).flatMap(faultsOf) };
  };

  return {
    jsonSchema,
    marksLeniency: true,
    validate(value, written, mayWait) {
      try {
        const result = root.run(
          { value, issues: [] },
          { async: mayWait, reportInput: true, written },
        );
        return result instanceof Promise ? result.then(conclude) : conclude(result);
      } catch (error) {
        const wantsAsync =
          error instanceof Error && /Promise during synchronous/.test(error.message);
        throw wantsAsync && !mayWait ? needsAsync() : error;
      }
    },
  };
}
