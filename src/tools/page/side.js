// The pane of tabs, and the handle that makes it wider.

import { CharacterPanel } from "./character.js";
import { detailsPart } from "./details.js";
import { button, element, grouped, patch } from "./dom.js";
import { factsPart } from "./facts.js";
import { queryPart, watchPart } from "./live.js";
import { problemsPart } from "./story.js";

/** @import { Part } from "./dom.js" */
/** @import { View } from "./view.js" */

/** The least and the most of the viewer's width that the pane may have, in hundredths. */
const [NARROWEST_SIDE, WIDEST_SIDE] = [20, 75];

/**
 * @param {View} view
 * @returns {Part}
 */
export function sidePart(view) {
  const { world } = view;
  const parts = {
    Character: new CharacterPanel(view),
    Details: detailsPart(view),
    Problems: problemsPart(view),
    Facts: factsPart(view),
    ...(world && { Watch: watchPart(world) }),
    ...(world && !view.options.hasOwnPrompt && { Query: queryPart(view, world) }),
  };
  const tabs = Object.entries(parts).map(([name, part]) => ({
    name,
    part,
    tab: button({ role: "tab" }, () => view.change({ tab: name })),
    panel: element("div", { class: "panel", role: "tabpanel", tabindex: "0", "aria-label": name }, part.node),
  }));
  const offered = () => tabs.filter(({ name }) => name !== "Watch" || !world?.live.watchesAll);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const [step, all] = [{ ArrowRight: 1, ArrowLeft: -1 }[event.key], offered()];
    const next = step && all.at((all.findIndex(({ tab }) => tab === event.target) + step) % all.length);
    if (!next) return;
    next.tab.focus();
    view.change({ tab: next.name });
  };
  const node = element(
    "aside",
    { "aria-label": "The selection" },
    element("div", { class: "tabs", role: "tablist", onkeydown }, ...tabs.map((own) => own.tab)),
    ...tabs.map((own) => own.panel),
  );
  node.prepend(handleOf(node));

  const draw = () => {
    const all = offered();
    const open = all.find(({ name }) => name === view.tab) ?? all[0];
    const problems = view.recording.problems.length;
    for (const own of tabs) {
      patch(
        own.tab,
        own.name,
        own.name === "Problems" && problems > 0 && element("b", "failed", ` ${grouped(problems)}`),
      );
      Object.assign(own.tab, {
        hidden: !all.includes(own),
        ariaSelected: `${own === open}`,
        tabIndex: own === open ? 0 : -1,
      });
      own.panel.hidden = own !== open;
    }
    open.part.draw();
  };
  return { node, draw };
}

/** @param {HTMLElement} pane */
function handleOf(pane) {
  const handle = element("div", {
    class: "handle",
    role: "separator",
    tabindex: "0",
    "aria-label": "Width of the side pane",
    "aria-orientation": "vertical",
    "aria-valuemin": `${NARROWEST_SIDE}`,
    "aria-valuemax": `${WIDEST_SIDE}`,
    "aria-valuenow": "34",
  });
  const resize = (/** @type {number} */ width) => {
    const whole = /** @type {HTMLElement} */ (pane.parentElement);
    const share = Math.max(NARROWEST_SIDE, Math.min(WIDEST_SIDE, (100 * width) / whole.clientWidth));
    whole.style.setProperty("--side", `${share}%`);
    handle.ariaValueNow = share.toFixed();
  };
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  };
  handle.onpointermove = (event) => {
    if (handle.hasPointerCapture(event.pointerId)) resize(pane.getBoundingClientRect().right - event.clientX);
  };
  handle.onkeydown = (event) => {
    const step = { ArrowLeft: 60, ArrowRight: -60 }[event.key];
    if (step) resize(pane.offsetWidth + step);
  };
  return handle;
}
