// What a report shows of the world at the cursor: the character, the facts and the map.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PANEL, cursorOf, fill, nextFrame, pixelAt, press, textOf } from "./browser.js";
import { openReport } from "./reports.js";

test("a character's queues, plan and reasons come from the recording", async (context) => {
  const page = await openReport(context, "guard", 12, "#tick=4");
  const panel = await textOf(page, PANEL);
  assert.match(panel, /guard is doing shout\(guard\)[^]*guard\.npc:14 reaction alarm/);
  assert.match(panel, /alarm priority 10 · done\s+watch priority 1 · suspended[^]*need a live world/);
  assert.equal(await textOf(page, `${PANEL} [aria-current]`), "walk(guard,tower)");
  await page.select("select", "thief");
  assert.match(await textOf(page, PANEL), /thief has nothing to do/);
});

test("beliefs stand beside the truth of the cursor's tick", async (context) => {
  const page = await openReport(context, "tests/scenarios/beliefs/last_seen.npc", 10);
  assert.match(await textOf(page, ".beliefs"), /at\(key,hall\)\s+from the start\s+true/);
  await press(page, "Next tick");
  assert.match(await textOf(page, ".beliefs"), /at\(key,hall\)\s+from the start\s+it is not a fact/);
  const lie = await openReport(context, "tests/scenarios/beliefs/lie.npc", 10, "#npc=thief");
  assert.match(await textOf(lie, ".beliefs"), /at\(guard,gate\)\s+from the start\s+really at\(guard,attic\)/);
  await press(lie, "Next tick");
  assert.match(await textOf(lie, ".beliefs"), /not\(at\(guard,gate\)\)\s+since tick 2\s+true/);
});

test("the history of a fact says who changed it, and when", async (context) => {
  const page = await openReport(context, "examples/tavern.npc", 30, "#tab=Facts");
  await fill(page, "A name, or a pattern", "holding(_, purse)");
  const changes = await textOf(page, ".changes");
  assert.match(
    changes,
    /11\s+\+ holding\(wick,purse\) by wick, with take\(purse\)\s+18\s+− holding\(wick,purse\) by wick, with plant/,
  );
  assert.doesNotMatch(changes, /lute/);
  await press(page, "18", ".changes");
  assert.equal(await textOf(page, `${PANEL} .chips`), "holding(stranger,purse)");
  await fill(page, "A name, or a pattern", "holding(((");
  assert.match(await textOf(page, PANEL), /No recorded fact matches/);
});

test("a quantity has a graph, which starts from its declared value and moves the cursor", async (context) => {
  const page = await openReport(context, "tests/scenarios/quantities/shop.npc", 30, "#tab=Facts");
  await press(page, "stock", PANEL);
  assert.match(await textOf(page, ".key"), /stock\(shop,bread,_\) 5\s+stock\(abe,bread,_\) 0/);
  const box = await (await page.$(".graph canvas"))?.boundingBox();
  assert.ok(box);
  const heightOfLine = async (/** @type {number} */ x) => {
    for (let y = 0; y < box.height; y += 2) {
      const [red, , blue] = await pixelAt(page, ".graph", { x, y: box.y + y });
      if (blue > red + 100) return box.height - y;
    }
    return NaN;
  };
  const right = box.x + box.width - 20;
  assert.ok((await heightOfLine(box.x + 60)) > (await heightOfLine(right)));
  await page.mouse.click(right, box.y + 50);
  assert.equal(await cursorOf(page), 6);
  assert.match(await textOf(page, ".key"), /stock\(shop,bread,_\) 4\s+stock\(abe,bread,_\) 1/);
  await fill(page, "A name, or a pattern", "stock(abe, bread)");
  assert.equal(await textOf(page, ".key"), "stock(abe,bread,_) 1");
});

test("rooms lie by the compass, never overlap, and show doors, locks and who holds what", async (context) => {
  const page = await openReport(context, "manor", 20, "#tick=0");
  const places = Object.fromEntries(
    await page.$$eval(".room", (rooms) =>
      rooms.map((room) => {
        const { x, y, width, height } = room.getBoundingClientRect();
        return [room.ariaLabel, { x: Math.round(x + width / 2), y: Math.round(y + height / 2) }];
      }),
    ),
  );
  const { hall, kitchen, garden, attic, roof, cellar } = places;
  assert.ok(kitchen.x === hall.x && kitchen.y < hall.y && garden.y === hall.y && garden.x > hall.x);
  assert.ok(roof.y === attic.y && roof.x < attic.x && cellar.y > hall.y);
  assert.equal(new Set(Object.values(places).map(({ x, y }) => `${x},${y}`)).size, 9);
  assert.match(await textOf(page, "[aria-label=hall]"), /ann\s+up to attic\s+down to cellar/);
  assert.match(await textOf(page, "[aria-label=garden]"), /north to shed/);
  assert.match(await textOf(page, "[aria-label=attic]"), /west to roof, one way/);
  assert.match(await textOf(page, ".door"), /hatch\s+locked/);
  await fill(page, "Go to tick", "20\n");
  assert.match(await textOf(page, "[aria-label=cellar]"), /ann with key/);
  assert.match(await textOf(page, ".door"), /hatch\s+open/);
});

