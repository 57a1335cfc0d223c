// A long list in order of time, of which the part round the tick cursor is on the page.

import { button, counted, element, hint, patch } from "./dom.js";
import { firstIndex } from "./lists.js";

/** @import { Child } from "./dom.js" */
/** @import { View } from "./view.js" */

/** The rows that are shown at first, and that each request for more adds. */
const PAGE_OF_ROWS = 200;

/**
 * @template T
 * @typedef {object} RowKind
 * @property {string} noun
 * @property {(entry: T) => number} tickOf
 * @property {(entry: T) => Child[]} show
 * @property {(entry: T) => void} open
 * @property {(entry: T) => boolean} isSelected
 */

/** @template T */
export class RowList {
  from = 0;
  to = 0;
  /** What it was last scrolled for. */
  drawn = { moves: -1, subject: "", anchor: 0, count: 0, scrollTop: 0 };
  /** Whether the user has left the cursor's row in view. */
  isAtCursor = true;

  /**
   * @param {View} view
   * @param {string} label
   * @param {RowKind<T>} kind
   */
  constructor(view, label, kind) {
    this.view = view;
    this.kind = kind;
    // The list is one stop for Tab, and the arrows move within it.
    this.node = element("div", { class: "rows", tabindex: "0", role: "group", "aria-label": label });
    this.node.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const rows = [...this.node.querySelectorAll("button")];
      const at = rows.findIndex((row) => row === document.activeElement);
      (at < 0 ? rows.find((row) => row.offsetTop >= this.node.scrollTop) : rows[at + step])?.focus();
    };
  }

  /**
   * @param {number} index
   * @returns {HTMLElement | null}
   */
  rowAt(index) {
    return this.node.querySelector(`[data-key="${index}"]`);
  }

  /** @param {HTMLElement | null} row */
  isInView(row) {
    const { scrollTop, clientHeight } = this.node;
    return row !== null && row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight;
  }

  /**
   * @param {T[]} entries
   * @param {string} ifEmpty
   * @param {string} [subject] With another, the list starts afresh.
   */
  draw(entries, ifEmpty, subject = "") {
    const { view, kind, node, drawn } = this;
    const [start, end] = [0, 1].map((own) => firstIndex(entries, (entry) => kind.tickOf(entry) >= view.tick + own));
    const selected = entries.slice(start, end).findIndex(kind.isSelected);
    const anchor = selected < 0 ? Math.max(0, end - 1) : start + selected;
    const selection = getSelection();
    const isInUse =
      node.querySelector(":focus-visible") || (selection?.isCollapsed === false && node.contains(selection.anchorNode));
    // It goes along with a live world only while the user is not reading some other part of it.
    if (node.scrollTop !== drawn.scrollTop) this.isAtCursor = this.isInView(this.rowAt(drawn.anchor));
    const goesAlong = this.isAtCursor && !isInUse && (anchor !== drawn.anchor || !this.isInView(this.rowAt(anchor)));
    const mustMove =
      view.moves !== drawn.moves ||
      subject !== drawn.subject ||
      drawn.count === 0 ||
      entries.length < drawn.count ||
      goesAlong;
    if (mustMove && (anchor < this.from || anchor >= this.to)) {
      this.from = Math.max(0, anchor - PAGE_OF_ROWS / 2);
      this.to = this.from + PAGE_OF_ROWS;
    }
    this.fill(entries, ifEmpty);
    const row = mustMove && this.rowAt(anchor);
    if (row) {
      this.isAtCursor = true;
      const below = row.offsetTop + row.offsetHeight + 4 - node.scrollTop - node.clientHeight;
      if (below > 0 || row.offsetTop < node.scrollTop) node.scrollTop = row.offsetTop - node.clientHeight / 2;
    }
    this.drawn = { moves: view.moves, subject, anchor, count: entries.length, scrollTop: node.scrollTop };
  }

  /**
   * @param {T[]} entries
   * @param {string} ifEmpty
   */
  fill(entries, ifEmpty) {
    const {
      kind,
      view: { tick },
    } = this;
    const more = (/** @type {number} */ count, /** @type {"earlier" | "later"} */ side) => {
      const show = () => {
        const next = side === "earlier" ? this.from - 1 : this.to;
        if (side === "earlier") this.from = Math.max(0, this.from - PAGE_OF_ROWS);
        else this.to += PAGE_OF_ROWS;
        this.fill(entries, ifEmpty);
        this.rowAt(next)?.focus();
      };
      const words = `Show more of the ${counted(count, `${side} ${kind.noun}`)}`;
      return count > 0 && button({ class: "row more", tabindex: "-1", "data-key": side }, show, words);
    };
    const rows = entries.slice(this.from, this.to).map((entry, offset) => {
      const own = kind.tickOf(entry);
      const look = `row ${own > tick ? "future" : own === tick ? "present" : "past"}`;
      const attributes = {
        class: look,
        tabindex: "-1",
        "data-key": `${this.from + offset}`,
        "aria-current": kind.isSelected(entry) && "true",
      };
      return button(
        attributes,
        () => kind.open(entry),
        element("span", "tick", `${own}`),
        element("span", "words", ...kind.show(entry)),
      );
    });
    patch(
      this.node,
      entries.length === 0 && hint(ifEmpty),
      more(this.from, "earlier"),
      ...rows,
      more(entries.length - this.to, "later"),
    );
  }
}
