// Runs the forge that npm installed. Its own launcher loses the exit status.
const { spawnSync } = require("node:child_process");

const processor = process.arch === "x64" ? "amd64" : process.arch;
const program = process.platform === "win32" ? "forge.exe" : "forge";
const forge = require.resolve(`@foundry-rs/forge-${process.platform}-${processor}/bin/${program}`);
process.exitCode = spawnSync(forge, process.argv.slice(2), { stdio: "inherit" }).status ?? 1;
