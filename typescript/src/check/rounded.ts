// An SDK parses a tool's input with JSON.parse, so a long integer in it may have lost digits before
// holdform sees it. No schema can tell, and `z.bigint()` would give the wrong integer exactly.
import type { Reviewer } from "../engine/index.js";
import { pointer } from "../schema/faults.js";
import type { Objection } from "../schema/judge.js";
import { parseWith } from "../schema/numbers.js";

const MESSAGE =
  "is too large to have been parsed exactly; whole numbers must be within ±9007199254740991";

export function mayBeRounded(value: unknown): value is number {
  return (
    typeof value === "number" &&
    Math.abs(value) > Number.MAX_SAFE_INTEGER &&
    /\d{15}/.test(`${value}`)
  );
}

/** Objects to each of these numerals, and to nothing else. */
export function against(numerals: ReadonlySet<string>): Reviewer {
  return {
    review(json) {
      const objections: Objection[] = [];
      parseWith(json, (text, path) => {
        if (!numerals.has(text)) return;
        objections.push({
          category: "range_bound",
          path: pointer(path),
          message: MESSAGE,
          aboutKey: false,
        });
      });
      return objections;
    },
  };
}
