// The prompt, and the log above it.

import { element } from "../../src/tools/page/dom.js";
import { part, setText } from "./page.js";

/** @import { Outcome, Passage } from "./messages.js" */

const MOST_PASSAGES = 300;

export class Prompt {
  #log = part("log", HTMLElement);
  #input = part("line", HTMLInputElement);
  /** What was typed, the latest first. @type {string[]} */
  #earlier = [];
  /** How far Up has gone back in that. */
  #recalled = -1;

  /** @param {(line: string) => void} enter */
  constructor(enter) {
    part("prompt", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      const line = this.#input.value.trim();
      if (!line) return;
      this.#earlier.unshift(line);
      [this.#input.value, this.#recalled] = ["", -1];
      this.#add([{ kind: "typed", text: line }]);
      enter(line);
    });
    new ResizeObserver(() => this.#showEnd()).observe(this.#log);
    this.#input.addEventListener("keydown", (event) => {
      const move = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!move || this.#recalled + move < -1 || this.#recalled + move >= this.#earlier.length)
        return;
      event.preventDefault();
      this.#recalled += move;
      this.#input.value = this.#earlier[this.#recalled] ?? "";
    });
  }

  clear() {
    this.#log.replaceChildren();
  }

  /** @param {Outcome} outcome */
  show({ isNew, hasPlayer, passages }) {
    // A line that was typed while the world loaded is still to be answered.
    if (isNew) this.#log.replaceChildren(...this.#log.querySelectorAll(".typed:last-child"));
    setText("sign", hasPlayer ? ">" : "?-");
    this.#input.placeholder = hasPlayer
      ? "Play: try help. Start a query with ?-"
      : "Ask a query, or try :help";
    if (passages.length) this.#add(passages);
  }

  /** @param {Passage[]} passages */
  #add(passages) {
    const latest = passages.slice(-MOST_PASSAGES);
    this.#log.append(...latest.map(({ kind, text }) => element("p", kind, text.trimEnd())));
    while (this.#log.childElementCount > MOST_PASSAGES) this.#log.firstElementChild?.remove();
    this.#showEnd();
  }

  #showEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}
