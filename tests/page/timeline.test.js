// The timeline of a report, the details of its items, and the story.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PANEL, clickOn, cursorOf, fill, nextFrame, pixelAt, placeOf, press, shows, textOf } from "./browser.js";
import { openReport } from "./reports.js";

const FIND = "Find a goal";

test("a branch has a lane of its own, and is no character", async (context) => {
  const page = await openReport(context, "ball", 8);
  assert.match(await textOf(page, ".summary"), /^2 characters/);
  assert.match(await clickOn(page, "dance(ann)"), /ann: branch 1[^]*waltz/);
});

test("an action shows its reason, its plan, the facts that it changed and its line", async (context) => {
  const page = await openReport(context, "guard", 12);
  const details = await clickOn(page, "walk(guard,yard)");
  assert.match(
    details,
    /ticks 1 to 2[^]*for the step achieve[^]*for the goal watch[^]*−\s+at\(guard,gate\)\s+\+\s+at\(guard,yard\)/,
  );
  assert.equal(await textOf(page, `${PANEL} [aria-current]`), "walk(guard,yard)");
  assert.match(await textOf(page, ".story [aria-current]"), /Guard walks to the yard/);
});

test("interruptions, failures and errors say what happened", async (context) => {
  const page = await openReport(context, "guard", 12);
  assert.match(await clickOn(page, "alarm"), /the reaction alarm, priority 10, to the event noise/);
  assert.match(await clickOn(page, "alarm interrupts watch"), /guard · interruption · tick 4/);
  assert.match(await clickOn(page, "walk(guard,tower)"), /cancelled on tick 4/);
  await press(page, "Next problem");
  assert.match(await textOf(page, PANEL), /thief · failed step[^]*needs at\(thief/);
  await press(page, "Next problem");
  assert.match(await textOf(page, PANEL), /clerk · error[^]*guard\.npc:18/);
});

test("a goal gives what :why gives, with its source line, and all of its plans", async (context) => {
  const details = await clickOn(await openReport(context, "trouble", 460), "stroll");
  assert.match(
    details,
    /for the goal stroll, priority 2, chosen on tick 1 because lit\(lamp\)\s+trouble\.npc:12 goal stroll for ann/,
  );
  assert.match(details, /Tick 1, cost 1[^]*go\(ann,yard\)[^]*Tick 2, cost 1[^]*go\(ann,hall\)/);
});

test("a reason keeps its nesting where it wraps, in a pane that can be made wider", async (context) => {
  const page = await openReport(context, "trouble", 460);
  await page.setViewport({ width: 1000, height: 900 });
  await fill(page, FIND, "aloft\n");
  await page.focus(".handle");
  for (let count = 0; count < 3; count++) await page.keyboard.press("ArrowRight");
  /** For each level of the reason, where each line of its text starts. */
  const levels = () =>
    page.$$eval(`${PANEL} [data-key="Why it failed"] li > p:first-child`, (texts) =>
      texts.map((text) => {
        const range = new Range();
        range.selectNodeContents(text);
        return [...range.getClientRects()].map((line) => Math.round(line.left));
      }),
    );
  const [outer, inner] = await levels();
  assert.ok(inner.length > 1 && inner.every((left) => left === inner[0] && left > outer[0]), `${outer} and ${inner}`);
  for (let count = 0; count < 10; count++) await page.keyboard.press("ArrowLeft");
  assert.equal((await levels())[1].length, 1);
});

test("a failure that was handled is on the timeline, and is no problem", async (context) => {
  const page = await openReport(context, "trouble", 460);
  assert.match(await clickOn(page, "do(fly(bob))"), /handled by the script[^]*needs winged\(bob\)/);
  await press(page, "Problems");
  const problems = await page.$$eval(`${PANEL} .row code`, (nodes) => nodes.map((node) => node.textContent));
  assert.deepEqual(problems, ["read(cid)", "achieve(aloft(bob))"]);
});

test("a failed action shows the tick of its failure", async (context) => {
  const page = await openReport(context, "trouble", 460);
  await press(page, "Next problem");
  assert.match(await textOf(page, PANEL), /cid · action · ticks 1 to 2 · failed on tick 3/);
  assert.equal(await cursorOf(page), 3);
});

test("a long story says how much more there is, shows it, and follows the cursor", async (context) => {
  const page = await openReport(context, "trouble", 460);
  await press(page, "Show more of the 250 later lines");
  assert.match(await textOf(page, ":focus"), /verse\(201\)/);
  await press(page, "Show more of the 50 later lines");
  assert.match(await textOf(page, ".story"), /verse\(450\)$/);
  await fill(page, "Go to tick", "333\n");
  assert.match(await textOf(page, ".story .present"), /verse\(333\)/);
  assert.ok(await (await page.$(".story .present"))?.isIntersectingViewport());
});

test("the address names the selection, and a changed address moves it in an open tab", async (context) => {
  const page = await openReport(context, "guard", 12);
  await clickOn(page, "shout(guard)");
  await page.waitForFunction(() => location.hash.includes("item="));
  const fragment = await page.evaluate(() => location.hash);
  await page.reload();
  assert.equal(await textOf(page, ".label"), "shout(guard)");
  await page.evaluate(() => (location.hash = "item=2"));
  await shows(page, ".label", /^walk\(guard,yard\)$/);
  await page.evaluate(() => (location.hash = "item=1e99&tick=-5&tab=nothing&npc=nobody"));
  await shows(page, PANEL, /at tick 0[^]*nobody/);
  await page.evaluate((own) => (location.hash = own), fragment);
  await shows(page, PANEL, /^guard · action · tick 4/);
});

test("with a filter on, search and Next problem say what is hidden, and go to it", async (context) => {
  const page = await openReport(context, "guard", 12);
  await fill(page, "Filter", "thief");
  await fill(page, FIND, "shout");
  assert.equal(await textOf(page, ".tools output"), "1 found, 1 hidden by the filter.");
  await page.keyboard.press("Enter");
  assert.equal(await textOf(page, ".label"), "shout(guard)");
  assert.match(await textOf(page, ".tools output"), /The filter is cleared, to show guard/);
  await fill(page, "Filter", "guard");
  await press(page, "Next problem");
  assert.match(await textOf(page, PANEL), /^clerk · error/);
  await fill(page, "Filter", "clerk");
  await press(page, "Next problem");
  assert.match(await textOf(page, ".tools output"), /The filter hides the others/);
});

test("search finds the text that a bar shows, and paints its matches yellow", async (context) => {
  const page = await openReport(context, "guard", 12);
  const [match, other] = [await placeOf(page, "walk(guard,yard)"), await placeOf(page, "shout(guard)")];
  await fill(page, FIND, "walk(yard)");
  assert.equal(await textOf(page, ".tools output"), "1 found.");
  assert.deepEqual(await pixelAt(page, ".chart", { x: match.x + 120, y: match.y + 4 }), [255, 225, 77, 255]);
  assert.ok((await pixelAt(page, ".chart", { x: other.x + 80, y: other.y + 4 }))[3] < 128);
});

test("a goal keeps its colour, whatever is in view", async (context) => {
  const colourOf = async (/** @type {import("puppeteer-core").Page} */ page, /** @type {string} */ goal) => {
    const { x, y } = await placeOf(page, goal);
    return pixelAt(page, ".chart", { x: x + 80, y: y + 4 });
  };
  const late = await openReport(context, "examples/tavern.npc", 30, "#tick=18");
  const colour = await colourOf(late, "frame");
  assert.notDeepEqual(colour, await colourOf(late, "quench"));
  const early = await openReport(context, "examples/tavern.npc", 30);
  await fill(early, "Filter", "wick");
  await fill(early, "Go to tick", "18\n");
  assert.deepEqual(await colourOf(early, "frame"), colour);
});

test("the box, the scrubber, the buttons and the axis all move one cursor", async (context) => {
  const page = await openReport(context, "trouble", 460);
  await fill(page, "Go to tick", "300\n");
  await clickOn(page, "tick 302");
  assert.equal(await cursorOf(page), 302);
  await page.focus("[type=range]");
  await page.keyboard.press("ArrowRight");
  await press(page, "Next tick");
  assert.match(await textOf(page, PANEL), /at tick 304/);
  await fill(page, "Go to tick", "99999\n");
  assert.equal(await page.$eval("input[type=number]", (box) => box.value), "460");
});

test("the keyboard reaches the items, and keeps its place after a link", async (context) => {
  const page = await openReport(context, "guard", 12);
  await page.focus(".scroller");
  for (const key of /** @type {const} */ (["ArrowRight", "ArrowDown", "ArrowRight"])) await page.keyboard.press(key);
  assert.equal(await textOf(page, ".label"), "walk(guard,tower)");
  await press(page, "watch", PANEL);
  assert.equal(await textOf(page, ":focus .label"), "watch");
  await press(page, "at(guard,yard)", PANEL);
  assert.equal(await page.$eval(":focus", (node) => node.ariaLabel), "Facts");
  await page.focus(".story .rows");
  for (const key of /** @type {const} */ (["ArrowDown", "ArrowDown", "Enter"])) await page.keyboard.press(key);
  assert.equal(await textOf(page, ".label"), "shout(guard)");
  assert.match(await textOf(page, ":focus"), /Guard shouts/);
  await page.keyboard.press("Tab");
  assert.equal(await page.$(".story :focus"), null);
});

test("200 NPCs and 1,000 ticks can be searched and fitted, with few shapes and few elements", async (context) => {
  const page = await openReport(context, "crowd", 1000);
  assert.equal(await textOf(page, ".summary"), "200 characters · 199,000 actions · 1 problem");
  await press(page, "Next problem");
  assert.match(await textOf(page, PANEL), /straggler · failed step · tick 990/);
  assert.ok(await page.$eval(".scroller", (node) => node.scrollLeft > 0 && node.scrollTop > 0));

  await press(page, "Fit");
  await nextFrame(page);
  assert.ok(await page.$eval(".scroller", (node) => node.scrollWidth <= node.clientWidth));
  const { shapes, texts } = await page.$eval(".scroller", async (scroller) => {
    const counts = { fill: 0, fillRect: 0, fillText: 0 };
    for (const name of /** @type {const} */ (["fill", "fillRect", "fillText"])) {
      Object.assign(CanvasRenderingContext2D.prototype, { [name]: () => (counts[name] += 1) });
    }
    scroller.dispatchEvent(new Event("scroll"));
    await new Promise(requestAnimationFrame);
    return { shapes: counts.fill + counts.fillRect, texts: counts.fillText };
  });
  // The lanes in view have some 20,000 items.
  assert.ok(shapes > 100 && shapes < 1500 && texts < 50, `${shapes} shapes and ${texts} texts`);

  await fill(page, "Filter", "walker(137)");
  await fill(page, FIND, "arrive\n");
  assert.equal(await textOf(page, ".label"), "arrive(walker(137))");
  await press(page, "at(walker(137),0)", PANEL);
  assert.match(await textOf(page, PANEL), /Show more of the 800 later changes/);
  assert.ok((await page.$$eval("*", (nodes) => nodes.length)) < 3000);
});
