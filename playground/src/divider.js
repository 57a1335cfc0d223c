// The line between the editor and the world, which the pointer or the arrow keys can move.

import { part } from "./page.js";
import { read, write } from "./storage.js";

/** The editor's share of the window, in percent. */
const [LEAST, USUAL, MOST, KEY_STEP] = [20, 36, 70, 2];

export function useDivider() {
  const divider = part("divider", HTMLElement);
  const moveTo = (/** @type {number} */ percent) => {
    divider.ariaValueNow = String(Math.min(Math.max(percent, LEAST), MOST));
    document.body.style.setProperty("--editor-width", `${divider.ariaValueNow}%`);
    write("divider", divider.ariaValueNow);
  };
  moveTo(Number(read("divider")) || USUAL);
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (divider.hasPointerCapture(pointerId)) moveTo((100 * clientX) / innerWidth);
  });
  divider.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key];
    if (step) moveTo(Number(divider.ariaValueNow) + step);
  });
}
