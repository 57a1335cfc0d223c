// Fills dist/ with all that the package holds. `npm pack` runs this.

import { execSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";

const [target, output] = ["wasm32-unknown-unknown", "../../target/js"];
const built = resolve(output, target, "release");
const env = { ...process.env, CARGO_TARGET_DIR: output, NPC_WASM: `${built}/npc_wasm.wasm` };
const run = (command) => execSync(command, { stdio: "inherit", env });

rmSync("dist", { recursive: true, force: true });
// Editors read the comments from the declarations, so the code needs no second copy of them.
run("tsc --emitDeclarationOnly");
run("tsc --removeComments --declaration false");
for (const crate of ["npc-wasm", "npc-packed"]) {
  run(
    `cargo build --locked --release --manifest-path wasm/Cargo.toml --target ${target} -p ${crate}`,
  );
}
copyFileSync(`${built}/npc_packed.wasm`, "dist/npc.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, licence);
