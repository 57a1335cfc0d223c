// The two tabs that only a live world has: whom to watch, and queries.

import { button, counted, element, grouped, hint, lineForm, patch, section, textBox } from "./dom.js";
import { errorText } from "./reasons.js";
import { squeezed } from "./terms.js";

/** @import { Connection } from "./connection.js" */
/** @import { Part } from "./dom.js" */
/** @import { Requests } from "./protocol.js" */
/** @import { View } from "./view.js" */

const MOST_OFFERED = 60;
const MOST_QUERIES = 20;

/**
 * @param {Connection} world
 * @returns {Part}
 */
export function watchPart(world) {
  const [box, lists] = [textBox("Find an NPC", { type: "search", oninput: () => draw() }), element("div")];
  let error = "";
  const draw = () => {
    const [watched, wanted] = [new Set(world.live.watched), squeezed(box.value)];
    const toggle = (/** @type {string} */ npc) => {
      const flip = async () => {
        error = (await world.order("watch", { npc, isOn: !watched.has(npc) })).message;
        draw();
      };
      return button({ class: "person", "data-key": npc, "aria-pressed": `${watched.has(npc)}` }, flip, npc);
    };
    const found = world.npcs.filter((npc) => squeezed(npc).includes(wanted));
    patch(
      lists,
      error && errorText(error),
      section(
        "NPCs",
        element("p", "chips", ...found.slice(0, MOST_OFFERED).map(toggle)),
        found.length === 0 && hint("No NPC has that name."),
        found.length > MOST_OFFERED &&
          hint(`and ${grouped(found.length - MOST_OFFERED)} more. Type a part of a name to find them.`),
      ),
      section(
        "Watched",
        element("p", "chips", ...world.live.watched.map(toggle)),
        hint("Only these are traced, which costs the game some time. Choose a name to watch it, or to stop."),
      ),
    );
  };
  return { node: element("div", "watch", element("div", "line", box), lists), draw };
}

/**
 * @param {View} view
 * @param {Connection} world
 * @returns {Part}
 */
export function queryPart(view, world) {
  const [about, viewer, log] = [hint(), element("span"), element("div", { role: "log" })];
  const asNpc = element("input", { type: "checkbox" });
  const choice = element("label", "choice", asNpc, viewer);
  const submit = async (/** @type {string} */ text) => {
    const npc = asNpc.checked ? view.npc : undefined;
    const answer = await world.attempt("query", { text, npc });
    await world.refresh();
    log.prepend(
      element(
        "section",
        {},
        element(
          "p",
          {},
          element("code", {}, element("b", {}, `?- ${text}`)),
          element("span", "hint", ` at tick ${view.recording.now}${npc ? `, as ${npc}` : ""}`),
        ),
        ...(typeof answer === "string" ? [errorText(answer)] : answerLines(answer)),
      ),
    );
    log.children[MOST_QUERIES]?.remove();
  };
  const draw = () => {
    patch(
      about,
      `A query asks the world as it is now, and ${world.live.mayChange ? "may change it" : "cannot change it"}.`,
    );
    patch(viewer, `As ${view.npc} sees it`);
    choice.hidden = view.npc === undefined;
  };
  return {
    node: element(
      "div",
      "query",
      lineForm(textBox("A query, such as at(Who, Where)"), "Ask", submit),
      choice,
      about,
      log,
    ),
    draw,
  };
}

/** @param {Requests["query"][1]} answer */
function answerLines({ answers, hasMore, output }) {
  return [
    output && element("p", "prose", output),
    element("p", "prose", element("code", {}, answers.length > 0 ? answers.join("\n") : "false")),
    hasMore && hint(`These are the first ${counted(answers.length, "answer")}.`),
  ];
}
