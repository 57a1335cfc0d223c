// The timeline. Only what is in view is drawn, on one canvas under an empty element that scrolls.

/**
 * @typedef {object} Item A bar or a mark. It covers the ticks from `start` to before `end`.
 * @property {Lane} lane
 * @property {string} kind
 * @property {number} start
 * @property {number} end
 * @property {string} ending
 * @property {string} label
 * @property {number[]} row Its numbers as the report holds them.
 * @property {number} index Its place in the order of events.
 *
 * @typedef {object} Lane
 * @property {string} name
 * @property {string} npc Each of its tracks and branches has a lane too.
 * @property {Item[][]} tracks Goals, actions and marks, each in order of time.
 */

const RULER = 26;
const LANE = 62;
/** The top and the height of each track in a lane. */
const TRACKS = [[5, 18], [25, 18], [45, 14]];
const WIDEST_TICK = 240;
/** Browsers cannot scroll much further than this. */
const WIDEST_CHART = 15e6;
const FONT = "12px system-ui, sans-serif";

/** @type {Record<string, [string, string, number]>} The sign, the colour and the rank of a mark. */
const MARKS = {
  note: ["●", "faint", 0],
  plan: ["◆", "accent", 1],
  interruption: ["▲", "amber", 2],
  failure: ["✕", "red", 3],
  error: ["■", "red", 4],
};

/**
 * The index of the first element that passes a test which all later ones pass too.
 * @template T
 * @param {T[]} list
 * @param {(element: T) => boolean} test
 */
