// The page round the chart: the controls, the details of the selected item, and the story.
// A script's text only ever becomes text nodes.

import { Chart, firstIndex } from "./chart.js";

/** @typedef {import("./chart.js").Item} Item */
/** @typedef {import("./chart.js").Lane} Lane */

// In the order of `Kind` and `Ending` in timeline.rs, which also lays out the rows.
const KINDS = ["goal", "action", "plan", "interruption", "failure", "error", "note"];
const ENDINGS = ["", "done", "failed", "cancelled", "interrupted"];
const [GOAL, PLAN, DETAILS] = [6, 7, 8];
/** The most rows that a list shows at once. */
const ROWS = 200;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const inputById = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @type {{title: string, first: number, last: number, texts: string[], lanes: number[][],
 *   items: number[][], story: [number, number][]}}
 */
const run = JSON.parse(byId("run").textContent ?? "").data;

/** @type {Lane[]} */
const lanes = run.lanes.map(([name, npc]) => ({ name: run.texts[name], npc: run.texts[npc], tracks: [[], [], []] }));

/** @type {Item[]} */
const items = run.items.map((row, index) => {
  const [lane, kind, start, end, ending, label] = row;
  const item = {
    lane: lanes[lane], kind: KINDS[kind], ending: ENDINGS[ending], label: run.texts[label],
    start, end, row, index,
  };
  item.lane.tracks[Math.min(kind, 2)].push(item);
  return item;
});

const isProblem = (/** @type {Item} */ item) =>
  item.kind === "failure" || item.kind === "error" || (item.kind === "action" && item.ending === "failed");
const problems = items.filter(isProblem);
const scroller = byId("scroller");
const chart = new Chart(/** @type {HTMLCanvasElement} */ (byId("canvas")), scroller, lanes, run);
/** @type {Item[]} What the search box has found. */
let found = [];

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/**
 * @param {Item} item
 * @param {string} className
 * @param {...(string | Node)} children
 */
function linkTo(item, className, ...children) {
  const button = element("button", className, ...children);
  button.addEventListener("click", () => select(item));
  return button;
}

/**
 * @param {Item} item
 * @param {number} tick
 * @param {string} text
 */
function listRow(item, tick, text) {
  return element("li", "", linkTo(item, "row", element("span", "tick", String(tick)), element("span", "", text)));
}

/**
 * @param {number} number
 * @param {string} noun
 */
function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * The texts of an item's details that have this heading.
 * @param {Item | undefined} item
 * @param {string} heading
 */
function detail(item, heading) {
  const row = item?.row.slice(DETAILS) ?? [];
  const texts = row.filter((_, at) => at % 2 === 1 && run.texts[row[at - 1]] === heading);
  return texts.map((text) => run.texts[text]).join("\n");
}

/**
 * The plan that an item belongs to, with an action's own place in it marked.
 * @param {Item} item
 * @param {Item} plan
 */
function planList(item, plan) {
  const actions = detail(plan, "Plan").split("\n").filter(Boolean);
  const track = item.lane.tracks[1];
  const sincePlan = track.slice(firstIndex(track, (action) => action.index > plan.index));
  const isEarlier = (/** @type {Item} */ action) =>
    action.index < item.index && action.row[PLAN] === plan.index && action.ending === "done";
  const place = item.kind === "action" ? sincePlan.filter(isEarlier).length : -1;
  const isCurrent = (/** @type {number} */ index) => index === place && actions[index] === item.label;
  return element("ol", "", ...actions.map((text, index) => element("li", isCurrent(index) ? "current" : "", text)));
}

