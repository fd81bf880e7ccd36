// What the engine asks of the platform before it can sign a request: a new key, or a hash.
import { utf8 } from "./bytes.js";
import { sleep, unlessAborted, within } from "./waiting.js";

/** A token as the libraries of Azure and Google give it, or as an OAuth server does. */
export type Token = (
  | { token?: string | null }
  | { accessToken: string }
  | { access_token?: string | null }
) & { expiresAt?: Date | number; expiresOnTimestamp?: number; expires_in?: number };

/** Keys that sign for AWS, as the credential providers of its SDK give them. */
export interface AwsKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

export type Key = string | Token | AwsKeys;
export type KeyFunction = () => Key | PromiseLike<Key>;

const names = new WeakMap<KeyFunction, string>();
let named = 0;

/** The engine keeps one key for each name. */
export function nameOf(source: KeyFunction): string {
  if (!names.has(source)) names.set(source, String(++named));
  return names.get(source) as string;
}

/** The names that the engine reads, for those of JavaScript's libraries. */
const engineNames = new Map([
  ["accessKeyId", "AccessKeyId"],
  ["secretAccessKey", "SecretAccessKey"],
  ["sessionToken", "SessionToken"],
  ...["expiration", "expiresAt", "expiresOnTimestamp", "expiry_date"].map(
    (name) => [name, "expires_at"] as const,
  ),
]);

function textOf(key: unknown): string {
  if (typeof key !== "object" || key === null) return typeof key === "string" ? key : "";
  // Google's library puts the whole HTTP response beside the token.
  const fields = Object.entries(key).filter(([name]) => name !== "res");
  return JSON.stringify(
    Object.fromEntries(fields.map(([name, value]) => [engineNames.get(name) ?? name, value])),
  );
}

/** With neither field, the time ran out. */
export type Renewal = { key: string } | { failure: string } | { key?: never };

/** A function that hangs cannot be stopped, but nothing goes on waiting for it. */
export function renew(source: KeyFunction, limit: number, signal: AbortSignal): Promise<Renewal> {
  const ask = async () => {
    try {
      return { key: textOf(await source()) };
    } catch (error) {
      return { failure: `threw ${String(error)}` };
    }
  };
  return within([signal], (scope) =>
    Promise.race([ask(), sleep(limit, scope.signal).then(() => ({}))]),
  );
}

/** SHA-256 of `text`, or its HMAC if there is a key. */
export async function digest(
  text: string,
  key: number[] | undefined,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const { subtle } = crypto;
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const bytes = key
    ? subtle
        .importKey("raw", Uint8Array.from(key), hmac, false, ["sign"])
        .then((imported) => subtle.sign(hmac, imported, utf8(text)))
    : subtle.digest("SHA-256", utf8(text));
  return new Uint8Array(await unlessAborted(bytes, signal));
}
