// `new Date` reads "1" as a day in 2001, 30 February as a day in March, and a time without a zone
// in the zone of whichever machine runs it.
import { type Guard, Refusal } from "./guard.js";

const DAY = /^\s*(\d{4})-(\d\d)-(\d\d)(?!\d)/;
const ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d{1,3})?)?)(\d*)(Z|[+-]\d\d:\d\d)?)?$/i;
const WANTED = 'must be a date such as "2024-03-15", or a time such as "2024-03-15T09:30:00Z"';

const NO_ZONE = new Refusal(
  "string_format",
  'must end with its time zone, such as "Z" or "+01:00"',
);
export const NO_SUCH_DAY = new Refusal("string_format", "names a day that does not exist");

export function namesNoDay(text: string): boolean {
  const [, year, month, day] = DAY.exec(text) ?? [];
  return day !== undefined && new Date(`${year}-${month}-${day}`).getUTCDate() !== Number(day);
}

/** With `local`, the schema itself asks for a time without a zone. */
export function readDate(input: unknown, local = false): Date | Refusal {
  if (input instanceof Date) return input;
  if (typeof input !== "string") return new Refusal("type_mismatch", WANTED);
  if (namesNoDay(input)) return NO_SUCH_DAY;
  const [, day, time, finer = "", zone = ""] = ISO.exec(input) ?? [];
  const date = new Date(time === undefined ? `${day}` : `${day}T${time}${zone.toUpperCase()}`);
  if (!day || Number.isNaN(date.getTime()) || (finer && !time?.includes("."))) {
    return new Refusal("string_format", WANTED);
  }
  if (/[1-9]/.test(finer)) {
    return new Refusal("string_format", "must have at most three digits after the seconds");
  }
  return time !== undefined && !zone && !local ? NO_ZONE : date;
}

/** What `new Date` would have to guess: the order of day and month, a zone, or a number's unit. */
export function guessIn(input: unknown): Refusal | undefined {
  if (input instanceof Date) return undefined;
  if (typeof input !== "string") return new Refusal("type_mismatch", WANTED);
  const [, first, second] = /^\s*(\d\d?)[-/.](\d\d?)[-/.]\d/.exec(input) ?? [];
  if (Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) {
    return new Refusal("string_format", WANTED);
  }
  const [, , time, , zone] = ISO.exec(input) ?? [];
  return time && !zone ? NO_ZONE : undefined;
}

export const asDate: Guard = { read: (input) => readDate(input) };
export const asLocalDate: Guard = { read: (input) => readDate(input, true) };

/** For a format that a library checks only by its pattern. */
export const realDay: Guard = {
  review: (input) =>
    typeof input === "string" && namesNoDay(input) ? [NO_SUCH_DAY.fault] : undefined,
};
