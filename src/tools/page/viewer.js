// The viewer of a recording, which the report, the inspector and the playground all mount.

import { useAddress } from "./address.js";
import { element } from "./dom.js";
import { headerPart } from "./header.js";
import { mapPart } from "./map.js";
import { sidePart } from "./side.js";
import { storyPart } from "./story.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

/** @import { Place, Update } from "./protocol.js" */

/**
 * @typedef {object} Options
 * @property {Update} [recording] A finished run.
 * @property {(request: object) => Promise<any>} [ask] A live world. It rejects if that cannot be reached.
 * @property {(tick: number) => Promise<void>} [seek] Takes the world to the tick that the user chose.
 * @property {(place: Place) => void} [showPlace] Makes each source line a link.
 * @property {boolean} [hasOwnPrompt] Leaves out the query box.
 * @property {boolean} [usesAddress] Keeps the selection in the address's fragment.
 */

/**
 * Fills `root`, which must have a height of its own. `refresh` asks a live world for an update, and draws it.
 * @param {HTMLElement} root
 * @param {Options} options
 */
export function mount(root, options) {
  const draw = () => keepingFocus(node, () => [header, map, timeline, story, side].forEach((part) => part.draw()));
  const view = new View(options, draw);
  const [header, timeline, story, map, side] = [
    headerPart(view),
    new Timeline(view),
    storyPart(view),
    mapPart(view),
    sidePart(view),
  ];
  const node = element(
    "div",
    "npc-viewer",
    header.node,
    element("div", "panes", timeline.node, story.node, map.node, side.node),
  );
  root.replaceChildren(node);
  draw();

  // To draw can change the size of a pane, which an observer of sizes may not do at once.
  const observer = new ResizeObserver(() => requestAnimationFrame(draw));
  for (const part of [timeline, map, side]) observer.observe(part.node);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);

  // The address may name an item, so it is read when there is a recording.
  let awaitsAddress = options.usesAddress;
  const startAddress = () => {
    if (!awaitsAddress || (view.world && view.world.cursor === undefined)) return;
    awaitsAddress = false;
    document.title = `${view.recording.title} · npc ${view.world ? "inspector" : "report"}`;
    useAddress(view);
  };
  startAddress();
  return {
    async refresh() {
      await view.world?.refresh();
      startAddress();
    },
  };
}

/**
 * If drawing takes away the element that has the focus, the focus goes to the nearest thing round it,
 * or else to the open tab, where a link's target is.
 * @param {HTMLElement} node
 * @param {() => void} draw
 */
function keepingFocus(node, draw) {
  const focused = node.contains(document.activeElement) ? document.activeElement : null;
  const around = focused?.parentElement?.closest("[tabindex]");
  draw();
  if (!focused || (focused === document.activeElement && focused.checkVisibility())) return;
  const heir = [focused, around, node.querySelector(".panel:not([hidden])")].find((own) => own?.checkVisibility());
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: heir === around || heir === focused });
}
