// Keeps the selection in the fragment of the page's address, and follows a change to that.

/** @import { View } from "./view.js" */

/** Browsers limit how often a page may change its address, which a drag of the scrubber would pass. */
const ADDRESS_DELAY = 150;

/** @param {View} view */
export function useAddress(view) {
  let timer = 0;
  const write = () => {
    const fields = {
      tick: view.pinned,
      item: view.item?.index,
      npc: view.chosenNpc,
      tab: view.tab,
      facts: view.pattern,
    };
    const pairs = Object.entries(fields).flatMap(([name, value]) => ((value ?? "") === "" ? [] : [[name, `${value}`]]));
    history.replaceState(null, "", `#${new URLSearchParams(pairs)}`);
  };
  const read = (/** @type {string} */ address) => {
    const fields = new URLSearchParams(new URL(address).hash.slice(1));
    const [tick, index] = ["tick", "item"].map((name) => Number.parseInt(fields.get(name) ?? "", 10));
    const item = view.recording.items[index] ?? null;
    view.change({
      item,
      pinned: Number.isNaN(tick) ? (item?.start ?? (view.world ? null : view.recording.first)) : tick,
      chosenNpc: fields.get("npc") ?? item?.lane.npc ?? null,
      tab: fields.get("tab") ?? (item ? "Details" : "Character"),
      pattern: fields.get("facts") ?? "",
    });
  };
  if (location.hash) read(location.href);
  addEventListener("hashchange", (event) => read(event.newURL));
  view.listeners.push(() => {
    clearTimeout(timer);
    timer = window.setTimeout(write, ADDRESS_DELAY);
  });
}
