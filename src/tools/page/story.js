// The two lists of what happened: the story, and the problems.

import { element } from "./dom.js";
import { RowList } from "./rows.js";

/** @import { Part } from "./dom.js" */
/** @import { Item, Recording } from "./recording.js" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @returns {Part}
 */
export function storyPart(view) {
  /** @type {RowList<Recording["story"][number]>} */
  const list = new RowList(view, "Lines of the story", {
    noun: "line",
    tickOf: (line) => line.tick,
    // A row of a printed map or table has no words, or is spaced out, and needs its columns.
    show: (line) => [/\S {2,}\S|[#.]{4}/.test(line.text) ? element("span", "picture", line.text) : line.text],
    open: (line) => view.select(line.item, line.tick),
    isSelected: (line) => line.item === view.item,
  });
  const node = element(
    "section",
    { class: "story", "aria-label": "Story" },
    element("div", "title", element("h2", {}, "Story")),
    list.node,
  );
  const draw = () => {
    const { story, map } = view.recording;
    node.hidden = !view.world && story.length === 0 && map === null;
    list.draw(story, "Nothing has been printed or narrated.");
  };
  return { node, draw };
}

/**
 * @param {View} view
 * @returns {Part}
 */
export function problemsPart(view) {
  /** @type {RowList<Item>} */
  const list = new RowList(view, "Problems", {
    noun: "problem",
    tickOf: (item) => item.endedOn,
    show: (item) => [
      element("b", {}, item.lane.name),
      " ",
      element("code", {}, item.label),
      element("span", "hint under", view.recording.details(item, "Reason")[0]?.text),
    ],
    open: (item) => view.select(item),
    isSelected: (item) => item === view.item,
  });
  const ifEmpty = "No errors, and no failures but those that a script handled.";
  return { node: list.node, draw: () => list.draw(view.recording.problems, ifEmpty) };
}
