// Draws the part of the timeline that is in view. The number of shapes follows its size in pixels,
// however many items there are.

import { LANE, LANE_ROWS, MARKS, RULER } from "./chart.js";
import { listIn } from "./lists.js";
import { BOLD_FONT, FONT, roundStep } from "./pen.js";

/** @import { Chart } from "./chart.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Item } from "./recording.js" */

/** @typedef {{chart: Chart, pen: Pen, isFound: ((item: Item) => boolean) | null}} Scene */

const CROSS = [
  -3, -4.5, 0, -1.5, 3, -4.5, 4.5, -3, 1.5, 0, 4.5, 3, 3, 4.5, 0, 1.5, -3, 4.5, -4.5, 3, -1.5, 0, -4.5, -3,
];
/** @type {Record<string, [string, number[]]>} The colour and the corners of each kind of mark. */
const SHAPES = {
  note: ["faint", [-2, -1, -1, -2, 1, -2, 2, -1, 2, 1, 1, 2, -1, 2, -2, 1]],
  handled: ["faint", CROSS.map((own) => own * 0.8)],
  plan: ["accent", [0, -4.5, 4.5, 0, 0, 4.5, -4.5, 0]],
  interruption: ["amber", [0, -4.5, 5, 4, -5, 4]],
  failure: ["red", CROSS],
  error: ["red", [-4, -4, 4, -4, 4, 4, -4, 4]],
};
/** @type {Record<string, string>} */
const TROUBLE = { failed: "red", cancelled: "amber", handled: "faint" };
/** Bars that are narrower than this are merged with their neighbours. */
const NARROWEST_BAR = 6;
const DIMMED = 0.35;

/** @param {Scene} scene */
export function paintChart(scene) {
  const { chart, pen } = scene;
  chart.measure();
  const {
    margin,
    lanes,
    view,
    port: { width, height, top },
  } = chart;
  pen.begin(width, height);
  const step = roundStep(Math.max(1, 56 / chart.scale));
  const ticks = [];
  const lastTick = Math.min(chart.tickAt(width), view.recording.last);
  for (let tick = Math.floor(chart.tickAt(margin) / step) * step; tick <= lastTick; tick += step) {
    if (tick >= view.recording.first) ticks.push(tick);
  }
  pen.box("chosen", chart.xOf(view.tick), 0, chart.scale, height);
  for (const tick of ticks) pen.box("panel", Math.round(chart.xOf(tick)) - 1, 0, 1, height);

  const [firstLane, chosen] = [Math.max(0, Math.floor(top / LANE)), view.npc];
  const shown = lanes.slice(firstLane, Math.ceil((top + height - RULER) / LANE));
  shown.forEach((lane, index) => {
    const y = chart.yOf(firstLane + index);
    lane.rows.forEach((row, at) =>
      (at < 2 ? paintBars : paintMarks)(scene, row, y + LANE_ROWS[at][0], LANE_ROWS[at][1]),
    );
    if (view.item?.lane === lane) paintSelection(scene, view.item, y);
  });
  const cursor = Math.round(chart.xOf(view.tick + 1));
  pen.box("accent", cursor - 1, 0, 1.5, height);

  pen.box("paper", 0, 0, margin - 1, height);
  pen.context.font = BOLD_FONT;
  shown.forEach((lane, index) => {
    const y = chart.yOf(firstLane + index);
    if (lane.npc === chosen) pen.box("chosen", 0, y, margin - 1, LANE);
    pen.write(lane.name, lane.npc === chosen ? "accent" : "ink", 12, y + 21, margin - 16);
    pen.box("line", 0, y + LANE - 1, width, 1);
  });
  pen.context.font = FONT;
  paintRuler(scene, ticks, cursor);
}

/**
 * @param {Scene} scene
 * @param {number[]} ticks
 * @param {number} cursor
 */
function paintRuler({ chart, pen }, ticks, cursor) {
  const { margin, view, port } = chart;
  const label = String(view.tick);
  const width = Math.max(chart.scale, pen.context.measureText(label).width + 10);
  const left = chart.shows(view.tick) && width > chart.scale ? Math.max(margin, cursor - width) : cursor - width;
  pen.box("panel", 0, 0, port.width, RULER);
  for (const tick of ticks) {
    const x = Math.round(chart.xOf(tick));
    pen.box("line", x - 1, 6, 1, RULER - 6);
    const right = x + 4 + 8 * String(tick).length;
    if (x >= margin - 4 && right < port.width && (right < left || x >= left + width - 1))
      pen.write(String(tick), "faint", x + 4, RULER / 2);
  }
  pen.box("accent", left, 3, width + 0.5, RULER - 4);
  pen.write(label, "paper", left + 5, RULER / 2 + 1);
  pen.box("panel", 0, 0, margin - 1, RULER);
  pen.write("tick", "faint", 12, RULER / 2);
  pen.box("line", 0, RULER - 1, port.width, 1);
  pen.box("line", margin - 1, 0, 1, port.height);
}

