// The pieces of an explanation: nested reasons, source lines, plans and facts.

import { button, element } from "./dom.js";
import { isNumber, partsOf, withoutValue } from "./terms.js";

/** @import { Place, Reason } from "./protocol.js" */
/** @import { Item, Recording } from "./recording.js" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {Place} place
 */
export function placeLink(
  { options: { showPlace } },
  place,
  name = `${place.file.split(/[/\\]/).at(-1)}:${place.line}`,
) {
  const title = `${place.file}:${place.line}: ${place.source}`;
  return showPlace
    ? button({ class: "link where", title }, () => showPlace(place), name)
    : element("span", { class: "where", title }, name);
}

/**
 * @param {View} view
 * @param {(Reason | null)[]} reasons
 * @returns {HTMLElement}
 */
export function reasonTree(view, reasons) {
  const branch = (/** @type {Reason} */ { text, place, children }) =>
    element(
      "li",
      {},
      element("p", {}, text),
      place && element("p", "source", placeLink(view, place), " ", element("code", {}, place.source)),
      children.length > 0 && reasonTree(view, children),
    );
  return element("ul", "reasons", ...reasons.map((reason) => reason && branch(reason)));
}

/**
 * What `:why` would have said of an item: its plan, its step, and what started its queue.
 * @param {Recording} recording
 * @param {Item} item
 * @returns {Reason[]}
 */
export function causesOf(recording, item) {
  const step = recording.stepOf(item);
  const plan = item.plan && `as part of the plan [${planOf(recording, item.plan).actions.join(", ")}]`;
  const origin = item.queue && recording.reason(item.queue.why);
  return [
    ...(plan ? [{ text: plan, place: null, children: [] }] : []),
    ...(step ? [{ ...step, text: `for the step ${step.text}` }] : []),
    ...(origin ? [origin] : []),
  ];
}

/**
 * @param {Recording} recording
 * @param {Item} mark
 */
export function planOf(recording, mark) {
  const [plan] = recording.details(mark, "Plan");
  return { cost: plan?.text.toLowerCase(), actions: plan?.children.map((own) => own.text) ?? [] };
}

/**
 * The actions of a plan that were done.
 * @param {Item} mark
 */
export function doneOf(mark) {
  return (mark.queue?.items ?? mark.lane.rows[1]).filter(
    (own) => own.plan === mark && own.kind === "action" && own.ending === "done",
  );
}

/**
 * @param {string[]} actions
 * @param {number} current The index of the one to point out.
 */
export function planList(actions, current) {
  return element(
    "ol",
    "actions",
    ...actions.map((text, index) => element("li", { "aria-current": index === current && "step" }, text)),
  );
}

/**
 * A fact, as a link to its history.
 * @param {View} view
 * @param {string} text
 */
export function factLink(view, text) {
  const { name, args } = partsOf(text);
  const fact = name === "not" && args.length === 1 ? args[0] : text;
  const pattern = isNumber(partsOf(fact).args.at(-1)) ? withoutValue(fact) : fact;
  return button({ class: "link fact", title: "Show its history" }, () => view.change({ pattern, tab: "Facts" }), text);
}

/** @param {string} message */
export function errorText(message) {
  return element("pre", { class: "error", role: "alert", tabindex: "0" }, message);
}
