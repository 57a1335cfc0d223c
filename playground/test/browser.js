// Serves the built playground under a sub-path, and drives it in Chromium as a user would.

import assert from "node:assert/strict";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import puppeteer from "puppeteer-core";
import { pack } from "../src/link.js";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContext, KeyInput, Page } from "puppeteer-core" */

/** Only a test that fails waits this long. */
const PATIENCE = 180_000;

const server = await esbuild.context({});
const servedir = fileURLToPath(new URL("../../target/playground", import.meta.url));
const { port } = await server.serve({ servedir, host: "127.0.0.1", port: 0 });
export const address = `http://127.0.0.1:${port}/site/`;

const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  // Chromium has no sandbox for root, as whom containers run.
  args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  defaultViewport: { width: 1400, height: 850 },
  pipe: true,
  timeout: PATIENCE,
  protocolTimeout: 2 * PATIENCE,
});
after(() => Promise.all([browser.close(), server.dispose()]));

/** The fragment of a link to a script, and to the other files that it includes. */
export const linkTo = (
  /** @type {string} */ text,
  /** @type {Record<string, string>} */ others = {},
) =>
  pack({
    title: "test",
    files: Object.entries({ "test.npc": text, ...others }).map(([name, text]) => ({ name, text })),
  });

/**
 * Opens the playground, by default in a browser that has never seen it. The test fails on any error
 * in the page, and on any request for what is not the playground's.
 * @param {TestContext} context
 * @param {BrowserContext} [profile]
 */
export async function visit(context, fragment = "", profile) {
  const page = await (profile ?? (await browser.createBrowserContext())).newPage();
  /** @type {unknown[]} */
  const trouble = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => trouble.push(error));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(address) && !url.startsWith("data:")) trouble.push(url);
  });
  context.after(async () => {
    if (!profile) await page.browserContext().close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(address + fragment);
  await page.waitForSelector("#tabs button");
  return new Tab(page);
}

class Tab {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.$eval(selector, (node) => node.textContent ?? "");
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent ?? ""));
  }

  /** Waits until an element has the text in it. */
  async sees(/** @type {string} */ selector, /** @type {string} */ text) {
    const has = (/** @type {string} */ selector, /** @type {string} */ text) =>
      [...document.querySelectorAll(selector)].some((node) => node.textContent?.includes(text));
    await this.page.waitForFunction(has, { polling: 50 }, selector, text).catch(async (cause) => {
      const found = (await this.texts(selector)).join("\n").slice(-2000);
      throw new Error(`${selector} never had "${text}". It has: ${found}`, { cause });
    });
  }

  /** Enters a line at the prompt, and waits for a reply that has `reply` in it. */
  async enter(/** @type {string} */ line, /** @type {string} */ reply) {
    await this.page.focus("#line");
    await this.page.keyboard.sendCharacter(line);
    await this.page.keyboard.press("Enter");
    if (reply) await this.sees("#log .typed:not(:has(~ .typed)) ~ p", reply);
  }

  /** Asks the world until it is at this tick, as the viewer takes it there in its own time. */
  async reaches(/** @type {number} */ tick) {
    for (let tries = 0; tries < 100; tries += 1) {
      await this.enter("?- now(T)", "T = ");
      if ((await this.text("#log p:last-child")) === `T = ${tick}.`) return;
    }
    assert.fail(`The world never came to tick ${tick}.`);
  }

  /** Presses a key with Ctrl held. */
  async control(/** @type {KeyInput} */ key) {
    await this.page.keyboard.down("Control");
    await this.page.keyboard.press(key);
    await this.page.keyboard.up("Control");
  }

  /** Pastes at the end of the file in the editor. */
  async append(/** @type {string} */ text) {
    await this.page.focus(".cm-content");
    await this.control("End");
    await this.page.keyboard.sendCharacter(text);
  }

  /** Pastes over the file in the editor. */
  async replace(/** @type {string} */ text) {
    await this.page.focus(".cm-content");
    await this.control("a");
    await this.page.keyboard.sendCharacter(text);
  }

  /** The entries of the list of scripts under a heading. */
  listed(/** @type {string} */ heading) {
    return this.page.$$eval(`optgroup[label="${heading}"] option`, (options) =>
      options.map((option) => option.value),
    );
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector("#tabs button");
  }
}
