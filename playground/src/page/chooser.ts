import { EXAMPLES, type Example, type Texts } from "../examples.js";
import { button, fill, find } from "./dom.js";

/** The row of examples. It also keeps the visitor's own text, so that a click does not lose it. */
export class Chooser {
  readonly #load: (texts: Texts) => void;
  readonly #own: Example = { name: "Your text", lesson: "", schema: "", response: "", source: "" };

  constructor(load: (texts: Texts) => void) {
    this.#load = load;
    const choices = [...EXAMPLES, this.#own].map((one) =>
      button("example", () => this.choose(one), one.name),
    );
    fill(find("#examples"), ...choices);
  }

  choose(example: Example): void {
    this.#load(example);
    this.#show(example);
  }

  keepOwn(texts: Texts): void {
    Object.assign(this.#own, texts);
    this.#show(this.#own);
  }

  #show({ name, lesson }: Example): void {
    for (const choice of find("#examples").children) {
      choice.ariaPressed = String(choice.textContent === name);
    }
    // The last lesson keeps its room, so that the box does not move under the first key.
    find("#lesson").classList.toggle("outdated", !lesson);
    if (lesson) fill(find("#lesson"), lesson);
  }
}
