// The entry point in Node.

import { readFile } from "node:fs/promises";
import { readModuleWith } from "./module.js";

readModuleWith(readFile);

export * from "./index.js";
