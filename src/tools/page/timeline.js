// The timeline's controls: the filter, the search, the zoom, the mouse and the keys.

import { Chart, LANE, RULER } from "./chart.js";
import { button, element, grouped, patch, textBox } from "./dom.js";
import { firstIndex, remembered } from "./lists.js";
import { paintChart } from "./paint.js";
import { Pen } from "./pen.js";
import { WORLD_LANE } from "./recording.js";
import { squeezed } from "./terms.js";

/** @import { Item, Lane, Recording } from "./recording.js" */
/** @import { View } from "./view.js" */

const LEGEND = [
  ["swatch goal", "", "goal"],
  ["swatch action", "", "action"],
  ["swatch cancelled", "", "cancelled"],
  ["swatch failed", "", "failed"],
  ["plan", "◆", "plan"],
  ["interrupted", "▲", "interruption"],
  ["failed", "✕", "failure"],
  ["", "✕", "handled"],
  ["failed", "■", "error"],
  ["", "•", "other step"],
];
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Timeline {
  pen = new Pen();
  filter = textBox("Filter NPCs", { type: "search", class: "filter", oninput: () => this.retype() });
  search = textBox("Find a goal or action", { type: "search", class: "search", oninput: () => this.retype() });
  status = element("output", "hint");
  empty = element("p", "empty hint");
  /** What became of the user's last request, if the timeline alone does not show it. */
  remark = "";
  /** What the view was at the last drawing. */
  drawn = { moves: 0, tick: 0, npc: /** @type {string | null} */ (null), left: 0, isAtCursor: true };
  /** @type {Item | null} The selected item that was last scrolled to. */
  revealed = null;
  isStale = false;

  /** Looks for a text in both the label of an item and the shorter form that its bar shows. */
  finder = remembered((/** @type {string} */ wanted) => {
    /** @type {Map<string, boolean>} */
    const known = new Map();
    const has = (/** @type {string} */ text) =>
      known.get(text) ?? known.set(text, squeezed(text).includes(wanted)).get(text);
    return wanted ? (/** @type {Item} */ item) => Boolean(has(item.label) || has(item.caption)) : null;
  });

  matches = remembered(
    (/** @type {Recording} */ { items }, /** @type {number} */ count, /** @type {string} */ wanted) =>
      wanted ? items.slice(0, count).filter(this.finder(wanted) ?? Boolean) : [],
  );

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.chart = new Chart(view);
    const { scroller } = this.chart;
    const zoom = element(
      "span",
      "group",
      button({ "aria-label": "Zoom out" }, () => this.zoom(1 / 1.6), "−"),
      button({}, () => this.zoom(0), "Fit"),
      button({ "aria-label": "Zoom in" }, () => this.zoom(1.6), "+"),
    );
    const nextProblem = button({}, () => this.selectNext(view.recording.problems, "No problems."), "Next problem");
    this.frame = element("div", "chart", this.pen.canvas, scroller, this.empty);
    this.node = element(
      "section",
      { class: "timeline", "aria-label": "Timeline" },
      element("div", "tools", this.filter, this.search, nextProblem, this.status, zoom),
      this.frame,
      element(
        "ul",
        { class: "legend", "aria-label": "Legend" },
        ...LEGEND.map(([look, sign, name]) => element("li", {}, element("i", look, sign), name)),
      ),
    );

    scroller.ariaLabel = "Timeline. The arrow keys move the selection.";
    scroller.addEventListener("scroll", () => this.paintSoon());
    scroller.addEventListener("click", (event) => this.click(event));
    scroller.addEventListener("keydown", (event) => this.press(event));
    scroller.addEventListener("mousemove", (event) => {
      const { lane, tick, item } = this.chart.under(event);
      scroller.title = item?.label ?? (tick === undefined ? (lane?.name ?? "") : `tick ${view.recorded(tick)}`);
      scroller.style.cursor = item || (tick === undefined) !== (lane === undefined) ? "pointer" : "";
    });
    scroller.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoom(1.004 ** -event.deltaY, this.chart.under(event).x);
      },
      { passive: false },
    );
    this.search.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && this.wanted) this.selectNext(this.found, "", event.shiftKey);
    });
  }

  get wanted() {
    return squeezed(this.search.value);
  }

  get found() {
    return this.matches(this.view.recording, this.view.recording.items.length, this.wanted);
  }

  /** @param {Lane} lane */
  passesFilter(lane) {
    return squeezed(lane.name).includes(squeezed(this.filter.value));
  }

  retype() {
    this.remark = "";
    this.draw();
  }

  draw() {
    const { chart, view, drawn } = this;
    const hasMoved = view.moves !== drawn.moves;
    if (hasMoved) this.remark = "";
    if (hasMoved && view.item && view.item !== this.revealed && !this.passesFilter(view.item.lane)) {
      [this.filter.value, this.remark] = ["", `The filter is cleared, to show ${view.item.lane.name}.`];
    }
    chart.measure();
    // A timeline that is hidden, or whose world has started again, loses its place with no scrolling by the user.
    const isAfresh = chart.port.width === 0 || view.tick < drawn.tick;
    const isAtCursor =
      hasMoved || isAfresh || (chart.port.left === drawn.left ? drawn.isAtCursor : chart.shows(drawn.tick));
    const { families, npcs } = view.recording;
    chart.lanes = [...npcs, WORLD_LANE]
      .flatMap((npc) => families.get(npc) ?? [])
      .filter((lane) => this.passesFilter(lane));
    // The filter does not change the height, which would move all else on the page.
    this.frame.style.height = `${RULER + Math.max(2, view.recording.lanes.length) * LANE + 12}px`;
    chart.layOut();

    const isNewItem = view.item !== null && view.item !== this.revealed;
    const lane = isNewItem
      ? view.item?.lane
      : view.chosenNpc !== drawn.npc && chart.lanes.find((own) => own.npc === view.npc);
    if (lane && (hasMoved || !isNewItem)) chart.revealLane(lane);
    // The view goes along with a live world, unless the user has scrolled away.
    if (hasMoved || view.tick < drawn.tick) chart.revealTick(view.tick);
    else if (view.tick > drawn.tick && isAtCursor)
      chart.scroller.scrollLeft += Math.max(0, chart.xOf(view.tick + 1) + 8 - chart.port.width);
    this.drawn = {
      moves: view.moves,
      tick: view.tick,
      npc: view.chosenNpc,
      left: chart.scroller.scrollLeft,
      isAtCursor,
    };
    this.revealed = view.item;

    patch(this.status, [this.searchStatus(), this.remark].filter(Boolean).join(" "));
    patch(this.empty, chart.lanes.length === 0 && this.whyEmpty());
    this.paint();
  }

  whyEmpty() {
    if (this.view.recording.lanes.length > 0) return "No NPC has that name.";
    return this.view.world?.live.watchesAll === false
      ? "Nobody is watched. Choose NPCs in the tab Watch."
      : "There are no NPCs.";
  }

  searchStatus() {
    if (!this.wanted) return "";
    const [{ found }, shown] = [this, new Set(this.chart.lanes)];
    if (found.length === 0) return "Nothing found.";
    const hidden = this.filter.value ? found.filter((item) => !shown.has(item.lane)).length : 0;
    const place = this.view.item ? found.indexOf(this.view.item) + 1 : 0;
    const count = place > 0 ? `${grouped(place)} of ${grouped(found.length)}` : `${grouped(found.length)} found`;
    return hidden > 0 ? `${count}, ${grouped(hidden)} hidden by the filter.` : `${count}.`;
  }

  paint() {
    this.isStale = false;
    paintChart({ chart: this.chart, pen: this.pen, isFound: this.finder(this.wanted) });
  }

  paintSoon() {
    if (!this.isStale) requestAnimationFrame(() => this.isStale && this.paint());
    this.isStale = true;
  }

  /**
   * @param {number} factor
   * @param {number} [anchor]
   */
  zoom(factor, anchor) {
    const { chart, view } = this;
    chart.zoom(factor, anchor ?? (chart.shows(view.tick) ? chart.xOf(view.tick + 0.5) : chart.margin));
    this.paintSoon();
  }

  /**
   * Selects the next of a list, going round at its end. It leaves the lanes that the filter shows
   * only if they have none.
   * @param {Item[]} list
   * @param {string} ifNone
   */
  selectNext(list, ifNone, isBackwards = false) {
    const [{ item, pinned }, shown] = [this.view, new Set(this.chart.lanes)];
    const visible = list.filter((own) => shown.has(own.lane));
    const choices = visible.length > 0 ? visible : list;
    const at = item ? choices.indexOf(item) : -1;
    const next =
      at >= 0
        ? choices.at((at + (isBackwards ? -1 : 1)) % choices.length)
        : (choices.find((own) => own.endedOn >= (pinned ?? 0)) ?? choices[0]);
    this.revealed = null;
    if (next) this.view.select(next);
    if (!next) this.remark = ifNone;
    else if (next === item && !this.remark)
      this.remark = list.length > 1 ? "The filter hides the others." : "It is the only one.";
    this.draw();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const { lane, tick, item } = this.chart.under(event);
    if (item) this.view.select(item, Math.max(item.start, Math.min(tick ?? 0, item.endedOn)));
    else if (tick !== undefined) this.view.goTo(tick);
    else if (lane && lane.npc !== WORLD_LANE) this.view.choose(lane.npc);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { view } = this;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") view.change({ item: null });
    else if (event.key === "+" || event.key === "-") this.zoom(event.key === "+" ? 1.6 : 1 / 1.6);
    else if (event.key in ARROWS) {
      const next = this.neighbour(...ARROWS[event.key]);
      if (next) view.select(next);
    } else return;
    event.preventDefault();
  }

  /**
   * The item that an arrow key leads to: along its row, or the nearest in time on another.
   * @param {number} along
   * @param {number} down
   * @returns {Item | undefined}
   */
  neighbour(along, down) {
    const { item, tick, npc } = this.view;
    const rows = this.chart.lanes.flatMap((lane) => lane.rows).filter((row) => row.length > 0);
    const own = rows.find((row) => item && row[0].lane === item.lane && row.includes(item));
    if (item && own && along) return own[own.indexOf(item) + along];
    const row = own ? rows[rows.indexOf(own) + down] : (rows.find(([first]) => first.lane.npc === npc) ?? rows[0]);
    return row?.[
      Math.min(
        row.length - 1,
        firstIndex(row, (other) => other.end > tick),
      )
    ];
  }
}
