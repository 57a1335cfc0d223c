// The tab for the chosen character. At the world's own tick it shows the world's answers.

import { button, element, hint, lineForm, patch, rounded, section, table, textBox } from "./dom.js";
import { beliefsSection, pastSections } from "./past.js";
import { errorText, placeLink, planList, reasonTree } from "./reasons.js";
import { withBlanks } from "./terms.js";

/** @import { Connection } from "./connection.js" */
/** @import { Child } from "./dom.js" */
/** @import { Character, Goal, Queue, Reason } from "./protocol.js" */
/** @import { View } from "./view.js" */

/** @type {Partial<Record<Goal["appeal"], string>>} */
const APPEAL_WORDS = { inapplicable: "does not apply", broken: "has an error" };

export class CharacterPanel {
  node = element("div", "character");
  /** @type {{npc: string, thing: string, tick: number, answer: Reason | string} | null} */
  whyNot = null;
  holdError = { npc: "", message: "" };

  /** @param {View} view */
  constructor(view) {
    this.view = view;
  }

  draw() {
    const { view } = this;
    const { npc, world } = view;
    if (npc === undefined) return patch(this.node, hint("There is no character to show."));
    const names = [...new Set([...view.recording.npcs, npc])];
    const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => view.choose(event.target.value);
    const options = names.map((name) => element("option", { value: name, "data-key": name }, name));
    const answer = view.isPresent && world?.character?.npc === npc ? world.character.answer : undefined;
    const isLive = world && typeof answer === "object" && answer !== null;
    patch(
      this.node,
      element(
        "div",
        { class: "line", "data-key": "picker" },
        element("select", { "aria-label": "Character", onchange }, ...options),
        hint(`at tick ${view.tick}, from the ${isLive ? "world" : "recording"}`),
      ),
      answer === null && hint(`${npc} is not in the world now.`),
      typeof answer === "string" && errorText(answer),
      ...(isLive ? this.liveSections(world, npc, answer) : pastSections(view, npc)),
      world && this.holdControls(world, npc),
    );
    const picker = this.node.querySelector("select");
    if (picker && picker.value !== npc) picker.value = npc;
  }

  /**
   * @param {Connection} world
   * @param {string} npc
   * @param {Character} character
   * @returns {Child[]}
   */
  liveSections(world, npc, { why, goals, queues, beliefs, beliefCount }) {
    const { view } = this;
    const ask = async (/** @type {string} */ thing) => {
      const answer = await world.attempt("whyNot", { npc, thing });
      this.whyNot = { npc, thing, tick: view.recording.now, answer };
      this.draw();
      this.node.querySelector(".answer")?.scrollIntoView({ block: "nearest" });
    };
    const isHeld = world.live.held.some((own) => own.npc === npc);
    const goalRow = (/** @type {Goal} */ { name, priority, appeal, place }) =>
      element(
        "tr",
        { "data-key": place ? `${place.file}:${place.line}` : name },
        element("td", {}, element("code", {}, name), " ", place && placeLink(view, place, `line ${place.line}`)),
        element("td", {}, priority === null ? "–" : rounded(priority)),
        isHeld && appeal === "running"
          ? element("td", "suspended", "held")
          : element("td", appeal, APPEAL_WORDS[appeal] ?? appeal),
        element(
          "td",
          {},
          button({ class: "link", "aria-label": `Why not ${name}?` }, () => ask(name), "Why not?"),
        ),
      );
    const asked = this.whyNot?.npc === npc && this.whyNot;
    // What changes its height on each tick comes last, so that the controls stay where they are.
    return [
      goals.length > 0 && section("Goals", table("goals", ["Goal", "Score", "State", ""], goals.map(goalRow))),
      section(
        "Why not",
        lineForm(textBox("A goal, an action or a condition"), "Why not?", ask),
        element(
          "div",
          { class: "answer", "aria-live": "polite" },
          asked && hint(element("code", {}, asked.thing), `, asked at tick ${asked.tick}:`),
          asked && (typeof asked.answer === "string" ? errorText(asked.answer) : reasonTree(view, [asked.answer])),
        ),
      ),
      why && section("Why", reasonTree(view, [why])),
      queues.length > 0 && section("Queues and plans", ...queues.map((queue) => liveQueue(queue, isHeld))),
      beliefs && beliefsSection(view, beliefs, beliefCount),
    ];
  }

  /**
   * @param {Connection} world
   * @param {string} npc
   */
  holdControls(world, npc) {
    if (!world.live.mayChange) {
      return section(
        "Hold",
        hint(
          "This inspector may only look. To hold an NPC, the game must allow changes, as ",
          element("code", {}, "--allow-changes"),
          " does.",
        ),
      );
    }
    const hold = async (/** @type {string} */ before, isOn = true) => {
      this.holdError = { npc, message: (await world.order("hold", { npc, before, isOn })).message };
      this.draw();
    };
    const holds = world.live.holds
      .filter((own) => own.npc === npc)
      .map(({ before }) =>
        element(
          "p",
          { "data-key": before },
          "To be held before ",
          element("code", {}, withBlanks(before)),
          " ",
          button(
            { class: "link", "aria-label": `Remove the hold before ${withBlanks(before)}` },
            () => hold(before, false),
            "Remove",
          ),
        ),
      );
    return element(
      "footer",
      {},
      this.holdError.npc === npc && this.holdError.message && errorText(this.holdError.message),
      ...holds,
      lineForm(textBox("Before a goal or an action, or _ for any"), "Hold", hold),
    );
  }
}

/**
 * @param {Queue} queue
 * @param {boolean} isHeld
 * @returns {HTMLElement}
 */
function liveQueue({ goal, track, hasTurn, action, plan, steps, branches }, isHeld) {
  const actions = action !== null && plan[0] !== action ? [action, ...plan] : plan;
  const state = hasTurn && !isHeld ? "running" : "suspended";
  return element(
    "div",
    { class: "queue", "data-key": goal },
    element(
      "p",
      {},
      element("b", {}, goal),
      element("span", "hint", track && track !== "all" ? ` track ${track} · ` : " "),
      element("span", state, hasTurn && isHeld ? "held" : state),
    ),
    actions.length > 0 && planList(actions, action === null ? -1 : 0),
    steps.length > 0 && hint("Steps: ", element("code", {}, steps.join(", "))),
    ...branches.map((branch) => liveQueue(branch, isHeld)),
  );
}
