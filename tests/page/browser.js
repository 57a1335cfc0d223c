// What the tests share: Chromium, the npc program, and ways to use the page as a reader would.

import assert from "node:assert/strict";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "puppeteer-core" */

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const npc = process.env.NPC ?? fileURLToPath(new URL("../../target/release/npc", import.meta.url));
/** Only a test that has failed waits this long. */
const PATIENCE = 120_000;
export const PANEL = ".panel:not([hidden])";

const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  // Chromium has no sandbox for root, as whom containers run.
  args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  defaultViewport: { width: 1400, height: 900 },
  pipe: true,
  timeout: PATIENCE,
});
after(() => browser.close());

/**
 * Opens a page. The test fails on any error in it, and on any request for something else.
 * @param {TestContext} context
 * @param {string} url
 */
export async function openPage(context, url) {
  const page = await browser.newPage();
  /** @type {unknown[]} */
  const trouble = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => trouble.push(error));
  // Chromium itself logs each request that a game leaves unanswered.
  page.on("console", (message) => message.text().startsWith("Failed to load") || trouble.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || trouble.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(url);
  return page;
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export function textOf(page, selector) {
  return page.$eval(selector, (node) => /** @type {HTMLElement} */ (node).innerText);
}

/**
 * Waits until an element's text matches.
 * @param {Page} page
 * @param {string} selector
 * @param {RegExp} pattern
 */
export async function shows(page, selector, pattern) {
  const matches = (/** @type {string} */ own, /** @type {string} */ source, /** @type {string} */ flags) =>
    new RegExp(source, flags).test(/** @type {HTMLElement | null} */ (document.querySelector(own))?.innerText ?? "");
  await page.waitForFunction(matches, { polling: 30 }, selector, pattern.source, pattern.flags).catch(async () => {
    assert.fail(`${selector} never matched ${pattern}:\n${await textOf(page, selector)}`);
  });
}

/**
 * Presses, by keyboard, the visible button whose label or text starts with these words.
 * @param {Page} page
 * @param {string} words
 */
export async function press(page, words, within = "body") {
  await page.waitForFunction(
    (own, scope) => {
      const buttons = [...document.querySelectorAll(`${scope} button`)].filter((node) => node.checkVisibility());
      const found = buttons.find((node) => (node.ariaLabel ?? node.textContent)?.startsWith(own));
      if (found instanceof HTMLElement) found.focus();
      return found;
    },
    { polling: 30 },
    words,
    within,
  );
  await page.keyboard.press("Enter");
}

/**
 * Types over what is in the box whose label starts with these words.
 * @param {Page} page
 * @param {string} label
 * @param {string} text
 */
export async function fill(page, label, text) {
  const box = await page.waitForSelector(`input[aria-label^="${label}"]`, { visible: true });
  await box?.evaluate((node) => (node.focus(), node.select()));
  await page.keyboard.type(text);
}

/** @param {Page} page */
export function cursorOf(page) {
  return page.$eval("input[type=range]", (node) => node.valueAsNumber);
}

/** @param {Page} page */
export function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/**
 * Moves the mouse over the timeline until its tip is this label.
 * @param {Page} page
 * @param {string} label
 */
export async function placeOf(page, label) {
  await nextFrame(page);
  const place = await page.$eval(
    "div.scroller",
    (scroller, wanted) => {
      const { left, top, right, bottom } = scroller.getBoundingClientRect();
      for (let y = top + 2; y < bottom; y += 6) {
        for (let x = left; x < right; x += 4) {
          scroller.dispatchEvent(new MouseEvent("mousemove", { clientX: x, clientY: y }));
          if (scroller.title === wanted) return { x: x + 2, y };
        }
      }
      return null;
    },
    label,
  );
  assert.ok(place, `nothing on the timeline is called ${label}`);
  return place;
}

/**
 * Clicks something on the timeline, and gives the text of the open tab.
 * @param {Page} page
 * @param {string} label
 */
export async function clickOn(page, label) {
  const { x, y } = await placeOf(page, label);
  await page.mouse.click(x, y);
  return textOf(page, PANEL);
}

/**
 * The red, green, blue and opacity of a canvas at a point of the window.
 * @param {Page} page
 * @param {string} selector
 * @param {{x: number, y: number}} point
 */
export function pixelAt(page, selector, point) {
  return page.$eval(
    `${selector} canvas`,
    (canvas, { x, y }) => {
      const { left, top } = canvas.getBoundingClientRect();
      // Chromium warns of reading often from a canvas that is made for drawing.
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy?.drawImage(canvas, Math.round(left - x), Math.round(top - y));
      return [...(copy?.getImageData(0, 0, 1, 1).data ?? [])];
    },
    point,
  );
}
