// Where things are on the timeline. It is one canvas, under an empty element that scrolls.

import { element } from "./dom.js";
import { firstIndex } from "./lists.js";

/** @import { Item, Lane } from "./recording.js" */
/** @import { View } from "./view.js" */

export const RULER = 24;
export const LANE = 54;
/** The top and the height of each row of a lane. */
export const LANE_ROWS = [
  [3, 17],
  [21, 17],
  [39, 13],
];
/** The kinds of mark, from the least notable to the most. */
export const MARKS = ["note", "handled", "plan", "interruption", "failure", "error"];
const WIDEST_TICK = 240;
/** Browsers cannot scroll much further than this. */
const WIDEST_CHART = 15e6;

export class Chart {
  extent = element("div");
  scroller = element("div", { class: "scroller", tabindex: "0", role: "application" }, this.extent);
  /** @type {Lane[]} */
  lanes = [];
  /** The pixels for a tick that the user asks for, where 0 fits the whole run, and those that it has. */
  wantedScale = 88;
  scale = 88;
  /** The width of the lanes' names. */
  margin = 0;
  /** The state of the scroller, which is slow to read. */
  port = { left: 0, top: 0, width: 0, height: 0 };

  /** @param {View} view */
  constructor(view) {
    this.view = view;
  }

  get ticks() {
    return Math.max(1, this.view.recording.last - this.view.recording.first + 1);
  }

  get fittingScale() {
    return Math.min(WIDEST_TICK, Math.max(40, this.port.width - this.margin - 8) / this.ticks);
  }

  measure() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
    this.port = { left: scrollLeft, top: scrollTop, width: clientWidth, height: clientHeight };
  }

  /** Sizes what scrolls, for the present lanes, ticks and zoom. */
  layOut() {
    this.extent.style.height = `${RULER + this.lanes.length * LANE}px`;
    this.measure();
    const longest = this.lanes.reduce((most, lane) => Math.max(most, lane.name.length), 4);
    this.margin = Math.round(Math.min(190, 24 + 7.5 * longest, this.port.width / 3));
    // A live run would change its scale on every tick, if it had to fill the width.
    const least = this.view.world && this.wantedScale > 0 ? 0 : this.fittingScale;
    this.scale = Math.max(least, Math.min(this.wantedScale, WIDEST_CHART / this.ticks));
    this.extent.style.width = `${Math.floor(this.margin + this.ticks * this.scale + 7)}px`;
    this.measure();
  }

  /**
   * Multiplies the scale, and keeps in place what is at `anchor`.
   * @param {number} factor
   * @param {number} anchor
   */
  zoom(factor, anchor) {
    const [tick, scale] = [this.tickAt(anchor), Math.min(WIDEST_TICK, this.scale * factor)];
    this.wantedScale = factor < 1 && scale <= this.fittingScale ? 0 : scale;
    this.layOut();
    this.scroller.scrollLeft += this.xOf(tick) - anchor;
  }

  /** @param {number} tick */
  xOf(tick) {
    const { first, last } = this.view.recording;
    return this.margin + (Math.min(tick, last + 1) - first) * this.scale - this.port.left;
  }

  /** @param {number} x */
  tickAt(x) {
    return this.view.recording.first + (x - this.margin + this.port.left) / this.scale;
  }

  /** @param {number} laneIndex */
  yOf(laneIndex) {
    return RULER + laneIndex * LANE - this.port.top;
  }

  /**
   * Where an item lies across the view. Marks on one tick stand side by side, if there is room.
   * @param {Item[]} row
   * @param {number} index
   * @returns {[number, number]}
   */
  spanOf(row, index) {
    const { start, end, endedOn, kind, ending } = row[index];
    const left = this.xOf(start);
    if (kind === "goal" || kind === "action") {
      // An action that fails reaches a little way into the tick of its failure.
      const hasFailed = kind === "action" && (ending === "failed" || ending === "handled");
      const right = this.xOf(hasFailed ? Math.max(end, endedOn + 0.25) : end);
      return [left, Math.max(left + 3, right - (this.scale > 6 ? 1.5 : 0))];
    }
    let middle = left + this.scale / 2;
    if (this.scale > 12) {
      const first = firstIndex(row, (item) => item.start >= start);
      const count = firstIndex(row, (item) => item.start > start) - first;
      middle += (index - first - (count - 1) / 2) * Math.min(13, this.scale / count);
    }
    return [middle - 6, middle + 6];
  }

  /**
   * The range of a row's items that may lie between two places in the view.
   * @param {Item[]} row
   * @param {number} left
   * @param {number} right
   */
  between(row, left, right) {
    const [from, to] = [this.tickAt(left) - 1, this.tickAt(right)];
    return [firstIndex(row, (item) => item.end >= from), firstIndex(row, (item) => item.start > to)];
  }

  /**
   * What is under the mouse. Of several items, it is the most notable, and then the narrowest.
   * @param {MouseEvent} event
   */
  under(event) {
    this.measure();
    const bounds = this.scroller.getBoundingClientRect();
    const [x, y] = [event.clientX - bounds.left, event.clientY - bounds.top];
    const laneIndex = Math.floor((y - this.yOf(0)) / LANE);
    const lane = y < RULER ? undefined : this.lanes[laneIndex];
    const tick = x < this.margin ? undefined : Math.floor(this.tickAt(x));
    /** @type {Item | undefined} */
    let item;
    if (lane && tick !== undefined) {
      const row = lane.rows[LANE_ROWS.findLastIndex(([top], at) => at === 0 || y - this.yOf(laneIndex) >= top)];
      const [from, to] = this.between(row, x - 8, x + 8);
      for (let [index, best] = [from, -Infinity]; index < to; index++) {
        const [left, right] = this.spanOf(row, index);
        const score = MARKS.indexOf(row[index].kind) - (right - left) / 1e9;
        if (x >= left && x <= right && score > best) [item, best] = [row[index], score];
      }
    }
    return { x, lane, tick, item };
  }

  /** @param {number} tick */
  shows(tick) {
    return this.xOf(tick + 1) >= this.margin && this.xOf(tick) < this.port.width;
  }

  /** @param {number} tick */
  revealTick(tick) {
    if (this.xOf(tick) >= this.margin - 1 && this.xOf(tick + 1) <= this.port.width) return;
    this.scroller.scrollLeft += this.xOf(tick + 0.5) - (this.margin + this.port.width) / 2;
  }

  /** @param {Lane} lane */
  revealLane(lane) {
    const top = this.yOf(this.lanes.indexOf(lane));
    if (top < RULER) this.scroller.scrollTop += top - RULER;
    else if (top + LANE > this.port.height) this.scroller.scrollTop += top + LANE - this.port.height;
  }
}