export function firstIndex(list, test) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Chart {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} scroller
   * @param {Lane[]} lanes
   * @param {{first: number, last: number}} ticks
   */
  constructor(canvas, scroller, lanes, { first, last }) {
    this.canvas = canvas;
    this.scroller = scroller;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.lanes = lanes;
    this.first = first;
    this.ticks = last - first + 1;
    this.scale = 1;
    /** @type {Item | null} */
    this.selected = null;
    /** @type {((item: Item) => boolean) | null} Items that fail this are dimmed. */
    this.isFound = null;
    /** @type {Map<string, number>} */
    this.hues = new Map();
    /** @type {Map<string, string>} */
    this.colours = new Map();
    this.isStale = false;
    const longest = lanes.reduce((most, lane) => Math.max(most, lane.name.length), 0);
    this.margin = Math.min(190, 32 + 7.5 * longest, scroller.clientWidth / 3);

    scroller.addEventListener("scroll", () => this.refresh());
    new ResizeObserver(() => this.zoom(this.scale)).observe(scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.colours.clear();
      this.refresh();
    });
  }

  get fittingScale() {
    return Math.min(WIDEST_TICK, Math.max(40, this.scroller.clientWidth - this.margin - 8) / this.ticks);
  }

  /**
   * Sets the pixels for a tick, and keeps in place what is at `anchor`.
   * @param {number} scale
   * @param {number} [anchor]
   */
  zoom(scale, anchor = this.margin) {
    const tick = this.tickAt(anchor);
    this.scale = Math.max(this.fittingScale, Math.min(scale, WIDEST_TICK, WIDEST_CHART / this.ticks));
    const extent = /** @type {HTMLElement} */ (this.scroller.firstElementChild);
    extent.style.width = `${this.margin + this.ticks * this.scale + 7}px`;
    extent.style.height = `${RULER + this.lanes.length * LANE}px`;
    this.scroller.scrollLeft += this.xOf(tick) - anchor;
    this.refresh();
  }

  /** @param {number} tick */
  xOf(tick) {
    return this.margin + (tick - this.first) * this.scale - this.scroller.scrollLeft;
  }

  /** @param {number} x */
  tickAt(x) {
    return this.first + (x - this.margin + this.scroller.scrollLeft) / this.scale;
  }

  /** @param {number} laneIndex */
  yOf(laneIndex) {
    return RULER + laneIndex * LANE - this.scroller.scrollTop;
  }

  /**
   * Where an item lies across the view. Marks on one tick stand side by side.
   * @param {Item[]} track
   * @param {number} index
   * @returns {[number, number]}
   */
  spanOf(track, index) {
    const { start, end, kind } = track[index];
    const left = this.xOf(start);
    if (!(kind in MARKS)) return [left, Math.max(left + 3, this.xOf(end) - (this.scale > 6 ? 1.5 : 0))];
    const before = index - firstIndex(track, (item) => item.start >= start);
    const count = firstIndex(track, (item) => item.start > start) - index + before;
    const step = Math.min(13, this.scale / count);
    const middle = left + this.scale / 2 + (before - (count - 1) / 2) * step;
    return [middle - 6, middle + 6];
  }

  /**
   * The item under a point of the view. Of several, the most notable, and then the narrowest.
   * @param {number} x
   * @param {number} y
   */
  itemAt(x, y) {
    const laneIndex = Math.floor((y - this.yOf(0)) / LANE);
    const lane = this.lanes[laneIndex];
    if (!lane || y < RULER || x < this.margin) return null;
    const row = TRACKS.findIndex(([top, height]) => y - this.yOf(laneIndex) <= top + height + 1);
    const track = lane.tracks[row < 0 ? TRACKS.length - 1 : row];
    let [best, bestScore] = [/** @type {Item | null} */ (null), -Infinity];
    for (const index of this.between(track, x - 8, x + 8)) {
      const [left, right] = this.spanOf(track, index);
      const score = (MARKS[track[index].kind]?.[2] ?? 0) - (right - left) / 1e9;
      if (x >= left && x <= right && score > bestScore) [best, bestScore] = [track[index], score];
    }
    return best;
  }

  /**
   * The indices of a track's items that may lie between two places in the view.
   * @param {Item[]} track
   * @param {number} left
   * @param {number} right
   */
  between(track, left, right) {
    const [from, to] = [this.tickAt(left), this.tickAt(right)];
    const start = firstIndex(track, (item) => item.end >= from);
    const count = firstIndex(track, (item) => item.start > to) - start;
    return Array.from({ length: Math.max(0, count) }, (_, offset) => start + offset);
  }

  /**
   * Scrolls, if need be, to have an item in view.
   * @param {Item} item
   */
  reveal(item) {
    const { clientWidth, clientHeight } = this.scroller;
    const [left, right] = [this.xOf(item.start), this.xOf(item.start + 1)];
    if (left < this.margin || right > clientWidth) {
      this.scroller.scrollLeft += left - (this.margin + clientWidth) / 2;
    }
    const top = this.yOf(this.lanes.indexOf(item.lane));
    if (top < RULER) this.scroller.scrollTop += top - RULER;
    else if (top + LANE > clientHeight) this.scroller.scrollTop += top + LANE - clientHeight;
  }

  refresh() {
    if (this.isStale) return;
    this.isStale = true;
    requestAnimationFrame(() => {
      this.isStale = false;
      this.draw();
    });
  }

  /** @param {string} name A variable of the style sheet. */
  colour(name) {
    if (!this.colours.has(name)) {
      this.colours.set(name, getComputedStyle(this.canvas).getPropertyValue(`--${name}`).trim());
    }
    return this.colours.get(name) ?? "";
  }

  /**
   * Goals of one name share a colour. Red and amber are kept for trouble.
   * @param {Item} item
   */
  goalColour(item) {
    const name = item.label.split("(", 1)[0];
    if (!this.hues.has(name)) this.hues.set(name, 105 + ((145 + this.hues.size * 95.5) % 250));
    return `oklch(${this.colour("goal-lightness")} 0.08 ${this.hues.get(name)})`;
  }

  draw() {
    const { canvas, context, scroller } = this;
    const [width, height] = [scroller.clientWidth, scroller.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    [canvas.style.width, canvas.style.height] = [`${width}px`, `${height}px`];
    context.scale(devicePixelRatio, devicePixelRatio);
    context.textBaseline = "middle";
    context.font = FONT;

    const step = this.rulerStep();
    const ticks = [];
    const lastTick = Math.min(this.tickAt(width), this.first + this.ticks - 1);
    for (let tick = Math.floor(this.tickAt(this.margin) / step) * step; tick <= lastTick; tick += step) {
      if (tick >= this.first) ticks.push(tick);
    }
    if (this.selected) this.box("panel", this.xOf(this.selected.start), 0, Math.max(2, this.scale), height);
    for (const tick of ticks) this.box("panel", Math.round(this.xOf(tick)) - 1, 0, 1, height);

    this.box("paper", 0, 0, this.margin, height);
    const firstLane = Math.max(0, Math.floor(scroller.scrollTop / LANE));
    for (let index = firstLane; index < this.lanes.length && this.yOf(index) < height; index++) {
      this.drawLane(this.lanes[index], this.yOf(index), width);
    }

    this.box("panel", 0, 0, width, RULER);
    for (const tick of ticks) {
      this.box("line", Math.round(this.xOf(tick)) - 1, 6, 1, RULER - 6);
      this.write(String(tick), "faint", this.xOf(tick) + 4, RULER / 2, 80);
    }
    this.box("panel", 0, 0, this.margin - 1, RULER);
    this.write("tick", "faint", 16, RULER / 2, this.margin);
    this.box("line", 0, RULER - 1, width, 1);
    this.box("line", this.margin - 1, 0, 1, height);
  }

  /** The roundest number of ticks whose labels do not crowd each other. */
  rulerStep() {
    const least = Math.max(1, 56 / this.scale);
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  }

  /**
   * @param {Lane} lane
   * @param {number} top
   * @param {number} width
   */
  drawLane(lane, top, width) {
    lane.tracks.forEach((track, row) => {
      const [y, height] = [top + TRACKS[row][0], TRACKS[row][1]];
      const visible = this.between(track, this.margin - 8, width + 8);
      // Where items crowd, trouble is drawn last, and the rest no more than once in a place.
      const rank = (/** @type {Item} */ item) =>
        (item === this.selected ? 100 : 0) +
        (this.isFound?.(item) ? 10 : 0) +
        (MARKS[item.kind]?.[2] ?? (item.end - item.start < 1 || item.ending !== "done" ? 1 : 0));
      const ranked = visible.map((index) => [rank(track[index]), index]);
      let [lastRank, drawnTo] = [-1, -Infinity];
      for (const [itemRank, index] of ranked.sort((one, other) => one[0] - other[0])) {
        const [left, right] = this.spanOf(track, index);
        if (itemRank === lastRank && right < drawnTo + (row === 2 ? 5 : 2)) continue;
        [lastRank, drawnTo] = [itemRank, right];
        this.drawItem(track[index], Math.max(left, this.margin - 12), Math.min(right, width + 12), y, height);
      }
    });
    this.box("paper", 0, top, this.margin, LANE);
    this.context.font = `600 13px system-ui, sans-serif`;
    this.write(lane.name, this.selected?.lane === lane ? "accent" : "ink", 16, top + 24, this.margin - 22);
    this.context.font = FONT;
    this.box("line", 0, top + LANE - 1, width, 1);
  }

  /**
   * @param {Item} item
   * @param {number} left
   * @param {number} right
   * @param {number} top
   * @param {number} height
   */
  drawItem(item, left, right, top, height) {
    const { context } = this;
    const outline = (/** @type {string} */ colour, /** @type {number} */ thickness) => {
      [context.strokeStyle, context.lineWidth] = [this.colour(colour), thickness];
      context.stroke();
    };
    context.globalAlpha = this.isFound && !this.isFound(item) ? 0.2 : 1;
    context.beginPath();
    context.roundRect(left, top, Math.max(1, right - left), height, right - left > 8 ? 3 : 0);
    if (item.kind in MARKS) {
      const [sign, colour] = MARKS[item.kind];
      context.fillStyle = this.colour(colour);
      context.textAlign = "center";
      context.font = `${item.kind === "note" ? 8 : 12}px system-ui, sans-serif`;
      context.fillText(sign, (left + right) / 2, top + height / 2);
      [context.textAlign, context.font] = ["left", FONT];
    } else {
      const trouble = { failed: "red", cancelled: "amber" }[item.ending];
      const plain = item.kind === "goal" ? this.goalColour(item) : this.colour("action");
      context.fillStyle = trouble ? this.colour(`${trouble}-wash`) : plain;
      context.fill();
      if (trouble) outline(trouble, 1);
      if (item.ending === "interrupted") this.box("amber", right - 2, top, 2, height);
      // The lane already says who acts.
      const label = item.label.replace(`(${item.lane.npc},`, "(").replace(`(${item.lane.npc})`, "");
      const x = Math.max(left, this.margin) + 5;
      this.write(item.kind === "action" ? label : item.label, "ink", x, top + height / 2 + 0.5, right - x - 2);
    }
    context.globalAlpha = 1;
    if (item === this.selected) outline("accent", 2);
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  box(colour, x, y, width, height) {
    this.context.fillStyle = this.colour(colour);
    this.context.fillRect(x, y, width, height);
  }

  /**
   * Writes as much of a text as there is room for.
   * @param {string} text
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  write(text, colour, x, y, room) {
    if (room < 16) return;
    const fits = (/** @type {string} */ part) => this.context.measureText(part).width <= room;
    let shown = text;
    if (!fits(text)) {
      const letters = [...text];
      const lengths = letters.map((_, index) => index + 1);
      const length = firstIndex(lengths, (count) => !fits(`${letters.slice(0, count).join("")}…`));
      shown = length < 2 ? "" : `${letters.slice(0, length).join("")}…`;
    }
    this.context.fillStyle = this.colour(colour);
    this.context.fillText(shown, x, y);
  }
}
