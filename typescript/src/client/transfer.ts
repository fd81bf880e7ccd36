// One request and its reply over `fetch`, within the limits. Of a failure only the words are kept,
// for the engine to redact: an error of `fetch` may hold the request, and so the key.
import { base64, binaryString, utf8 } from "./bytes.js";
import { isBrowser } from "./platform.js";
import { unlessAborted, within } from "./waiting.js";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

export interface Network {
  fetch: Fetch;
  streams: boolean;
  timeout: number;
  idleTimeout: number;
  maxReplyBytes: number;
}

export interface Fault {
  message: string;
  /** False where trying again cannot help. */
  transient: boolean;
}

export type Arrival = { status: number; headers: Record<string, string> } | Uint8Array;

class TransferError extends Error {
  constructor(
    message: string,
    readonly transient: boolean,
  ) {
    super(message);
  }
}

/**
 * Gives `take` the head and each piece of the body, for as long as it returns true. Resolves to any
 * fault, with the connection let go. It rejects only with the signal's reason or what `take` throws.
 */
export function transfer(
  request: HttpRequest,
  network: Network,
  signal: AbortSignal,
  take: (arrival: Arrival) => Promise<boolean>,
): Promise<Fault | undefined> {
  return within([signal], async (scope) => {
    const limit = (milliseconds: number, words: string) =>
      setTimeout(() => {
        scope.abort(new TransferError(`timed out: ${words} ${milliseconds / 1000} s`, true));
      }, milliseconds);
    const deadline = limit(network.timeout, "the call took over");
    const arrivals = receive(request, network, scope.signal);
    try {
      for (;;) {
        const silence = limit(network.idleTimeout, "nothing arrived for");
        let next: IteratorResult<Arrival>;
        try {
          next = await arrivals.next();
        } catch (error) {
          signal.throwIfAborted();
          return faultOf(error);
        } finally {
          clearTimeout(silence);
        }
        if (next.done || !(await take(next.value))) return undefined;
      }
    } finally {
      clearTimeout(deadline);
      await arrivals.return();
    }
  });
}

/** A `fetch` of the user's may ignore the signal, so each step is also given up on here. */
async function* receive(
  request: HttpRequest,
  { fetch, streams, maxReplyBytes }: Network,
  signal: AbortSignal,
): AsyncGenerator<Arrival, void> {
  signal.throwIfAborted();
  const { url, headers } = addressed(request);
  // llama-server closes after a stream without saying so, which would fail the next request.
  if (streams && url.startsWith("http:")) headers.connection ??= "close";
  const response = await unlessAborted(
    fetch(url, { method: "POST", headers, body: request.body, redirect: "manual", signal }),
    signal,
  );
  const body = piecesOf(response);
  try {
    if (response.redirected) {
      throw new TransferError('fetch followed a redirect, in spite of redirect: "manual"', false);
    }
    // A browser hides the status of a redirect.
    const status = response.type === "opaqueredirect" ? 307 : response.status;
    yield { status, headers: Object.fromEntries(response.headers) };
    for (let received = 0; body; ) {
      const { done, value } = await unlessAborted(body.next(), signal);
      if (done) return;
      received += value.byteLength;
      if (received > maxReplyBytes) {
        throw new TransferError(`the reply is over the limit of ${maxReplyBytes} bytes`, false);
      }
      yield value;
    }
  } finally {
    body?.cancel()?.catch(() => {});
  }
}

interface Pieces {
  next(): Promise<{ done: true; value?: unknown } | { done?: false; value: Uint8Array }>;
  cancel(): Promise<unknown> | undefined;
}

/** The body of node-fetch is a stream of Node's, which has no reader. */
function piecesOf({ body }: Response): Pieces | undefined {
  if (!body) return undefined;
  if (body.getReader !== undefined) {
    const reader = body.getReader();
    return { next: () => reader.read(), cancel: () => reader.cancel() };
  }
  const iterator = (body as unknown as AsyncIterable<Uint8Array>)[Symbol.asyncIterator]();
  return { next: () => iterator.next(), cancel: () => iterator.return?.() };
}

/** `fetch` refuses a login in the URL, and takes each character of a header for one byte. */
function addressed(request: HttpRequest): { url: string; headers: Record<string, string> } {
  if (!URL.canParse(request.url)) throw new TransferError("the address is not a URL", false);
  const url = new URL(request.url);
  const headers = Object.fromEntries(
    Object.entries(request.headers).map(([name, value]) => [name, binaryString(utf8(value))]),
  );
  if ((url.username || url.password) && !new Headers(headers).has("authorization")) {
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    headers.Authorization = `Basic ${base64(utf8(login))}`;
  }
  url.username = url.password = "";
  return { url: url.href, headers };
}

const untrusted = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
const corsAdvice =
  "; a browser says no more if the provider does not answer web pages (see dangerouslyAllowBrowser)";

/** Node says only "fetch failed", and has the reason among the causes. */
function faultOf(error: unknown): Fault {
  if (error instanceof TransferError) return { message: error.message, transient: error.transient };
  const words: string[] = [];
  let transient = true;
  for (let cause = error; cause != null && words.length < 4; cause = Object(cause).cause) {
    const { message, code } = Object(cause);
    words.push(String(message || code || cause));
    transient &&= !untrusted.test(String(code));
  }
  const advice = isBrowser() && error instanceof TypeError ? corsAdvice : "";
  return { message: (words.join(": ") || "fetch failed") + advice, transient };
}
