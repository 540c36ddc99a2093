#!/usr/bin/env node
// @ts-check
// Starts the native binary from this platform's package. `curfew setup` points
// the hook at that binary, so Node starts only for the commands that people type.
"use strict";

const { spawn } = require("node:child_process");

/** A hook that exits with this code blocks the call, rather than let it through unchecked. */
const BLOCK = 2;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`curfew: ${message}`);
  process.exit(BLOCK);
}

/** @returns {string} the path of the native binary */
function findBinary() {
  const name = `@curfew/${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/bin/curfew${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`the package ${name}, which holds the binary, is missing. Install it beside curfew.`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
/** @type {NodeJS.Signals[]} */
const forwarded = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of forwarded) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (code) => process.exit(code ?? BLOCK));