/** @param {Item} item */
function describe(item) {
  const lastTick = Math.max(item.start, item.end - 1);
  const when = lastTick > item.start ? `ticks ${item.start} to ${lastTick}` : `tick ${item.start}`;
  const isBar = item.kind === "goal" || item.kind === "action";
  const ending = isBar ? [" · ", element("span", `ending ${item.ending}`, item.ending || "still running")] : [];
  const kind = { note: "step", failure: "failed step" }[item.kind] ?? item.kind;
  const parts = [element("p", "where", `${item.lane.name} · ${kind} · ${when}`, ...ending), element("h2", "", item.label)];
  const add = (/** @type {string} */ heading, /** @type {HTMLElement[]} */ ...body) =>
    parts.push(element("h3", "", heading), ...body);

  const reason = detail(item, "Reason");
  if (reason) add("Reason", element("pre", "", reason));
  const goal = item.kind === "goal" ? item : items[item.row[GOAL]];
  if (goal) {
    const name = goal === item ? [] : [linkTo(goal, "link", goal.label), ": "];
    add("Why", element("p", "prose", ...name, detail(goal, "Why")));
  }
  const step = item.kind === "goal" ? "" : detail(item, "Step");
  if (step) add("Step", element("pre", "", step));
  const plan = item.kind === "plan" ? item : items[item.row[PLAN]];
  if (plan) add(`Plan of tick ${plan.start}, cost ${detail(plan, "Cost")}`, planList(item, plan));

  const isPart = (/** @type {Item} */ other) => other === item || other.row[GOAL] === item.index;
  const facts = (item.kind === "goal" ? item.lane.tracks.flat().filter(isPart) : [item])
    .sort((one, other) => one.index - other.index)
    .flatMap((part) => detail(part, "Facts changed").split("\n").filter(Boolean));
  const changes = facts.slice(0, ROWS).map((text) => element("li", text[0] === "+" ? "added" : "removed", text));
  if (facts.length > ROWS) changes.push(element("li", "", `and ${count(facts.length - ROWS, "more change")}`));
  if (facts.length > 0) add("Facts changed", element("ul", "", ...changes));
  const said = run.story.filter(([index]) => index === item.index).map(([, text]) => run.texts[text]);
  if (said.length > 0) add("Output", element("p", "prose", said.join("\n")));
  return parts;
}

function overview() {
  const hint = element("p", "hint", "Click a goal, an action or a mark for its reason, its plan and the facts that it changed.");
  if (problems.length === 0) return [hint];
  const rows = problems.slice(0, ROWS).map((item) => listRow(item, item.start, `${item.lane.name}: ${item.label}`));
  const heading = problems.length > ROWS ? `The first ${ROWS} problems` : "Problems";
  return [hint, element("h3", "", heading), element("ul", "", ...rows)];
}

/**
 * Shows the part of the story round an item.
 * @param {Item | null} item
 */
function showStory(item) {
  const tickOf = (/** @type {number[]} */ [index]) => items[index].end - 1;
  const own = run.story.findIndex(([index]) => index === item?.index);
  const middle = own >= 0 ? own : firstIndex(run.story, (line) => tickOf(line) >= (item?.start ?? 0));
  const start = Math.max(0, middle - ROWS / 2);
  const rows = run.story.slice(start, start + ROWS).map((line) => {
    const row = listRow(items[line[0]], tickOf(line), run.texts[line[1]]);
    row.classList.toggle("current", line[0] === item?.index);
    return row;
  });
  byId("lines").replaceChildren(...rows);
  byId("lines").scrollTop = (rows[middle - start - 2] ?? rows[0])?.offsetTop ?? 0;
}

/**
 * @param {Item | null} item
 * @param {boolean} [scroll]
 */
function select(item, scroll = true) {
  chart.selected = item;
  if (item && !chart.lanes.includes(item.lane)) filterLanes((inputById("npc-filter").value = ""));
  if (item && scroll) chart.reveal(item);
  chart.refresh();
  byId("details").replaceChildren(...(item ? describe(item) : overview()));
  byId("details").scrollTop = 0;
  showStory(item);
  // A link to the page can then name the item.
  history.replaceState(null, "", item ? `#${item.index}` : "#");
}

/**
 * Selects the first of a list after the present selection, going round at the end.
 * @param {Item[]} list
 */
function selectNext(list) {
  const shown = new Set(chart.lanes);
  const choices = list.filter((item) => shown.has(item.lane));
  const next = choices.find((item) => item.index > (chart.selected?.index ?? -1)) ?? choices[0];
  if (next) select(next);
}

