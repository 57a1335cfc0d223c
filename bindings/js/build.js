// Fills dist/ with all that the package holds. `npm pack` runs this.

import { execSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

const [target, output] = ["wasm32-unknown-unknown", "../../target/js"];
const run = (command) => execSync(command, { stdio: "inherit" });

rmSync("dist", { recursive: true, force: true });
run("tsc");
run(
  `cargo build --locked --release --manifest-path wasm/Cargo.toml --target ${target} --target-dir ${output}`,
);
copyFileSync(`${output}/${target}/release/npc_wasm.wasm`, "dist/npc.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, licence);
