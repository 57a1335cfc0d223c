// The viewer of a recording.

import { element } from "./dom.js";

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
 * @param {HTMLElement} root
 * @param {Options} options
 */
export function mount(root, options) {
  const story = element("pre", "npc-viewer");
  root.replaceChildren(story);
  const refresh = async () => {
    /** @type {Update} */
    const update = options.recording ?? (await options.ask?.({ ask: "update" }))?.recording;
    story.textContent = update.story.map(([tick, , line]) => `${tick} ${update.texts[line]}`).join("\n");
  };
  return { refresh };
}
