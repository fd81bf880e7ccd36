// An object that ignores unknown keys, and has optional fields, reads `{"error": "cannot read"}`
// as its defaults, and drops the value of a field whose key is misspelt.
import { extraField, type Fault } from "../faults.js";
import { isObject, type Members } from "../outline.js";
import type { Guard } from "./guard.js";

const MOST_KEYS_LISTED = 20;

/** The same for "first_name", "FirstName" and "first name". */
function folded(key: string): string {
  return key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function holdsFields(value: unknown, fields: ReadonlySet<string>): boolean {
  if (typeof value === "string") return [...fields].some((key) => value.includes(`"${key}":`));
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(
    ([key, inner]) => (fields.has(key) && !Array.isArray(value)) || holdsFields(inner, fields),
  );
}

/** `object` has keys, and none of them is a field. */
function strangerFault(object: Members, keys: string[], fields: ReadonlySet<string>): Fault {
  const wrapper = keys.find((key) => holdsFields(object[key], fields));
  if (wrapper !== undefined) {
    const message = `the fields must stand in this object, and not under ${JSON.stringify(wrapper)}`;
    return { category: "extra_wrapper", path: [], message };
  }
  if (fields.size === 0) return extraField(keys.slice(0, 1), "is not a field; the object has none");
  const names = [...fields].slice(0, MOST_KEYS_LISTED).map((name) => JSON.stringify(name));
  const listed = names.join(", ") + (fields.size > names.length ? " and others" : "");
  const message = `is not a field, and the object has none of its fields, which are ${listed}`;
  return extraField(keys.slice(0, 1), message);
}

/** For an object that ignores unknown keys. One whose fields are all required needs none. */
export function keyGuard(
  fields: ReadonlySet<string>,
  isRequired: (field: string) => boolean,
): Guard | undefined {
  const optional = [...fields].filter((field) => !isRequired(field));
  const needsNoField = optional.length === fields.size;
  if (optional.length === 0 && !needsNoField) return undefined;
  const byFoldedKey = new Map(optional.map((field) => [folded(field), field]));
  byFoldedKey.delete("");

  return {
    review(input) {
      if (!isObject(input)) return undefined;
      const keys = Object.keys(input);
      if (keys.every((key) => fields.has(key))) return undefined;
      const unknown = keys.filter((key) => !fields.has(key));
      const misspelt = unknown.flatMap((key) => {
        const field = byFoldedKey.get(folded(key));
        if (field === undefined || Object.hasOwn(input, field)) return [];
        return [
          extraField([key], `is not a field; the key must be spelt ${JSON.stringify(field)}`),
        ];
      });
      if (misspelt.length > 0 || !needsNoField || unknown.length < keys.length) return misspelt;
      return [strangerFault(input, keys, fields)];
    },
  };
}

/** A library would find a missing field named "constructor" in the object's prototype. */
export function ownKeysGuard(fields: Iterable<string>): Guard | undefined {
  if (![...fields].some((field) => field in Object.prototype)) return undefined;
  return { read: (input) => (isObject(input) ? Object.assign(Object.create(null), input) : input) };
}
