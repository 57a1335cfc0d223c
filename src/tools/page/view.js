// What the user is looking at. Every part of the viewer draws from this, and changes it.

import { Connection } from "./connection.js";
import { Recording, WORLD_LANE } from "./recording.js";

/** @import { Update } from "./protocol.js" */
/** @import { Item } from "./recording.js" */
/** @import { Options } from "./viewer.js" */

export class View {
  recording = new Recording();
  /** @type {number | null} Where the user has put the tick cursor. With null it follows the world. */
  pinned = null;
  /** @type {Item | null} */
  item = null;
  /** @type {string | null} */
  chosenNpc = null;
  tab = "Character";
  /** The facts whose history is shown. */
  pattern = "";
  showsMap = true;
  /** It counts the user's moves, after each of which the parts scroll to the new place. */
  moves = 0;
  isSeeking = false;
  /** @type {(() => void)[]} Each is called when the user has changed the view. */
  listeners = [];

  /**
   * @param {Options} options
   * @param {() => void} draw
   */
  constructor(options, draw) {
    this.options = options;
    this.draw = draw;
    this.world = options.ask ? new Connection(this, options.ask) : null;
    if (options.recording) {
      this.take(options.recording);
      this.pinned = this.recording.first;
    }
  }

  /** The tick of the cursor. The state that is shown is that at the end of it. */
  get tick() {
    return this.recorded(this.pinned ?? this.recording.now);
  }

  /** Whether the world is at the cursor's tick, and so can be asked about it. */
  get isPresent() {
    return this.world !== null && this.tick === this.recording.now;
  }

  /** @returns {string | undefined} */
  get npc() {
    return this.chosenNpc ?? this.recording.npcs[0];
  }

  /**
   * The nearest tick that is recorded.
   * @param {number} tick
   */
  recorded(tick) {
    return Math.max(this.recording.first - 1, Math.min(Math.floor(tick), this.recording.last));
  }

  /** @param {Update} update */
  take(update) {
    if (update.isWhole) this.recording = new Recording();
    this.recording.take(update);
    if (update.isWhole && this.item) {
      const [old, fresh] = [this.item, this.recording.items[this.item.index]];
      this.item = fresh?.label === old.label && fresh.start === old.start ? fresh : null;
    }
  }

  /** @param {Partial<Pick<View, "pinned" | "item" | "chosenNpc" | "tab" | "pattern" | "showsMap">>} changes */
  change(changes) {
    Object.assign(this, changes);
    if ("pinned" in changes || "item" in changes) this.moves += 1;
    this.draw();
    this.listeners.forEach((listener) => listener());
    if (this.options.seek && this.pinned !== null) this.seek(this.options.seek);
    // Another tab or character needs other answers.
    else if (this.pinned === null || this.isPresent || "tab" in changes) this.world?.refresh();
  }

  /** @param {number} tick */
  goTo(tick) {
    this.change({ pinned: this.recorded(tick) });
  }

  /**
   * Shows an item, with the cursor on it.
   * @param {Item} item
   * @param {number} [tick]
   */
  select(item, tick = item.ending === "failed" ? item.endedOn : item.start) {
    const chosenNpc = item.lane.npc === WORLD_LANE ? this.chosenNpc : item.lane.npc;
    this.change({ item, chosenNpc, pinned: this.recorded(tick), tab: "Details" });
  }

  /** @param {string} npc */
  choose(npc) {
    this.change({ chosenNpc: npc, tab: "Character" });
  }

  /**
   * Takes the world to the cursor, which then follows it again. Of the moves that the user makes
   * meanwhile, only the last counts.
   * @param {(tick: number) => Promise<void>} seek
   */
  async seek(seek) {
    if (this.isSeeking) return;
    this.isSeeking = true;
    try {
      while (this.pinned !== null) {
        const tick = this.pinned;
        await seek(tick);
        await this.world?.refresh();
        if (this.pinned === tick) this.pinned = null;
      }
    } catch {
      // The world has stayed where it was, and the recording shows the cursor's tick.
    }
    this.isSeeking = false;
    this.draw();
  }
}
