// The SDK reads every value with JSON.parse, which changes some numbers in silence.
import type { EngineObjection, Reviewer } from "../engine/index.js";
import { pointer } from "../schema/faults.js";
import { numberOf, parseWith } from "../schema/numbers.js";

const message =
  "cannot be held exactly by a JavaScript number; whole numbers must be within ±9007199254740991";

/** Objects to each such number, and to nothing else. */
export const againstRounding: Reviewer = {
  review(json, hasShortNumbers) {
    const objections: EngineObjection[] = [];
    if (hasShortNumbers) return objections;
    parseWith(json, (text, path) => {
      if (typeof numberOf(text) === "number") return;
      objections.push({ category: "range_bound", path: pointer(path), message });
    });
    return objections;
  },
};
