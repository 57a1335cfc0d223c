// The pane of the map, for a world that has one.

import { button, element, patch } from "./dom.js";
import { GridMap } from "./grid.js";
import { roomsPart } from "./rooms.js";

/** @import { Part } from "./dom.js" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @returns {Part}
 */
export function mapPart(view) {
  const maps = { rooms: roomsPart(view), grid: new GridMap(view) };
  const toggle = button("link", () => view.change({ showsMap: !view.showsMap }));
  const zoom = element(
    "span",
    "group",
    button({ "aria-label": "Zoom the map out" }, () => maps.grid.zoomBy(1 / 1.6), "−"),
    button({ "aria-label": "Zoom the map in" }, () => maps.grid.zoomBy(1.6), "+"),
  );
  const body = element("div", { class: "body", tabindex: "0", role: "group", "aria-label": "Map at the cursor" });
  const node = element(
    "section",
    { class: "map", "aria-label": "Map" },
    element("div", "title", element("h2", {}, "Map"), zoom, toggle),
    body,
  );
  const draw = () => {
    const { map } = view.recording;
    [node.hidden, body.hidden, zoom.hidden] = [map === null, !view.showsMap, !view.showsMap || map !== "grid"];
    patch(toggle, view.showsMap ? "Hide" : "Show");
    toggle.ariaLabel = view.showsMap ? "Hide the map" : "Show the map";
    if (map === null || !view.showsMap) return;
    if (body.firstChild !== maps[map].node) body.replaceChildren(maps[map].node);
    maps[map].draw();
  };
  return { node, draw };
}
