// Drawing on a canvas in the colours of the style sheet.

import { element } from "./dom.js";

export const FONT = "12px system-ui, sans-serif";
export const BOLD_FONT = `600 ${FONT}`;

export class Pen {
  canvas = element("canvas", { "aria-hidden": "true" });
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  /** @type {Map<string, string>} */
  colours = new Map();

  /**
   * Starts an empty picture of this size.
   * @param {number} width
   * @param {number} height
   */
  begin(width, height, density = devicePixelRatio) {
    const { canvas, context } = this;
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    [canvas.style.width, canvas.style.height] = [`${width}px`, `${height}px`];
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, width, height);
    [context.textBaseline, context.textAlign, context.font] = ["middle", "left", FONT];
    this.colours.clear();
  }

  /**
   * @param {string} name A variable of the style sheet, or `goal` and a hue.
   * @returns {string}
   */
  colour(name) {
    let colour = this.colours.get(name);
    if (colour === undefined) {
      const [variable, hue] = name.split(" ");
      colour = hue
        ? `oklch(${this.colour("goal-lightness")} 0.075 ${hue})`
        : getComputedStyle(this.canvas).getPropertyValue(`--${variable}`).trim();
      this.colours.set(name, colour);
    }
    return colour;
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  box(colour, x, y, width, height) {
    this.context.fillStyle = this.colour(colour);
    this.context.fillRect(x, y, width, height);
  }

  /** @param {string} colour */
  fill(colour) {
    this.context.fillStyle = this.colour(colour);
    this.context.fill();
  }

  /**
   * @param {string} colour
   * @param {number} thickness
   */
  stroke(colour, thickness) {
    [this.context.strokeStyle, this.context.lineWidth] = [this.colour(colour), thickness];
    this.context.stroke();
  }

  /**
   * Writes as much of a text as there is room for.
   * @param {string} text
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   */
  write(text, colour, x, y, room = Infinity) {
    let [shown, letters] = [text, [...text]];
    for (let width; room < Infinity && (width = this.context.measureText(shown).width) > room;) {
      letters = letters.slice(0, Math.max(0, Math.min(letters.length - 1, (letters.length * room) / width)));
      if (letters.length < 2) return;
      shown = `${letters.join("")}…`;
    }
    this.context.fillStyle = this.colour(colour);
    this.context.fillText(shown, x, y);
  }
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is no less than `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
