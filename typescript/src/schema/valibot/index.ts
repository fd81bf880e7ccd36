// Valibot, through `toStandardJsonSchema` of @valibot/to-json-schema.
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
import { Item } from "../guards/collections.js";
import { andThen, type LibrarySchema } from "../library.js";
import type { Key } from "../numbers.js";
import { Outline } from "../outline.js";
import type { Converter } from "../standard.js";
import { Guarding } from "./guarded.js";
import { valibotJsonSchema } from "./json-schema.js";
import type { PathItem, ValibotIssue, ValibotNode } from "./node.js";

/** By the type of a validation. Those that are not listed check the format of a string. */
const CATEGORIES: [RegExp, Category][] = [
  [/check|^guard$|_items?$|transform$/, "rule_violation"],
  [/^(?:min|max|gt|lt)_value$|^finite$|^safe_integer$/, "range_bound"],
  [/^values?$/, "enum_violation"],
  [/^integer$/, "type_mismatch"],
  [/^(?:regex|starts_with|ends_with|includes)$/, "regex_pattern"],
  [/^(?:multiple_of|not_.*|excludes|.*entries)$/, "other_constraint"],
];

function categoryOf({ type, input }: ValibotIssue): Category {
  const listed = CATEGORIES.find(([types]) => types.test(type));
  if (listed) return listed[1];
  if (/length|size|empty|bytes|graphemes|words|code_points/.test(type)) return boundOn(input);
  return typeof input === "string" ? "string_format" : "rule_violation";
}

function keyOf({ key, value }: PathItem): Key[] {
  if (value instanceof Item) return [value.index];
  if (key === null) return [];
  return [typeof key === "number" ? key : String(key)];
}

/** The form of every message of Valibot's own. */
const STOCK_MESSAGE = /^Invalid [\w -]+: (?:Expected|Received) /;

function faultsOf(issue: ValibotIssue): readonly Fault[] {
  const isCustom = !issue.fault && !issue.issues?.length && !STOCK_MESSAGE.test(issue.message);
  return withCustom(isCustom ? issue.message : undefined, plainFaultsOf(issue));
}

function plainFaultsOf(issue: ValibotIssue): readonly Fault[] {
  const { kind, type, input, message, fault } = issue;
  const path = (issue.path ?? []).flatMap(keyOf);
  const aboutKey = issue.path?.at(-1)?.origin === "key";
  if (fault) return under(path, [{ aboutKey, ...fault }]);
  if (kind !== "schema" || type === "custom") {
    const category = type === "custom" ? "rule_violation" : categoryOf(issue);
    return [{ category, path, message, aboutKey }];
  }
  if (type === "variant" && issue.expected !== "Object") return [wrongTag(path, message)];
  if (input === undefined && path.length > 0) return [missingField(path)];
  if (issue.expected === "never" && type === "strict_object") return [extraField(path)];
  if (issue.expected === "never" && type === "strict_tuple") {
    return [{ category: "item_count", path: path.slice(0, -1), message: "has too many items" }];
  }
  if (issue.issues?.length) {
    const branches: Fault[][] = [];
    for (const inner of issue.issues) {
      const index = inner.branch ?? 0;
      branches[index] ??= [];
      for (const each of faultsOf(inner)) branches[index].push(each);
    }
    return under(path, ofMeantBranch(branches.filter(Boolean)));
  }
  if (["literal", "picklist", "enum"].includes(type)) {
    const rulesOut = type === "literal";
    return [{ category: "enum_violation", path, message, aboutKey, rulesOut }];
  }
  return [{ ...wrongType(path, message, input, type === "number"), aboutKey }];
}

export function valibotSchema(schema: ValibotNode, convert: Converter): LibrarySchema {
  const root = new Guarding((node) => Outline.of(valibotJsonSchema(convert, node))).of(schema);
  return {
    jsonSchema: valibotJsonSchema(convert, root),
    marksLeniency: true,
    validate: (input, written) =>
      andThen(root["~run"]({ value: input }, { written }), ({ value, issues = [] }) => ({
        faults: issues.flatMap(faultsOf),
        value,
      })),
  };
}
