import { bringIntoView, element, whenNear } from "./dom.js";

const itemsPerBlock = 40;
const guessedItemHeight = 52;

/** A list box that draws its items a block at a time, as they come near the screen. */
export class List {
  #node;
  #describe;
  #items = [];
  #blocks = [];
  #observer;
  #selected;

  /** `describe` makes the element for an item, and `choose` is told of a click on one. */
  constructor(node, describe, choose) {
    this.#node = node;
    this.#describe = describe;
    node.addEventListener("click", (event) => {
      const option = event.target.closest("[role=option]");
      if (option) choose(this.#items[option.ariaPosInSet - 1]);
    });
  }

  show(items) {
    this.#items = items;
    this.#blocks = [];
    for (let first = 0; first < items.length; first += itemsPerBlock) {
      const block = element("div");
      const count = Math.min(itemsPerBlock, items.length - first);
      block.style.height = `${count * guessedItemHeight}px`;
      this.#blocks.push(block);
    }
    this.select(undefined);
    this.#node.replaceChildren(...this.#blocks);
    this.#node.scrollTop = 0;
    this.#draw(0);
    this.#observer?.disconnect();
    this.#observer = whenNear(this.#node, this.#blocks, (index) => this.#draw(index));
  }

  /** An item that is not in the list leaves nothing selected. */
  select(item) {
    this.#selected?.setAttribute("aria-selected", "false");
    this.#node.removeAttribute("aria-activedescendant");
    const index = this.#items.indexOf(item);
    if (index < 0) return;
    const block = Math.floor(index / itemsPerBlock);
    // A neighbour that was drawn later would push the item away.
    for (const near of [block - 1, block, block + 1]) this.#draw(near);
    this.#selected = this.#blocks[block].children[index % itemsPerBlock];
    this.#selected.setAttribute("aria-selected", "true");
    this.#node.setAttribute("aria-activedescendant", this.#selected.id);
    bringIntoView(this.#node, this.#selected);
  }

  #draw(index) {
    const block = this.#blocks[index];
    if (!block || block.firstChild) return;
    const first = index * itemsPerBlock;
    this.#items.slice(first, first + itemsPerBlock).forEach((item, offset) => {
      const option = this.#describe(item);
      option.id = `${this.#node.id}-${first + offset}`;
      option.setAttribute("role", "option");
      option.setAttribute("aria-selected", "false");
      option.ariaPosInSet = first + offset + 1;
      option.ariaSetSize = this.#items.length;
      block.append(option);
    });
    block.style.height = "";
  }
}
