import assert from "node:assert/strict";
import { test } from "node:test";
import { linkTo, visit } from "./browser.js";

/** With a player it waits at tick 1, so a test knows which tick it is. */
const counter = (word = "count") => `player(me).
  quantity total starts 0.
  action count(Who) causes total += 1 says "{Who} {does|do} a ${word}.".
  npc ann steps while(true, do(count(ann))).`;

const RUNAWAY = ":- repeat, fail.\n".repeat(1000);

test("a first visit shows the tavern moving, and Pause holds it", async (context) => {
  const tab = await visit(context);
  await tab.sees("#tabs", "tavern.npc");
  await tab.sees("#viewer", "Bram");
  await tab.page.waitForSelector('#viewer input[type=range]:not([max="0"], [max="1"])');
  await tab.page.click("#run");
  await tab.sees("#status", "Your turn");
  await tab.enter("look", "Exits:");
});

test("Step runs one tick, Run goes on, and Restart starts again", async (context) => {
  const tab = await visit(
    context,
    await linkTo(`${counter()} npc bo steps sleep(5), writeln(late).`),
  );
  await tab.sees("#viewer", "Ann does a count.");
  await tab.page.click("#step");
  await tab.enter("?- now(T), total(N)", "T = 2,\nN = 2");
  await tab.page.click("#run");
  await tab.sees("#viewer", "late");
  await tab.page.click("#restart");
  await tab.page.waitForFunction(() => !document.querySelector("#log .typed"));
  await tab.enter("?- now(T)", "T = 1.");
});

test("scrubbing moves the real world, back and on again", async (context) => {
  const tab = await visit(context, await linkTo(counter()));
  await tab.enter(":tick 5", "6: count(ann)");
  await tab.page.waitForSelector('#viewer input[type=range][max="6"]');
  await tab.page.focus("#viewer input[type=range]");
  await tab.page.keyboard.press("ArrowLeft");
  await tab.page.keyboard.press("ArrowLeft");
  await tab.reaches(4);
  await tab.enter("?- total(N)", "N = 4.");
  await tab.page.focus("#viewer input[type=range]");
  await tab.page.keyboard.press("End");
  await tab.reaches(6);
  await tab.enter("?- total(N)", "N = 6.");
  await tab.enter(":back 3", "It is tick 3.");
  await tab.page.click("#step");
  await tab.page.waitForSelector('#viewer input[type=range][max="4"]');
});

test("the history of a large world loses its oldest ticks, and says so", async (context) => {
  const tab = await visit(context, await linkTo("player(me). :- dynamic(big/1)."));
  await tab.enter("?- forall(numlist(1, 100000, List), assertz(big(List)))", "true");
  await tab.enter(":tick 20", "at tick 21");
  await tab.enter(":back 2", "It is tick 19.");
  await tab.enter(":back 18", "Tick 1 is not kept");
});

test("an edit goes into the running world, and a broken one does not", async (context) => {
  const tab = await visit(context, await linkTo(counter()));
  await tab.enter(":tick 2", "3: count(ann)");
  await tab.enter("?- typed(X) :- X = kept.", "");
  await tab.replace(counter("tally"));
  await tab.sees("#status", "Your edit is in, from tick 3.");
  await tab.enter("wait", "Ann does a tally.");
  await tab.enter("?- total(N), typed(X)", "N = 4,\nX = kept");
  await tab.replace(`${counter("sum")} oops(`);
  await tab.sees("#broken", "the world keeps the last one");
  await tab.page.click("#restart");
  await tab.enter("wait", "Ann does a tally.");
  await tab.replace(counter("sum"));
  await tab.sees("#status", "Your edit is in, from tick 5.");
  assert.equal(await tab.text("#error"), "");
});

test("a script that has ended runs again when it is edited", async (context) => {
  const tab = await visit(context, await linkTo("npc owl steps writeln(hoot)."));
  await tab.sees("#status", "Nothing more can happen.");
  await tab.replace("npc owl steps writeln(screech).");
  await tab.sees("#viewer", "screech");
});

test("the prompt plays a game, and is the REPL after ?- or a colon", async (context) => {
  const tab = await visit(context, await linkTo(counter()));
  await tab.enter("count", "You do a count.");
  await tab.enter("save", "the save");
  await tab.enter("count", "You do a count.");
  await tab.enter("restore", "the save");
  await tab.enter("?- total(N).", "N = 3.");
  await tab.enter(":why ann", "ann");
  await tab.page.keyboard.press("ArrowUp");
  await tab.page.keyboard.press("ArrowUp");
  assert.equal(await tab.page.$eval("input#line", (input) => input.value), "?- total(N).");
});

test("with no player the prompt is the REPL, and cuts what has no end", async (context) => {
  const tab = await visit(context, await linkTo("at(ann, inn). at(bo, mill)."));
  await tab.enter("at(Who, _)", "Who = ann ;\nWho = bo.");
  await tab.enter("between(1, 1000000, N)", "Only the first 50 answers");
  await tab.enter("forall(between(1, 9000, N), writeln(line(N)))", "too long to show");
  await tab.enter("att(Who, _)", "did you mean at/2?");
  await tab.enter(":quit", "nothing to leave");
  await tab.enter("at(bo, Where)", "Where = mill.");
});

test("Stop ends a command that runs away, and the world is as it was", async (context) => {
  const tab = await visit(context, await linkTo(counter()));
  await tab.enter("count", "You do a count.");
  await tab.enter(":tick 1000000000", "");
  await tab.page.locator('#stop[aria-disabled="false"]').click();
  await tab.sees("#status", "The world is as it was, at tick 2.");
  await tab.enter("?- total(N)", "N = 3.");
  await tab.page.click("#step");
  await tab.page.waitForSelector('#viewer input[type=range][max="3"]');
});

test("a script that runs away as it loads can be stopped, and waits after a reload", async (context) => {
  const tab = await visit(context, await linkTo(RUNAWAY));
  await tab.sees("#problems", "problem");
  await tab.page.locator('#stop[aria-disabled="false"]').click();
  await tab.sees("#status", "Stopped. The script was not loaded.");
  await tab.reload();
  await tab.sees("#status", "did not finish loading last time");
  await tab.replace(counter());
  await tab.sees("#viewer", "Ann does a count.");
  await tab.reload();
  await tab.sees("#viewer", "Ann does a count.");
});

test("a source line in the viewer opens its file at that line", async (context) => {
  const goal = "goal nap for ann when tired steps sleep(1).";
  const files = { "goals.npc": `:- dynamic(tired/0).\n${goal}` };
  const tab = await visit(context, await linkTo(":- include('goals.npc'). npc ann.", files));
  await tab.sees("#status", "Nothing more can happen.");
  await tab.page.locator("#viewer ::-p-text(line 2)").click();
  await tab.page.waitForFunction((line) => String(getSelection()) === line, {}, goal);
});

test("a world that has halted can go back, and Ctrl+Enter starts it again", async (context) => {
  const tab = await visit(
    context,
    await linkTo(":- writeln(hello). npc owl steps sleep(1), halt."),
  );
  await tab.sees("#status", "The script halted");
  await tab.sees("#log", "hello");
  await tab.enter(":back 9", "It is tick 0.");
  await tab.enter("now(T)", "T = 0.");
  await tab.page.focus(".cm-content");
  await tab.control("Enter");
  await tab.sees("#status", "The script halted");
  assert.equal(await tab.text("#log"), "hello");
});
