#!/usr/bin/env node
// Lets forge use the solc that npm installed, as if it were the native program.
const { text } = require("node:stream/consumers");

if (process.argv.includes("--version")) {
  // Forge asks several times, and loading the compiler takes a second.
  console.log(`Version: ${require("solc/package.json").version}`);
} else {
  text(process.stdin).then((input) => process.stdout.write(require("solc").compile(input)));
}
