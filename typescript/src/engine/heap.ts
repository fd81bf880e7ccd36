/// <reference lib="es2024.string" />
// Moves strings into the module's memory and out of it. What goes in is needed only during one
// call, and calls nest, so it is kept as on a stack: most of it in one block, the rest by malloc.
import { EngineError } from "./errors.js";
import type { Exports, Pointer } from "./exports.js";

/** Bytes in the module's memory, which a NUL follows. */
export interface Placed {
  readonly pointer: Pointer;
  readonly size: number;
}

const BLOCK_BYTES = 512 << 10;
/** Up to here, a loop is done sooner than a call of the encoder. */
const SHORT_LENGTH = 48;
/** The engine refuses any longer text, so no more of one is copied. */
export const MOST_BYTES = 256 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const LONE_SURROGATES = /\p{Surrogate}/gu;

export class Heap {
  readonly #exports: Exports;
  #bytes: Uint8Array;
  readonly #start: Pointer;
  #top: Pointer;
  #lastRest: Uint8Array = new Uint8Array();
  /** Each has a byte of the block, whose address says when it is to be freed. */
  readonly #allocated: { at: Pointer; pointer: Pointer }[] = [];

  constructor(exports: Exports) {
    this.#exports = exports;
    this.#start = this.#top = this.#allocate(BLOCK_BYTES);
    this.#bytes = new Uint8Array(exports.memory.buffer);
  }

  /** To be called whenever the memory has grown, which detaches its buffer. */
  refresh(): void {
    this.#bytes = new Uint8Array(this.#exports.memory.buffer);
  }

  get size(): number {
    return this.#bytes.length;
  }

  mark(): number {
    return this.#top;
  }

  /** Frees all that was placed since `mark`. */
  release(mark: number): void {
    this.#top = mark;
    const allocated = this.#allocated;
    while (allocated.length > 0 && (allocated.at(-1)?.at ?? 0) >= mark) {
      this.#exports.free(allocated.pop()?.pointer ?? 0);
    }
  }

  /**
   * As UTF-8, in which a lone surrogate keeps its three-byte form for the engine to report. Text
   * that is longer than `limit` bytes is cut a little past it.
   */
  place(text: string | Uint8Array, limit = MOST_BYTES): Placed {
    if (typeof text !== "string") {
      const size = Math.min(text.length, limit + 1);
      const pointer = this.#reserve(size);
      this.#bytes.set(text.subarray(0, size), pointer);
      return this.#close(pointer, size);
    }
    const placed = this.placeWellFormed(text, limit);
    if (placed.size !== text.length && placed.size <= limit && !text.isWellFormed()) {
      this.#restoreSurrogates(text, placed.pointer);
    }
    return placed;
  }

  /** As `place`, but a lone surrogate becomes U+FFFD. */
  placeWellFormed(text: string, limit = MOST_BYTES): Placed {
    // A character takes up to four bytes, and is not written unless all of them fit.
    const room = Math.min(text.length * 3, limit + 4);
    const pointer = this.#reserve(room);
    if (text.length <= SHORT_LENGTH && this.#copyAscii(text, pointer)) {
      return this.#close(pointer, text.length);
    }
    const view =
      pointer === this.#top ? this.#rest() : this.#bytes.subarray(pointer, pointer + room);
    return this.#close(pointer, encoder.encodeInto(text, view).written);
  }

  read(pointer: Pointer, size: number): string {
    return decoder.decode(this.#bytes.subarray(pointer, pointer + size));
  }

  /** The pointer at `address`, which is then NULL. */
  takePointer(address: Pointer): Pointer {
    const words = new Uint32Array(this.#bytes.buffer, address, 1);
    const pointer = words[0] ?? 0;
    words[0] = 0;
    return pointer;
  }

  #copyAscii(text: string, pointer: Pointer): boolean {
    const bytes = this.#bytes;
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit >= 0x80) return false;
      bytes[pointer + index] = unit;
    }
    return true;
  }

  /** What is free of the block. It is nearly always what it was, and a new view takes time. */
  #rest(): Uint8Array {
    // The offset of a view is 0 once the memory has grown.
    if (this.#lastRest.byteOffset !== this.#top) {
      this.#lastRest = this.#bytes.subarray(this.#top, this.#start + BLOCK_BYTES);
    }
    return this.#lastRest;
  }

  /** The encoder has written each as U+FFFD, which takes three bytes too. */
  #restoreSurrogates(text: string, start: Pointer): void {
    let at = start;
    let from = 0;
    for (const { index } of text.matchAll(LONE_SURROGATES)) {
      for (; from < index; from++) {
        const unit = text.charCodeAt(from);
        at += unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3;
      }
      const unit = text.charCodeAt(from++);
      this.#bytes[at++] = 0xed;
      this.#bytes[at++] = 0x80 | ((unit >> 6) & 0x3f);
      this.#bytes[at++] = 0x80 | (unit & 0x3f);
    }
  }

  #reserve(size: number): Pointer {
    if (this.#top + size < this.#start + BLOCK_BYTES) return this.#top;
    const pointer = this.#allocate(size + 1);
    this.#allocated.push({ at: this.#top++, pointer });
    return pointer;
  }

  #close(pointer: Pointer, size: number): Placed {
    this.#bytes[pointer + size] = 0;
    if (pointer === this.#top) this.#top += size + 1;
    return { pointer, size };
  }

  #allocate(size: number): Pointer {
    const pointer = this.#exports.malloc(size);
    if (pointer !== 0) return pointer;
    throw new EngineError({ kind: "memory", message: "holdform ran out of memory" });
  }
}