test("a large grid is a canvas, on which a click chooses a mover", async (context) => {
  const page = await openReport(context, "field", 1);
  await nextFrame(page);
  const box = await (await page.$(".board"))?.boundingBox();
  assert.ok(box);
  const cell = (/** @type {number} */ x, /** @type {number} */ y) => ({
    x: box.x + ((x - 0.5) * box.width) / 200,
    y: box.y + ((y - 0.5) * box.height) / 200,
  });
  const [wall, floor] = [await pixelAt(page, ".board", cell(99.75, 50)), await pixelAt(page, ".board", cell(50, 50))];
  assert.ok(wall[0] < floor[0] - 30, `${wall} and ${floor}`);
  await page.mouse.click(cell(150, 180).x, cell(150, 180).y);
  assert.match(await textOf(page, PANEL), /bob has nothing to do/);
  assert.ok((await page.$$eval("*", (nodes) => nodes.length)) < 500);
});

test("the movers of a grid follow the cursor", async (context) => {
  const page = await openReport(context, "examples/fleet.npc", 30);
  assert.match(await textOf(page, ".map"), /albatross cell\(5,3\)/);
  await fill(page, "Go to tick", "20\n");
  assert.match(await textOf(page, ".map"), /albatross cell\(7,3\)/);
});

test("a script's text stays text", async (context) => {
  const page = await openReport(context, "markup", 3);
  await fill(page, "Find a goal", "</script>\n");
  const details = await textOf(page, PANEL);
  for (const part of ["<b id=broken>&amp;", "</script><script>", "</pre><hr>", "<Img src=x", "/*script*/"]) {
    assert.ok(details.includes(part), `${part} is not in:\n${details}`);
  }
  await press(page, "seen(", PANEL);
  assert.match(await textOf(page, ".changes"), /seen\('<\/pre><hr>'\) by '<b id=broken>&amp;'/);
  await press(page, "Character");
  assert.match(await textOf(page, PANEL), /'<b id=broken>&amp;' is doing/);
  assert.match(await textOf(page, ".map"), /"><hr>'[^]*<b id=broken>/);
  assert.equal(await page.$("img, hr, #broken"), null);
  assert.equal(await page.evaluate(() => "broken" in window), false);
});

for (const scheme of ["light", "dark"]) {
  test(`at 400 pixels wide, in ${scheme}, each tab fits and all text stands out from its ground`, async (context) => {
    const page = await openReport(context, "examples/tavern.npc", 30, "#item=24&facts=at");
    await page.setViewport({ width: 400, height: 800 });
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
    for (const tab of ["Character", "Details", "Problems", "Facts"]) {
      await press(page, tab, ".tabs");
      await nextFrame(page);
      const tooWide = await page.$$eval(
        `html, .panes, ${PANEL}`,
        (nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length,
      );
      assert.equal(tooWide, 0, tab);
      assert.deepEqual(await page.$$eval(".npc-viewer *", faintTexts), [], tab);
    }
    const paper = await page.$eval(".npc-viewer", (node) => getComputedStyle(node).backgroundColor);
    assert.equal(paper === "rgb(255, 255, 255)", scheme === "light");
  });
}

/**
 * The texts whose contrast is under the 4.5 that WCAG asks for. It runs in the page.
 * @param {Element[]} nodes
 */
function faintTexts(nodes) {
  const lightness = (/** @type {string} */ colour) => {
    const [red, green, blue] = (colour.match(/\d+/g) ?? []).map((own) => ((Number(own) / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  /** @type {(node: Element) => string} */
  const groundOf = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour.startsWith("rgba") && node.parentElement ? groundOf(node.parentElement) : colour;
  };
  const isFaint = (/** @type {Element} */ node) => {
    const ratio = lightness(getComputedStyle(node).color) / lightness(groundOf(node));
    return Math.max(ratio, 1 / ratio) < 4.5;
  };
  return nodes
    .filter((node) => node.checkVisibility() && node.firstChild instanceof Text && isFaint(node))
    .map((node) => node.textContent);
}