/**
 * @param {Scene} scene
 * @param {Item[]} row
 * @param {number} top
 * @param {number} height
 */
function paintBars({ chart, pen, isFound }, row, top, height) {
  const { context } = pen;
  const [from, to] = chart.between(row, chart.margin, chart.port.width);
  /** @type {Map<string, number[]>} By colour, the two edges of each stretch of narrow bars. */
  const stretches = new Map();
  for (let index = from; index < to; index++) {
    const item = row[index];
    const span = chart.spanOf(row, index);
    const left = Math.max(span[0], chart.margin - 8);
    const right = Math.min(span[1], chart.port.width + 8);
    const trouble = TROUBLE[item.ending];
    const isMatch = isFound?.(item);
    const plain =
      item.kind === "goal" ? `goal ${chart.view.recording.hues.get(item.label.split("(", 1)[0])}` : "action";
    if (right - left < NARROWEST_BAR) {
      const edges = listIn(stretches, isMatch ? "found-edge" : (trouble ?? plain));
      if (left <= edges[edges.length - 1] + 0.5) edges[edges.length - 1] = right;
      else if (left < right) edges.push(left, right);
      continue;
    }
    context.globalAlpha = isMatch === false ? DIMMED : 1;
    context.beginPath();
    context.roundRect(left, top, right - left, height, 3);
    pen.fill(isMatch ? "found" : trouble && trouble !== "faint" ? `${trouble}-wash` : plain);
    if (trouble || isMatch) pen.stroke(trouble ?? "found-edge", 1);
    if (item.ending === "interrupted") pen.box("amber", right - 2, top, 2, height);
    const x = Math.max(left, chart.margin) + 4;
    if (right - x > 20)
      pen.write(item.caption, isMatch ? "found-ink" : "ink", x, top + height / 2 + 0.5, right - x - 2);
  }
  // Where bars crowd, trouble and matches lie on top.
  const rank = (/** @type {string} */ colour) => ["faint", "amber", "red", "found-edge"].indexOf(colour);
  for (const [colour, edges] of [...stretches].sort(([one], [other]) => rank(one) - rank(other))) {
    context.globalAlpha = isFound && colour !== "found-edge" ? DIMMED : 1;
    for (let at = 0; at < edges.length; at += 2) pen.box(colour, edges[at], top, edges[at + 1] - edges[at], height);
  }
  context.globalAlpha = 1;
}

/**
 * @param {Scene} scene
 * @param {Item[]} row
 * @param {number} top
 * @param {number} height
 */
function paintMarks({ chart, pen, isFound }, row, top, height) {
  const { context } = pen;
  const [from, to] = chart.between(row, chart.margin - 8, chart.port.width + 8);
  /** @type {Map<string, number[]>[]} By kind, the middles of the other marks, and of the matches. */
  const layers = [new Map(), new Map()];
  for (let index = from; index < to; index++) {
    const middles = listIn(layers[isFound?.(row[index]) ? 1 : 0], row[index].kind);
    const x = chart.spanOf(row, index)[0] + 6;
    if (middles.length === 0 || x - middles[middles.length - 1] >= 12) middles.push(x);
  }
  layers.forEach((layer, isMatch) => {
    context.globalAlpha = isFound && !isMatch ? DIMMED : 1;
    for (const kind of MARKS) {
      const [colour, corners] = SHAPES[kind];
      for (const x of layer.get(kind) ?? []) {
        if (isMatch) pen.box("found", x - 7, top, 14, height);
        context.beginPath();
        for (let at = 0; at < corners.length; at += 2)
          context.lineTo(x + corners[at], top + height / 2 + corners[at + 1]);
        pen.fill(isMatch ? "found-ink" : colour);
      }
    }
  });
}

/**
 * @param {Scene} scene
 * @param {Item} item
 * @param {number} laneTop
 */
function paintSelection({ chart, pen }, item, laneTop) {
  const at = item.lane.rows.findIndex((row) => row.includes(item));
  const [left, right] = chart.spanOf(item.lane.rows[at], item.lane.rows[at].indexOf(item));
  const [from, to] = [Math.max(left, -8), Math.min(right, chart.port.width + 8)];
  if (from > to) return;
  pen.context.beginPath();
  pen.context.roundRect(from - 1, laneTop + LANE_ROWS[at][0] - 0.5, to - from + 2, LANE_ROWS[at][1] + 1, 3);
  pen.stroke("ink", 2);
}
