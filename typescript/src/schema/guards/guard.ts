// A schema library is made for forms and queries, where null may as well be 0 and an unknown key
// may as well go. In a model's answer, that makes up a value. A guard stands around one node of a
// schema and refuses such input there. Each library's folder puts the same guards in place.
import type { Category } from "../../check/verdict.js";
import type { Fault } from "../faults.js";
import { eachNumeral } from "../numbers.js";

/** Why a node may not have its input. */
export class Refusal {
  readonly category: Category;
  readonly message: string;

  constructor(category: Category, message: string) {
    this.category = category;
    this.message = message;
  }

  get fault(): Fault {
    return { category: this.category, path: [], message: this.message };
  }
}

/** The text that the value was parsed from. */
export class Written {
  readonly #json: string;
  #spellings: Map<number, string | null> | undefined;

  constructor(json: string) {
    this.#json = json;
  }

  /** How `value` is written, such as "1.10"; null if in several ways. */
  spelling(value: number): string | null {
    if (!this.#spellings) {
      const spellings = new Map<number, string | null>();
      eachNumeral(this.#json, (text) => {
        const known = spellings.get(Number(text));
        spellings.set(Number(text), known === undefined || known === text ? text : null);
      });
      this.#spellings = spellings;
    }
    const spelling = this.#spellings.get(value);
    return spelling === undefined ? String(value) : spelling;
  }
}

export interface Guard {
  /** What the node gets in place of `input`, or a Refusal. */
  read?(input: unknown, written: Written | undefined): unknown;
  /** Faults to add once the node has run. `output` is FAILED if the node found its own. */
  review?(input: unknown, output: unknown): readonly Fault[] | undefined;
}

export const FAILED = Symbol("failed");
