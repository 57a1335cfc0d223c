// Fills dist/ with all that the package holds. `npm pack` runs this.

import { execSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";

const [target, output] = ["wasm32-unknown-unknown", "../../target/js"];
const built = resolve(output, target, "release");
const env = { ...process.env, CARGO_TARGET_DIR: output, NPC_WASM: `${built}/npc_wasm.wasm` };
const run = (command) => execSync(command, { stdio: "inherit", env });

rmSync("dist", { recursive: true, force: true });
run("tsc");
for (const crate of ["npc-wasm", "npc-packed"]) {
  run(
    `cargo build --locked --release --manifest-path wasm/Cargo.toml --target ${target} -p ${crate}`,
  );
}
copyFileSync(`${built}/npc_packed.wasm`, "dist/npc.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, licence);
