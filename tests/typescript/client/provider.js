// A provider on this machine, which gives scripted replies in OpenAI's form.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "holdform";
import { z } from "zod";

export const KEY = "sk-madeup-Zq81LmT0pXv4Rk7Yw2Hs9Bn3C";
export const Invoice = z.object({ vendor: z.string(), total: z.number().max(100) });
export const ACME = { vendor: "Acme", total: 12.5 };
export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const usage = { prompt_tokens: 10, completion_tokens: 5 };
const written = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const raw =
  (status, body, headers = {}) =>
  (response) => {
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(body instanceof Uint8Array ? body : written(body));
  };

export const failure = (status, message, headers) => raw(status, { error: { message } }, headers);

export const answer = (value, finish_reason = "stop") =>
  raw(
    200,
    {
      model: "gpt-dated",
      choices: [{ message: { content: written(value) }, finish_reason }],
      usage,
    },
    { "x-request-id": "req-1" },
  );

export const silence = () => {};

/** A piece is text, or a function whose promise the stream waits for. */
export const stream =
  (...pieces) =>
  async (response) => {
    const send = (chunk) => response.write(`data: ${written(chunk)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const piece of pieces) {
      if (typeof piece === "function") await piece(response);
      else send({ choices: [{ delta: { content: piece } }] });
    }
    send({ choices: [{ delta: {}, finish_reason: "stop" }], usage });
    send("[DONE]");
    response.end();
  };

export const untilClosed = (response) => new Promise((resolve) => response.on("close", resolve));

/** A promise with its `open`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

/** The replies are given in turn, and the last one again and again. */
export async function serve(t, ...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const { url, headers } = request;
    requests.push({ url, headers, sent, body: JSON.parse(sent), closed: untilClosed(response) });
    replies[Math.min(requests.length, replies.length) - 1](response, requests.at(-1));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const warnings = [];
  const lines = [];
  const client = (options, model = "openai/gpt") =>
    new Client(model, {
      baseUrl: url,
      apiKey: KEY,
      env: {},
      onWarning: (message) => warnings.push(message),
      journal: (line) => lines.push(JSON.parse(line)),
      ...options,
    });
  return { url, requests, warnings, lines, client };
}

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "holdform-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return (name) => join(folder, name);
}

export const linesOf = (path) => readFileSync(path, "utf8").split("\n").slice(0, -1);

export async function all(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export const thrownBy = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`it gave ${JSON.stringify(value)}`)),
    (error) => error,
  );

function output(program, args, env) {
  return new Promise((resolve) => {
    const cwd = fileURLToPath(new URL(".", import.meta.url));
    execFile(program, args, { env, cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ).stdin.end();
  });
}

export const command = (args, env = {}) =>
  output(process.env.HOLDFORM ?? join(ROOT, "build/holdform"), args, env);

export const program = (code, env = {}) =>
  output(process.execPath, ["--input-type=module", "--eval", code], env);
