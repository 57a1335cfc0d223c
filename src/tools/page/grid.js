// The map of a grid, on a canvas. The tiles are drawn again only when they change.

import { button, element, grouped, hint, patch } from "./dom.js";
import { isSameList, listIn } from "./lists.js";
import { Pen } from "./pen.js";
import { unquoted } from "./terms.js";

/** @import { Fact } from "./history.js" */
/** @import { View } from "./view.js" */

const WIDEST_CELL = 40;
/** The most pixels along a side of the canvas. */
const WIDEST_GRID = 4096;
const MOST_NAMED = 12;

export class GridMap {
  ground = new Pen();
  pieces = new Pen();
  names = element("p", "chips");
  node = element("div", "grid", element("div", "board", this.ground.canvas, this.pieces.canvas), this.names);
  /** How many times larger than its pane the user wants it. */
  zoom = 1;
  cell = 1;
  size = { columns: 1, rows: 1 };
  /** @type {Fact[]} */
  tiles = [];
  /** @type {unknown[]} All else that the picture of the tiles depends on. */
  look = [];
  /** @type {Map<string, string[]>} Who is in each cell. */
  movers = new Map();

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    const { canvas } = this.pieces;
    const cellAt = (/** @type {MouseEvent} */ event) =>
      `cell(${[event.offsetX, event.offsetY].map((own) => Math.floor(own / this.cell) + 1)})`;
    canvas.onmousemove = (event) =>
      (canvas.title = [cellAt(event), ...(this.movers.get(cellAt(event)) ?? [])].join(" "));
    canvas.onclick = (event) => {
      const here = this.movers.get(cellAt(event));
      if (here) view.choose(here[(here.indexOf(view.npc ?? "") + 1) % here.length]);
    };
  }

  /** @param {number} factor */
  zoomBy(factor) {
    if (factor < 1 || this.cell < this.widestCell) this.zoom = Math.max(1, this.zoom * factor);
    this.draw();
  }

  get widestCell() {
    return Math.min(WIDEST_CELL, WIDEST_GRID / Math.max(this.size.columns, this.size.rows));
  }

  draw() {
    const {
      recording: { history },
      tick,
      npc,
    } = this.view;
    const tiles = history.heldAt("tile", 2, tick);
    const solid = history.heldAt("solid", 1, tick).map((fact) => fact.args[0]);
    if (!isSameList(tiles, this.tiles)) {
      const cells = tiles.map((tile) => cellOf(tile.args[0]));
      const [columns, rows] = [0, 1].map((axis) =>
        cells.reduce((most, cell) => Math.max(most, cell[axis] + 1 || 1), 1),
      );
      [this.tiles, this.size] = [tiles, { columns, rows }];
    }
    const { columns, rows } = this.size;
    const { offsetWidth = 0, offsetHeight = 0 } = this.node.parentElement ?? {};
    const wanted = this.zoom * Math.max(1, Math.min((offsetWidth - 26) / columns, (offsetHeight - 48) / rows));
    this.cell = Math.min(this.widestCell, wanted < 3 ? wanted : Math.floor(wanted));
    const [width, height] = [columns * this.cell, rows * this.cell];
    const density = Math.min(devicePixelRatio, WIDEST_GRID / Math.max(width, height));
    this.pieces.begin(width, height, density);
    const look = [this.tiles, this.cell, density, this.pieces.colour("paper"), ...solid];
    if (!isSameList(look, this.look)) {
      this.look = look;
      this.ground.begin(width, height, density);
      this.drawTiles(new Set(solid));
    }

    const glyphs = new Map(history.heldAt("glyph", 2, tick).map(({ args }) => [args[0], unquoted(args[1])]));
    const glyphOf = (/** @type {string} */ name) => glyphs.get(name) ?? [...unquoted(name)][0];
    const positions = history
      .heldAt("position", 2, tick)
      .map((fact) => fact.args)
      .sort(([one], [other]) => (one < other ? -1 : 1));
    this.movers = new Map();
    for (const [name, cell] of positions) listIn(this.movers, cell).push(name);
    for (const [cell, names] of this.movers) {
      const isChosen = npc !== undefined && names.includes(npc);
      this.drawMover(cell, names.length > 1 ? String(names.length) : glyphOf(names[0]), isChosen);
    }
    const named = positions
      .filter(([name], index) => index < MOST_NAMED || name === npc)
      .map(([name, cell]) =>
        button(
          { class: "person", "data-key": name, "aria-pressed": `${name === npc}` },
          () => this.view.choose(name),
          element("b", {}, glyphOf(name)),
          ` ${name} `,
          element("small", {}, cell),
        ),
      );
    patch(
      this.names,
      ...named,
      positions.length > named.length && hint(`and ${grouped(positions.length - named.length)} more`),
    );
  }

  /** @param {Set<string>} solid */
  drawTiles(solid) {
    const { ground, cell } = this;
    const side = cell >= 8 ? cell - 1 : cell;
    [ground.context.textAlign, ground.context.font] = ["center", `600 ${cell / 2}px system-ui, sans-serif`];
    for (const { args } of this.tiles) {
      const [[x, y], sign] = [cellOf(args[0]).map((own) => own * cell), unquoted(args[1])];
      const isMarked = !solid.has(args[1]) && sign !== "." && sign !== " ";
      ground.box(solid.has(args[1]) ? "wall" : isMarked ? "amber-wash" : "floor", x, y, side, side);
      if (isMarked && cell >= 12) ground.write(sign, "ink", x + side / 2, y + side / 2 + 1);
    }
  }

  /**
   * @param {string} place
   * @param {string} sign
   * @param {boolean} isChosen
   */
  drawMover(place, sign, isChosen) {
    const {
      pieces,
      pieces: { context },
      cell,
    } = this;
    const [x, y] = cellOf(place).map((own) => (own + 0.5) * cell - 0.5);
    context.beginPath();
    context.arc(x, y, Math.max(isChosen ? 4 : 2, cell * 0.4), 0, 2 * Math.PI);
    pieces.fill(isChosen ? "accent" : "ink");
    pieces.stroke("paper", 1);
    if (cell < 12) return;
    [context.textAlign, context.font] = ["center", `600 ${cell / 2}px system-ui, sans-serif`];
    pieces.write(sign, "paper", x, y);
  }
}

/**
 * The column and the row of `cell(X,Y)`, counted from 0.
 * @param {string} text
 */
function cellOf(text) {
  const [, x, y] = /^cell\((\d+),(\d+)\)$/.exec(text) ?? [];
  return [Number(x) - 1, Number(y) - 1];
}
