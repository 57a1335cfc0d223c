// Builds the playground into target/playground/site, and with --serve serves it to this machine.

import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";
import { examples, tutorial } from "./scripts.js";

const TARGET = "wasm32-unknown-unknown";
const TUTORIAL_PAGES = ["docs/tutorial.md", "docs/tutorial-2.md"];
const root = fileURLToPath(new URL("../..", import.meta.url));
const site = join(root, "target/playground/site");

/** @returns {never} */
function fail(/** @type {string} */ message) {
  console.error(message);
  process.exit(1);
}

function readOptions() {
  try {
    const flag = /** @type {const} */ ({ type: "boolean", default: false });
    return parseArgs({ options: { debug: flag, serve: flag, port: { type: "string" } } }).values;
  } catch (error) {
    fail(`${error}\nThe options are --debug, --serve and --port N.`);
  }
}

/** Gives the path of the module. */
function compile(/** @type {boolean} */ isDebug) {
  const folder = join(root, "target/playground/cargo");
  const options = ["--locked", "--target", TARGET, "--target-dir", folder];
  const cargo = spawnSync("cargo", ["build", ...options, ...(isDebug ? [] : ["--release"])], {
    cwd: join(root, "playground/wasm"),
    stdio: "inherit",
  });
  if (cargo.status !== 0) {
    fail(`npc did not compile. It needs cargo, and its target: rustup target add ${TARGET}`);
  }
  return join(folder, TARGET, isDebug ? "debug" : "release", "npc_playground.wasm");
}

/** The notices of the npm packages that these files of the bundle come from. */
function licences(/** @type {string[]} */ files) {
  const names = files.flatMap((file) => /node_modules\/((@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []);
  const notice = (/** @type {string} */ name) =>
    `${name}\n\n${readFileSync(join(root, "playground/node_modules", name, "LICENSE"), "utf8")}`;
  return [...new Set(names)].sort().map(notice).join("\n");
}

const { debug, serve, port } = readOptions();
const module = compile(debug);
rmSync(site, { recursive: true, force: true });
const { metafile } = await esbuild.build({
  absWorkingDir: join(root, "playground/src"),
  entryPoints: ["index.html", "main.js", "worker.js", "style.css"],
  loader: { ".html": "copy" },
  define: {
    EXAMPLES: JSON.stringify(examples(join(root, "examples"))),
    TUTORIAL: JSON.stringify(TUTORIAL_PAGES.flatMap((page) => tutorial(join(root, page)))),
  },
  bundle: true,
  format: "esm",
  minify: !debug,
  outdir: site,
  metafile: true,
});
copyFileSync(module, join(site, "npc.wasm"));
writeFileSync(join(site, "licences.txt"), licences(Object.keys(metafile.inputs)));
console.log(`The playground is in ${site}`);

if (serve) {
  // With no port, esbuild takes the first free one from 8000.
  const options = { servedir: site, host: "127.0.0.1", ...(port && { port: Number(port) }) };
  const server = await (
    await esbuild.context({})
  )
    .serve(options)
    .catch((error) => fail(`It cannot be served: ${error.message}`));
  console.log(`Open http://${options.host}:${server.port}/ and press Ctrl-C here to end.`);
}
