// What the browser's tests run, as a module of the page and as a worker.

import * as npc from "../node_modules/npc-lang/dist/index.js";
import { goDeep } from "./depth.js";
import { play } from "./story.js";

export const result = await play(npc, npc.fetchFrom("/"))
  .then(async (story) => [story, await goDeep(npc)])
  .catch(String);
if (!globalThis.document) postMessage(result);
