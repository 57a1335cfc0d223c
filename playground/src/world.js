// The running world, which outlives its worker.
//
// A stuck worker can only be ended. Runs are deterministic, so the next one is brought to the same
// state by asking it all that the last one had answered.

import { Npc, Stopped } from "./npc.js";

/** @import { Change, Request } from "./messages.js" */

/** A request that takes more milliseconds than this is slow. */
const PATIENCE = 600;
/** These requests of the viewer's cannot change the world. */
const LOOKS = ["update", "npcs", "character", "whyNot"];

export class World {
  #npc;
  #onSlow;
  /** @type {Request[]} */
  #journal = [];
  /** Requests go one at a time, so each is made knowing the answer to the last. */
  #queue = Promise.resolve();
  /** Requests from an earlier epoch have been stopped. */
  #epoch = 0;
  #isReplaying = false;
  /** The viewer's cursor is of another recording. */
  #isCursorStale = false;

  /**
   * @param {WebAssembly.Module} module
   * @param {(isSlow: boolean) => void} onSlow
   */
  constructor(module, onSlow) {
    this.#npc = new Npc(module);
    this.#onSlow = onSlow;
  }

  get exists() {
    return this.#journal.length > 0;
  }

  /** @param {Change} change */
  change(change) {
    return this.#inTurn(async () => {
      const answer = await this.#npc.ask(change);
      if ("error" in answer) return answer;
      if (answer.isNew) [this.#journal, this.#isCursorStale] = [[], true];
      if (change.do === "seek" && this.#journal.at(-1)?.do === "seek") this.#journal.pop();
      this.#journal.push(change);
      return answer;
    });
  }

  /** Answers a request of the viewer's. */
  inspect(/** @type {{ ask?: string, cursor?: unknown }} */ request) {
    return this.#inTurn(async () => {
      if (request.ask === "update" && this.#isCursorStale) {
        [request, this.#isCursorStale] = [{ ...request, cursor: undefined }, false];
      }
      const answer = await this.#npc.ask({ do: "inspect", request });
      if (this.exists && !LOOKS.includes(request.ask ?? "")) {
        this.#journal.push({ do: "inspect", request });
      }
      return answer;
    });
  }

  /** Gives up what is under way, and goes back to before it. If that is stopped too, the world is lost. */
  stop() {
    const journal = this.#isReplaying ? [] : this.#journal;
    this.drop();
    this.#journal = journal;
    this.#isReplaying = true;
    return this.#inTurn(async () => {
      await Promise.all(journal.map((request) => this.#npc.ask(request)));
      this.#isReplaying = false;
    });
  }

  drop() {
    this.#epoch += 1;
    this.#npc.end();
    [this.#journal, this.#isReplaying, this.#isCursorStale] = [[], false, true];
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const epoch = this.#epoch;
    const result = this.#queue.then(async () => {
      if (epoch !== this.#epoch) throw new Stopped("It was stopped.");
      const timer = setTimeout(this.#onSlow, PATIENCE, true);
      try {
        return await work();
      } finally {
        clearTimeout(timer);
        this.#onSlow(false);
      }
    });
    const ignore = () => {};
    this.#queue = result.then(ignore, ignore);
    return result;
  }
}
