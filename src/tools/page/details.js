// The tab for the selected bar or mark.

import { button, counted, element, hint, patch, section } from "./dom.js";
import { firstIndex } from "./lists.js";
import { causesOf, doneOf, factLink, planList, planOf, reasonTree } from "./reasons.js";

/** @import { Child, Part } from "./dom.js" */
/** @import { Item } from "./recording.js" */
/** @import { View } from "./view.js" */

/** How many plans or changes of fact are shown at first, and after each request for more. */
const PAGE_OF_DETAILS = 40;
/** @type {Record<string, string>} */
const KIND_WORDS = { note: "step", failure: "failed step", handled: "failed step, handled by the script" };

/**
 * @param {View} view
 * @returns {Part}
 */
export function detailsPart(view) {
  const node = element("div", "details");
  let [shown, most] = [-1, PAGE_OF_DETAILS];

  /**
   * @template T
   * @param {T[]} list
   * @param {string} noun
   * @param {(entry: T) => HTMLElement} show
   */
  const some = (list, noun, show) => {
    const showMore = () => {
      most += PAGE_OF_DETAILS;
      view.draw();
    };
    const more = list.length > most && button("link", showMore, `Show more of the ${counted(list.length, noun)}`);
    return [...list.slice(0, most).map(show), more];
  };

  const describe = (/** @type {Item} */ item) => {
    const { recording } = view;
    const parts = item.kind === "goal" ? (item.queue?.items ?? []) : [item];
    const plans = item.plan ? [item.plan] : parts.filter((own) => own.kind === "plan");
    const changes = parts.flatMap((own) => recording.details(own, "Facts changed").flatMap((list) => list.children));
    const [reasons, causes] = [recording.details(item, "Reason"), causesOf(recording, item)];
    const goal = item.queue?.items.findLast((own) => own.kind === "goal" && own.index < item.index);
    const ticks = [item.start - 1, item.endedOn].map((tick) => firstIndex(recording.story, (line) => line.tick > tick));
    const said = recording.story.slice(...ticks).filter((line) => line.item === item);
    return element(
      "div",
      { "data-key": `${item.index}` },
      element(
        "p",
        "about hint",
        button("link", () => view.choose(item.lane.npc), item.lane.name),
        ...whatAndWhen(item),
      ),
      element("h2", "label", item.label),
      item.kind !== "goal" &&
        goal &&
        hint(
          "In the goal ",
          button("link", () => view.select(goal), goal.label),
        ),
      reasons.length > 0 && section("Why it failed", reasonTree(view, reasons)),
      ...recording
        .details(item, "Message")
        .map(({ text }) => section("Message", element("pre", { tabindex: "0" }, text))),
      causes.length > 0 && section("Why", reasonTree(view, causes)),
      plans.length > 0 &&
        section(plans.length > 1 ? "Plans" : "Plan", ...some(plans, "plan", (plan) => planBlock(view, plan, item))),
      changes.length > 0 &&
        section(
          "Facts changed",
          ...some(changes, "change", ({ text }) =>
            element(
              "p",
              text[0] === "+" ? "change added" : "change removed",
              text.slice(0, 2),
              factLink(view, text.slice(2)),
            ),
          ),
        ),
      said.length > 0 && section("Output", ...said.map((line) => element("p", "prose", line.text))),
    );
  };

  const draw = () => {
    const index = view.item?.index ?? -1;
    if (index !== shown) {
      [shown, most] = [index, PAGE_OF_DETAILS];
      node.parentElement?.scrollTo(0, 0);
    }
    const invitation =
      "Choose a bar, a mark or a line of the story, to see its reason, its plan and the facts that it changed.";
    patch(node, view.item ? describe(view.item) : hint(invitation));
  };
  return { node, draw };
}

/**
 * @param {Item} item
 * @returns {Child[]}
 */
function whatAndWhen({ kind, start, end, endedOn, ending }) {
  const ticks =
    end === Infinity ? `from tick ${start}` : end - 1 > start ? `ticks ${start} to ${end - 1}` : `tick ${start}`;
  const words = ` · ${KIND_WORDS[kind] ?? kind} · ${ticks}`;
  if (kind !== "goal" && kind !== "action") return [words];
  const outcomes = {
    "": end === Infinity ? "still running" : "not recorded further",
    done: "done",
    handled: `failed on tick ${endedOn}, and handled`,
  };
  const outcome = /** @type {Record<string, string>} */ (outcomes)[ending] ?? `${ending} on tick ${endedOn}`;
  return [words, " · ", element("b", ending, outcome)];
}

/**
 * A plan, with the place in it of the selected action.
 * @param {View} view
 * @param {Item} plan
 * @param {Item} item
 */
function planBlock(view, plan, item) {
  const { cost, actions } = planOf(view.recording, plan);
  const place = item.kind === "action" ? doneOf(plan).filter((own) => own.index < item.index).length : -1;
  const when = `Tick ${plan.start}`;
  return element(
    "div",
    "plan-block",
    hint(
      plan === item ? when : button("link", () => view.select(plan), when),
      `, ${cost}, for `,
      element("code", {}, plan.label),
    ),
    actions.length > 0 ? planList(actions, actions[place] === item.label ? place : -1) : hint("It holds already."),
  );
}
