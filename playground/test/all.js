// One process runs them all, so that they share one browser.

import "./editing.js";
import "./keeping.js";
import "./running.js";
import "./scripts.js";
