// A graph of numbers over time, with the tick cursor on it.

import { element, hint, patch, rounded } from "./dom.js";
import { pointsOf } from "./history.js";
import { firstIndex } from "./lists.js";
import { Pen, roundStep } from "./pen.js";

/** @import { Series } from "./history.js" */
/** @import { View } from "./view.js" */

const LINE_COLOURS = ["accent", "amber", "green", "red", "ink"];
const GRAPH_HEIGHT = 150;
const [GRAPH_TOP, GRAPH_BOTTOM] = [10, GRAPH_HEIGHT - 22];

export class Graph {
  pen = new Pen();
  key = element("div", "key");
  node = element("figure", "graph", this.pen.canvas, this.key);
  /** Where the first tick and the last lie across it. */
  span = { left: 0, right: 1 };

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.pen.canvas.onclick = ({ offsetX }) => {
      const [{ first, last }, { left, right }] = [view.recording, this.span];
      view.goTo(Math.round(first - 1 + ((offsetX - left) / (right - left)) * (last - first + 1)));
    };
  }

  /** @param {Series[]} all */
  draw(all) {
    this.node.hidden = all.length === 0;
    if (all.length === 0) return;
    const isPartial = this.view.world?.live.watchesAll === false;
    const lines = all.slice(0, LINE_COLOURS.length).map((series) => pointsOf(series, isPartial));
    const entry = (/** @type {typeof lines[0]} */ points, /** @type {number} */ index) => {
      const { tick, value } = points[firstIndex(points, (point) => point.tick > this.view.tick) - 1];
      const lack = isPartial && tick === -Infinity ? "not recorded" : "none";
      const swatch = element("i", { style: `background: var(--${LINE_COLOURS[index]})` });
      return element(
        "p",
        {},
        swatch,
        element("code", {}, all[index].name),
        " ",
        element("b", {}, value === null ? lack : rounded(value)),
      );
    };
    patch(
      this.key,
      ...lines.map(entry),
      all.length > lines.length && hint(`and ${all.length - lines.length} more, which a narrower pattern shows`),
    );
    this.plot(lines);
  }

  /** @param {{tick: number, value: number | null}[][]} lines */
  plot(lines) {
    const {
      pen,
      pen: { context },
      view: {
        tick,
        recording: { first, last },
      },
    } = this;
    const values = lines.flat().flatMap((point) => point.value ?? []);
    const [least, most] = [Math.min, Math.max].map((pick) =>
      values.reduce((one, other) => pick(one, other), values[0] ?? 0),
    );
    const step = roundStep(Math.max((most - least) / 4 || 1, values.every(Number.isInteger) ? 1 : 0));
    const [low, count] = [Math.floor(least / step), Math.max(1, Math.ceil(most / step) - Math.floor(least / step))];
    const labels = Array.from({ length: count + 1 }, (_, index) =>
      String(Number(((low + index) * step).toPrecision(12))),
    );
    const width = this.node.clientWidth;
    pen.begin(width, GRAPH_HEIGHT);
    const { left, right } = (this.span = {
      left: 8 + Math.max(...labels.map((own) => context.measureText(own).width)),
      right: width - 14,
    });
    const ticks = Math.max(1, last - first + 1);
    const xOf = (/** @type {number} */ own) => left + (Math.max(0, own - first + 1) / ticks) * (right - left);
    const yOf = (/** @type {number} */ value) =>
      GRAPH_BOTTOM - ((value / step - low) / count) * (GRAPH_BOTTOM - GRAPH_TOP);

    context.textAlign = "right";
    for (const label of labels) {
      pen.box("line", left, Math.round(yOf(Number(label))), right - left, 1);
      pen.write(label, "faint", left - 6, yOf(Number(label)));
    }
    context.textAlign = "center";
    const tickStep = roundStep(Math.max(1, (ticks * 56) / Math.max(56, right - left)));
    for (let own = Math.ceil((first - 1) / tickStep) * tickStep; own <= last; own += tickStep) {
      pen.write(String(own), "faint", xOf(own), GRAPH_BOTTOM + 13);
    }
    pen.box("faint", Math.round(xOf(tick)), GRAPH_TOP - 6, 1, GRAPH_BOTTOM - GRAPH_TOP + 10);
    lines.forEach((points, index) => {
      context.beginPath();
      points.forEach(({ tick: own, value }, at) => {
        const until = points[at + 1]?.tick ?? last;
        if (value === null || until < first) return;
        const isJoined = at > 0 && points[at - 1].value !== null;
        context[isJoined ? "lineTo" : "moveTo"](xOf(own), yOf(value));
        context.lineTo(xOf(until), yOf(value));
      });
      context.lineJoin = "round";
      pen.stroke(LINE_COLOURS[index], 2);
    });
  }
}
