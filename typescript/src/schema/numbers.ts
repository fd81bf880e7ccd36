// JSON.parse rounds 9007199254740993 and reads 1e400 as Infinity. These functions do neither.

/** A JSON number that neither a `number` nor a `bigint` holds, such as 1e400 or 1e-400. */
export class ExactNumber {
  /** The number as it was written. */
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  /** Throws, so that arithmetic cannot round it in silence. */
  valueOf(): never {
    throw new RangeError(`a number cannot hold ${this.text}`);
  }

  toJSON(): string {
    return this.text;
  }
}

export type Key = string | number;

/** A `number` keeps any 15 digits, unless the exponent is extreme. */
const MAY_BE_INEXACT = /[\d.]{16}|\d[eE][+-]?\d\d\d/;
/** Converting to a bigint takes more than linear time. */
const MOST_DIGITS = 4300;

/** The value is `digits` times ten to the `exponent`, and `digits` has no zero at either end. */
function decimalOf(text: string): { digits: string; exponent: number } {
  const [mantissa = "", power = "0"] = text.split(/[eE]/);
  const [whole = "", fraction = ""] = mantissa.replace(/^[+-]/, "").split(".");
  const all = whole + fraction;
  let end = all.length;
  while (all[end - 1] === "0") end--;
  const digits = all.slice(0, end).replace(/^0+/, "");
  return { digits, exponent: digits ? Number(power) + whole.length - end : 0 };
}

export function isWhole(text: string): boolean {
  return decimalOf(text).exponent >= 0;
}

/** `text` must spell a whole number. */
export function bigintOf(text: string): bigint {
  const { digits, exponent } = decimalOf(text);
  const size = BigInt(digits) * 10n ** BigInt(exponent);
  return text.startsWith("-") ? -size : size;
}

/** The value of a decimal numeral. Only a fraction is ever rounded, and never to zero. */
export function numberOf(text: string): number | bigint | ExactNumber {
  const nearest = Number(text);
  if (nearest !== 0 && Math.abs(nearest) <= Number.MAX_SAFE_INTEGER) return nearest;
  const { digits, exponent } = decimalOf(text);
  if (nearest === 0) return digits ? new ExactNumber(text) : nearest;
  const hasExponent = /[eE]/.test(text);
  if (!Number.isFinite(nearest)) {
    const fits = !hasExponent && exponent >= 0 && text.length <= MOST_DIGITS;
    return fits ? bigintOf(text) : new ExactNumber(text);
  }
  if (exponent < 0) return nearest;
  // 6.022e23 claims four digits, and a whole number that is written out claims them all.
  const printsAlike = decimalOf(String(nearest)).digits === digits;
  const exact = bigintOf(text);
  return printsAlike && (hasExponent || BigInt(nearest) === exact) ? nearest : exact;
}

/** Calls `visit` with each number of a JSON text, as it is written there. */
export function eachNumeral(json: string, visit: (text: string, start: number) => void): void {
  const token = /"|-?\d[\d.eE+-]*/g;
  const stringEnd = /\\.|"/g;
  for (let found = token.exec(json); found; found = token.exec(json)) {
    if (found[0] !== '"') {
      visit(found[0], found.index);
      continue;
    }
    stringEnd.lastIndex = token.lastIndex;
    while (stringEnd.exec(json)?.[0].length === 2);
    token.lastIndex = stringEnd.lastIndex || json.length;
  }
}

/** Parses `json`, and lets `read` give the value of each number that JSON.parse might change. */
export function parseWith(json: string, read: (text: string, path: Key[]) => unknown): unknown {
  const rounded: unknown = JSON.parse(json);
  if (!MAY_BE_INEXACT.test(json)) return rounded;

  // In a second copy those numbers are strings, so comparing the two finds their places.
  let quoted = "";
  let copied = 0;
  eachNumeral(json, (text, start) => {
    if (!MAY_BE_INEXACT.test(text)) return;
    quoted += `${json.slice(copied, start)}"${text}"`;
    copied = start + text.length;
  });
  if (copied === 0) return rounded;

  const path: Key[] = [];
  const mend = (value: unknown, twin: unknown): unknown => {
    if (typeof value === "number" && typeof twin === "string") return read(twin, path);
    if (typeof value !== "object" || value === null) return value;
    const members = value as Record<string, unknown>;
    for (const key of Object.keys(members)) {
      path.push(key);
      members[key] = mend(members[key], (twin as typeof members)[key]);
      path.pop();
    }
    return value;
  };
  return mend(rounded, JSON.parse(quoted + json.slice(copied)));
}

/** JSON.parse, but a number that it would change is a `bigint` or an `ExactNumber`. */
export function parseExact(json: string): unknown {
  return parseWith(json, numberOf);
}

/** JSON.stringify, but it writes the digits of a `bigint`, and never turns NaN into null. */
export function stringifyExact(
  value: unknown,
  replace: (key: string, member: unknown) => unknown = (_, member) => member,
  space?: number | string,
): string {
  let mark: string | undefined;
  const json = JSON.stringify(
    value,
    function (this: Record<string, unknown>, key, member) {
      const replaced = replace(key, member);
      if (replaced === undefined) return undefined;
      const own = this[key];
      const isOdd = typeof own === "number" ? !Number.isFinite(own) : typeof own === "bigint";
      if (!isOdd && !(own instanceof ExactNumber)) return replaced;
      mark ??= crypto.getRandomValues(new Uint32Array(4)).join("_");
      return `${mark}:${String(own)}`;
    },
    space,
  );
  return mark === undefined ? json : json.replace(new RegExp(`"${mark}:([^"]*)"`, "g"), "$1");
}
