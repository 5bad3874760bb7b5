#!/usr/bin/env node
// Starts the binary from the optional dependency that npm installed for this platform.

const { spawnSync } = require("node:child_process");

const COULD_NOT_RUN = 2;

/** @returns {number} The exit status. */
function main() {
  const name = `loadlint-${process.platform}-${process.arch}`;
  let binary;
  try {
    binary = require.resolve(`${name}/loadlint`);
  } catch {
    console.error(`error: ${name} is not installed. loadlint needs macOS or Linux, and its optional dependencies.`);
    return COULD_NOT_RUN;
  }
  const { status, error } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
  if (error) {
    console.error(`error: ${error.message}`);
  }
  return status ?? COULD_NOT_RUN;
}

process.exitCode = main();
