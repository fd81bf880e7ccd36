import type { Pointer } from "./exports.js";

interface Entry {
  readonly pointer: Pointer;
  /** The tick of its last use. */
  used: number;
}

/**
 * The engine's objects that were made from recently used texts. No finaliser is involved, so memory
 * stays flat even in a loop that never yields, and one that was dropped is simply made again.
 */
export class Kept {
  readonly #entries = new Map<string, Entry>();
  readonly #most: number;
  readonly #mostCharacters: number;
  #characters = 0;
  #tick = 0;

  constructor(most: number, mostCharacters: number) {
    this.#most = most;
    this.#mostCharacters = mostCharacters;
  }

  /** 0 if there is none. */
  find(key: string): Pointer {
    const entry = this.#entries.get(key);
    if (entry === undefined) return 0;
    entry.used = ++this.#tick;
    return entry.pointer;
  }

  add(key: string, pointer: Pointer): Pointer {
    this.#entries.set(key, { pointer, used: ++this.#tick });
    this.#characters += key.length;
    return pointer;
  }

  get isOverfull(): boolean {
    const count = this.#entries.size;
    return count > this.#most || (count > 1 && this.#characters > this.#mostCharacters);
  }

  /** Drops the older half until the rest fits, and so never the latest. */
  trim(free: (pointer: Pointer) => void): void {
    while (this.isOverfull) {
      const oldestFirst = [...this.#entries].sort(([, a], [, b]) => a.used - b.used);
      for (const [key, { pointer }] of oldestFirst.slice(0, oldestFirst.length >> 1)) {
        this.#entries.delete(key);
        this.#characters -= key.length;
        free(pointer);
      }
    }
  }
}
