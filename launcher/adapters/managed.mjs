// The one extension that policy-launch gives Pi. If anything here throws, Pi does not start.
//
// The launcher's profile sets POLICY_LAUNCH (the Settings below, as JSON), POLICY_LAUNCH_GUARD
// and POLICY_LAUNCH_STATE.
import { readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { guardPi } from "../pi.mjs";
import { registerRoute } from "./provider.mjs";

/**
 * @typedef {import("./provider.mjs").Route & {controlled: boolean, paced: boolean}} Settings
 * @typedef {import("./provider.mjs").Pi} Pi
 */

// Nono 0.74 refills its five checked calls, which are connections and controlled commands, at ten
// a second.
const ONE_CALL_MS = 120;
const FULL_BURST_MS = 600;

/** @param {string} name */
function variable(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; start Pi with policy-launch`);
  return value;
}

/**
 * Where the kernel would lead a path, whether or not it exists yet.
 * @param {string} path
 * @returns {string}
 */
function destination(path) {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ENOENT") throw error;
  }
  const folder = destination(dirname(path));
  let target;
  try {
    target = readlinkSync(path);
  } catch {
    return join(folder, basename(path));
  }
  return destination(target.startsWith("/") ? target : `${folder}/${target}`);
}

/** The path that Pi opens for a tool's argument. @param {string} written @param {string} cwd */
function openedPath(written, cwd) {
  const path = written.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, "");
  if (path === "~" || path.startsWith("~/")) return join(homedir(), path.slice(1));
  return resolve(cwd, path.startsWith("file://") ? fileURLToPath(path) : path);
}

/**
 * Whatever the policy says: Pi runs commands that it finds in its state, and /proc has the phantom.
 * @param {Pi} pi
 */
function protectOwnFiles(pi) {
  const closed = [variable("POLICY_LAUNCH_STATE"), "/proc"];
  pi.on("tool_call", ({ input }, { cwd }) => {
    if (typeof input.path !== "string") return undefined;
    const path = `${destination(openedPath(input.path, cwd))}/`;
    if (!closed.some((folder) => path.startsWith(`${folder}/`))) return undefined;
    return {
      block: true,
      reason: "Refused (launch.own-state): that is the agent's own state. Work in the project folder.",
    };
  });
}

/** `!cmd` in the UI and the RPC shell are no tool calls, so no guard sees them. @param {Pi} pi */
function closeUserShell(pi) {
  const output = "policy-launch: this sandbox has no interactive shell";
  pi.on("user_bash", () => ({ result: { output, exitCode: 126, cancelled: false, truncated: false } }));
}

/** With --mode json, Pi exits 0 after a model error. @param {Pi} pi */
function failOnModelError(pi) {
  let finished = false;
  let attended = false;
  pi.on("session_start", (_event, { hasUI }) => void (attended = hasUI));
  pi.on("message_end", ({ message }) => {
    if (message.role === "assistant") finished = message.stopReason === "stop";
  });
  process.on("exit", (code) => {
    if (code === 0 && !finished && !attended) process.exitCode = 1;
  });
}

/** Pi retries by an error's words, and its list lacks some statuses, such as 529. @param {Pi} pi */
function retryServerErrors(pi) {
  pi.on("message_end", ({ message }) => {
    if (/^(408|5\d\d)\b/.test(message.errorMessage ?? "")) message.errorMessage += " (service unavailable)";
  });
}

/**
 * Keeps requests and bash calls, which then run one at a time, under the rate limit. The guard
 * draws on it too, when it asks git or looks for a grant.
 * @param {Pi} pi
 * @param {boolean} controlled
 */
async function pace(pi, controlled) {
  pi.on("before_provider_request", () => sleep(ONE_CALL_MS));
  if (!controlled) return;
  pi.on("tool_call", ({ toolName }) => (toolName === "bash" ? sleep(FULL_BURST_MS) : undefined));
  const sdk = await import(pathToFileURL(join(dirname(process.argv[1] ?? ""), "index.js")).href);
  const bash = sdk.createBashToolDefinition(process.cwd());
  pi.registerTool({
    ...bash,
    executionMode: "sequential",
    /** @param {unknown[]} call */
    execute: (...call) => sleep(FULL_BURST_MS).then(() => bash.execute(...call)),
  });
}

/** @param {Pi} pi */
export default async function (pi) {
  /** @type {Settings} */
  const settings = JSON.parse(variable("POLICY_LAUNCH"));
  closeUserShell(pi);
  failOnModelError(pi);
  retryServerErrors(pi);
  // Keeping a provider's cache warm would send paid requests that nobody asked for.
  pi.on("cache_warming_decision", () => ({ action: "stop" }));
  if (settings.paced) await pace(pi, settings.controlled);
  await guardPi(pi, { guard: variable("POLICY_LAUNCH_GUARD"), worktree: process.cwd() });
  protectOwnFiles(pi);
  await registerRoute(pi, settings);
}
