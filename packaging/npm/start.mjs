#!/usr/bin/env node
// Starts the native program that this file is named after. Hooks never come through here: `policyc
// install` registers a native guard by its own path.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

// The one status that every host takes as a refusal, should someone register this file by hand.
const FAILED = 2;

const name = basename(fileURLToPath(import.meta.url), ".mjs");
const programs = `policy-guard-${process.platform}-${process.arch}`;

/** @returns {string} */
function nativeProgram() {
  try {
    return createRequire(import.meta.url).resolve(`${programs}/bin/${name}`);
  } catch {
    console.error(`${name}: the package ${programs}, which holds the program, is not installed`);
    process.exit(FAILED);
  }
}

// Whoever stops this process means the program, which may have an agent to end first.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]))
  process.on(signal, () => program.kill(signal));

const program = spawn(nativeProgram(), process.argv.slice(2), { stdio: "inherit" });
program.on("error", (error) => {
  console.error(`${name}: ${error.message}`);
  process.exit(FAILED);
});
program.on("exit", (status, signal) => {
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(status ?? FAILED);
});