/** @param {string} text */
function filterLanes(text) {
  chart.lanes = lanes.filter((lane) => lane.name.toLowerCase().includes(text.trim().toLowerCase()));
  byId("empty").hidden = chart.lanes.length > 0;
  byId("empty").textContent = lanes.length > 0 ? "No NPC has that name." : "This run had no NPCs.";
  chart.zoom(chart.scale);
}

/** @param {string} text */
function search(text) {
  const squeeze = (/** @type {string} */ words) => words.toLowerCase().replaceAll(" ", "");
  const wanted = squeeze(text);
  const labels = new Set(wanted ? run.texts.filter((label) => squeeze(label).includes(wanted)) : []);
  chart.isFound = wanted ? (item) => labels.has(item.label) : null;
  found = items.filter((item) => labels.has(item.label));
  byId("matches").textContent = wanted ? `${found.length.toLocaleString("en")} found` : "";
  chart.refresh();
}

/**
 * The item that an arrow key leads to: along its track, or the nearest in time on another.
 * @param {Item} item
 * @param {number} along
 * @param {number} down
 */
function neighbour(item, along, down) {
  const tracks = chart.lanes.flatMap((lane) => lane.tracks).filter((track) => track.length > 0);
  const own = item.lane.tracks.find((track) => track.includes(item)) ?? [];
  if (along) return own[own.indexOf(item) + along];
  const track = tracks[tracks.indexOf(own) + down];
  return track?.[Math.min(track.length - 1, firstIndex(track, (other) => other.end > item.start))];
}

/** @param {MouseEvent} event */
function itemUnder(event) {
  const { left, top } = scroller.getBoundingClientRect();
  return chart.itemAt(event.clientX - left, event.clientY - top);
}

/** @param {number} factor */
function zoomBy(factor) {
  const x = chart.selected ? chart.xOf(chart.selected.start) : 0;
  const isInView = x > chart.margin && x < scroller.clientWidth;
  chart.zoom(chart.scale * factor, isInView ? x : chart.margin);
}

scroller.addEventListener("click", (event) => select(itemUnder(event), false));
scroller.addEventListener("mousemove", (event) => {
  const item = itemUnder(event);
  [scroller.title, scroller.style.cursor] = item ? [item.label, "pointer"] : ["", ""];
});
scroller.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  chart.zoom(chart.scale * 1.004 ** -event.deltaY, event.clientX - scroller.getBoundingClientRect().left);
}, { passive: false });
scroller.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (event.key === "Escape") select(null);
  if (!move || event.altKey) return;
  event.preventDefault();
  if (chart.selected) select(neighbour(chart.selected, move[0], move[1]) ?? chart.selected);
  else selectNext(items);
});
byId("zoom-in").addEventListener("click", () => zoomBy(1.6));
byId("zoom-out").addEventListener("click", () => zoomBy(1 / 1.6));
byId("zoom-fit").addEventListener("click", () => chart.zoom(0));
byId("next-problem").addEventListener("click", () => selectNext(problems));
byId("npc-filter").addEventListener("input", () => filterLanes(inputById("npc-filter").value));
byId("search").addEventListener("input", () => search(inputById("search").value));
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && selectNext(found));

document.title = `${run.title} · npc report`;
byId("title").textContent = run.title;
byId("summary").textContent = [
  count(lanes.filter((lane) => lane.name === lane.npc && lane.npc !== "(world)").length, "character"),
  `ticks ${run.first.toLocaleString("en")} to ${run.last.toLocaleString("en")}`,
  count(items.filter((item) => item.kind === "action").length, "action"),
  count(items.filter((item) => item.kind === "interruption").length, "interruption"),
  count(problems.length, "problem"),
].join(" · ");
byId("next-problem").toggleAttribute("disabled", problems.length === 0);
byId("story").hidden = run.story.length === 0;
// Wide enough to read the actions; Fit shows the whole run.
chart.zoom(72);
filterLanes("");
select(items[Number.parseInt(location.hash.slice(1), 10)] ?? null);
