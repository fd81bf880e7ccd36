// A union takes the first branch that passes. For `{name, email}` that may be one which has only
// `name`, though another was meant, or was meant and has a fault in `email`.
import { extraField, type Fault, under } from "../faults.js";
import { type Form, isObject, type Members, type Outline } from "../outline.js";
import { FAILED, type Guard } from "./guard.js";

/** The value has something that the rival does not take, at a place that both branches know. */
const NOT_THE_RIVAL = Symbol("not the rival");

/** A key of `object` that `own` ignores, and that shows `rival` to be meant. */
function ignoredKey(own: Form, rival: Form, object: Members): string | undefined {
  if (!own.ignoresOtherKeys) return undefined;
  const keys = Object.keys(object);
  const isRivalWhole = [...rival.required].every((key) => Object.hasOwn(object, key));
  if (!isRivalWhole && keys.some((key) => own.fields.has(key) && !rival.fields.has(key))) {
    return undefined;
  }
  const takesAnyKey = isRivalWhole && rival.fields.size === 0;
  return keys.find((key) => {
    if (own.fields.has(key)) return false;
    if (rival.fields.has(key)) return true;
    const isForMap = takesAnyKey && !!rival.stated("additionalProperties");
    return isForMap && rival.member(key).takes(object[key]);
  });
}

function lossTo(
  ownOutline: Outline,
  rivalOutline: Outline,
  value: unknown,
): Fault | typeof NOT_THE_RIVAL | undefined {
  if (ownOutline === rivalOutline) return undefined;
  const own = ownOutline.formFor(value);
  const rival = rivalOutline.formFor(value);
  if (!own) return undefined;
  if (!rival) return NOT_THE_RIVAL;
  if (typeof value !== "object" || value === null) return undefined;

  const key = isObject(value) ? ignoredKey(own, rival, value) : undefined;
  let loss = key === undefined ? undefined : extraField([key], "belongs to another choice");
  for (const [name, inner] of Object.entries(value)) {
    if (isObject(value) && own.ignoresOtherKeys && !own.fields.has(name)) continue;
    const found = Array.isArray(value)
      ? lossTo(own.item(Number(name)), rival.item(Number(name)), inner)
      : lossTo(own.member(name), rival.member(name), inner);
    if (found === NOT_THE_RIVAL) return found;
    if (found) loss ??= under([name], [found])[0];
  }
  return loss;
}

/**
 * A guard for each branch of a union. `outline` is that of a tuple of the branches, and is made
 * only when a value needs it.
 */
export function branchGuards(count: number, outline: () => Outline): Guard[] {
  let outlines: Outline[] | undefined;
  const branches = () => {
    if (!outlines) {
      const tuple = outline().forms[0] as Form;
      outlines = Array.from({ length: count }, (_, index) => tuple.item(index));
    }
    return outlines;
  };

  return Array.from({ length: count }, (_, index) => ({
    review(input, output) {
      if (output === FAILED) return undefined;
      // "007" is no number where it may be a string.
      const losesDigits =
        typeof input === "string" && typeof output === "number" && String(output) !== input;
      if (!losesDigits && (typeof input !== "object" || input === null)) return undefined;

      const own = branches()[index] as Outline;
      for (const rival of branches()) {
        if (losesDigits) {
          if (own.takes(input) || rival.formFor(input)?.stated("type") !== "string") continue;
          return [{ category: "type_mismatch", path: [], message: "must be a number" }];
        }
        const loss = lossTo(own, rival, input);
        if (loss && loss !== NOT_THE_RIVAL) return [{ ...loss, rulesOut: true }];
      }
      return undefined;
    },
  }));
}
