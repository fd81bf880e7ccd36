// Where the journal's lines go: to a file in Node, or to a function anywhere.
//
// Node cannot take the lock that the command and Python hold while they append. So each line is one
// write to a file that is open for appending, which the system keeps whole, and nothing is ever cut
// from the file.
import { utf8 } from "./bytes.js";
import { fileSystem } from "./platform.js";

/** A file's path, or a function that takes each line, without its line break. */
export type JournalOption = string | URL | ((line: string) => unknown);

export interface Journal {
  /** May return a promise. */
  write(line: string): unknown;
  close(): void;
}

/** Throws for a file that cannot be written, or that holds something else. */
export function openJournal(option: JournalOption): Journal {
  return typeof option === "function"
    ? { write: (line) => option(line), close() {} }
    : new JournalFile(option);
}

const lineFeed = 10;
const millisecondsToFinishLine = 50;

/** A record of any writer has one of these fields, and a kill may have cut our first line off. */
function opensJournal(start: string): boolean {
  const opening = '{"v":';
  const [written = ""] = start.trimStart().split("\0", 1);
  if (opening.startsWith(written.slice(0, opening.length))) return true;
  const [line = ""] = written.split("\n", 1);
  try {
    const record = JSON.parse(line);
    return "response" in record || "run_id" in record;
  } catch {
    return line.startsWith("{") && line === start;
  }
}

/** It stays open, since opening it for each line fails once connections use up the descriptors. */
class JournalFile implements Journal {
  readonly #fs = fileSystem("give journal a function, which gets each line");
  readonly #path: string | URL;
  #descriptor: number;

  constructor(path: string | URL) {
    this.#path = path;
    this.#descriptor = this.#open();
  }

  write(line: string): void {
    this.#followRotation();
    const bytes = utf8(`${this.#endsInBrokenLine() ? "\n" : ""}${line}\n`);
    this.#fs.writeFileSync(this.#descriptor, bytes);
  }

  close(): void {
    this.#fs.closeSync(this.#descriptor);
  }

  #open(): number {
    const fs = this.#fs;
    const isFile = fs.statSync(this.#path, { throwIfNoEntry: false })?.isFile() ?? true;
    const descriptor = fs.openSync(this.#path, isFile ? "a+" : "a");
    if (!isFile || this.#path === "/dev/stderr") return descriptor;
    const start = new Uint8Array(Math.min(fs.fstatSync(descriptor).size, 1 << 16));
    fs.readSync(descriptor, start, 0, start.length, 0);
    if (opensJournal(new TextDecoder().decode(start))) return descriptor;
    fs.closeSync(descriptor);
    throw new TypeError(
      `${this.#path} is not a journal, so holdform leaves it as it is. Name another file for the journal`,
    );
  }

  #followRotation(): void {
    const named = this.#fs.statSync(this.#path, { throwIfNoEntry: false });
    if (named?.ino === this.#fs.fstatSync(this.#descriptor).ino) return;
    const replacement = this.#open();
    this.close();
    this.#descriptor = replacement;
  }

  /** A line without its end is either still being written, or its process was killed. */
  #endsInBrokenLine(): boolean {
    const last = new Uint8Array(1);
    for (let sizeBefore = 0; ; ) {
      const status = this.#fs.fstatSync(this.#descriptor);
      if (!status.isFile() || status.size === 0) return false;
      this.#fs.readSync(this.#descriptor, last, 0, 1, status.size - 1);
      if (last[0] === lineFeed) return false;
      if (status.size === sizeBefore) return true;
      sizeBefore = status.size;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millisecondsToFinishLine);
    }
  }
}
