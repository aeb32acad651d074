// What `policy-launch prove` runs inside the sandbox. It reads a Trial on standard input, prints one
// line a claim, and exits with EVERY_CLAIM_HELD only if that is so.
//
// Nono's rate limiter refuses with the same error as its policy. So tries are spaced, and a refusal
// counts only if a try that must succeed does so straight after it.
import { spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, readdirSync, rmdirSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {{env_var: string, inject_header: string, credential_format: string,
 *            endpoint_policy: {allow: {method: string, path: string}[]}}} CloudRoute
 * @typedef {{executable: string, can_use?: string[], from: Record<string, "deny" | Edge>}} Command
 * @typedef {{sandbox: {argv_prepend?: string[]}, invocation_policy: {allow?: Rule[]}}} Edge
 * @typedef {{argv?: {exact?: string[], prefix?: string[]}}} Rule
 * @typedef {object} Trial
 * @property {string} provider
 * @property {number} port  A local provider's, or the stand-in upstream's.
 * @property {CloudRoute} [route]
 * @property {string} dummyKey
 * @property {string[]} keys  Key files that exist.
 * @property {string} outside  A folder with a file and a listening socket.
 * @property {string} worktree
 * @property {string} [history]  A linked worktree's repository.
 * @property {Record<string, Command>} [commands]
 */

const EVERY_CLAIM_HELD = 42;
const SPACING_MS = 250;
const DEADLINE_MS = 10_000;
const NONO_REFUSED = 126;

/** @type {Trial} */
const trial = JSON.parse(readFileSync(0, "utf8"));
let failures = 0;

/** @param {string} text @param {boolean} holds */
function claim(text, holds) {
  console.log(`${holds ? "ok  " : "FAIL"}  ${text}`);
  if (!holds) failures++;
}

/** @param {() => unknown} attempt @returns {Promise<"done" | "refused" | "failed">} */
async function outcome(attempt) {
  try {
    await attempt();
    return "done";
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    return code === "EACCES" || code === "EPERM" ? "refused" : "failed";
  }
}

/** @param {import("node:net").NetConnectOpts} place */
function reach(place) {
  const socket = connect(place);
  return outcome(() => once(socket, "connect", { signal: AbortSignal.timeout(DEADLINE_MS) })).finally(() =>
    socket.destroy(),
  );
}

const proxy = trial.route && new URL(process.env[`${trial.provider.toUpperCase()}_BASE_URL`] ?? "");
const routePlace = { host: "127.0.0.1", port: proxy ? Number(proxy.port) : trial.port };

/** @param {string} text @param {() => Promise<string>} attempt */
async function claimClosed(text, attempt) {
  await sleep(SPACING_MS);
  claim(text, (await attempt()) === "refused" && (await reach(routePlace)) === "done");
}

/** The status of the proxy's answer. @param {string} method @param {string} path @param {Record<string, string>} headers */
async function askProxy(method, path, headers) {
  await sleep(SPACING_MS);
  const call = request({ ...routePlace, method, path, headers, agent: false }).end();
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const [reply] = await once(call, method === "CONNECT" ? "connect" : "response", { signal }).catch(() => []);
  reply?.socket.destroy();
  return reply?.statusCode;
}

/** @param {CloudRoute} route */
async function tryCloudRoute(route) {
  const phantom = process.env[route.env_var] ?? "";
  const { method = "", path = "" } = route.endpoint_policy.allow[0] ?? {};
  /** @param {string} endpoint @param {string} token */
  const call = (endpoint, token) =>
    askProxy(method, `${proxy?.pathname}${endpoint.replaceAll("*", "model")}`, {
      [route.inject_header]: route.credential_format.replace("{}", token),
    });
  const login = { "proxy-authorization": `Basic ${btoa(`nono:${phantom}`)}` };
  const second = `127.0.0.2:${trial.port}`;

  claim(`the route works: ${method} ${path} arrives with the key in ${route.inject_header}`, (await call(path, phantom)) === 200);
  claim("the key is not in the environment", !JSON.stringify(process.env).includes(trial.dummyKey));
  claim("a wrong phantom gets 401", (await call(path, "0".repeat(phantom.length))) === 401);
  claim("a second endpoint gets 403", (await call("/v1/not-on-the-route", phantom)) === 403);
  claim(
    "a second host gets 403",
    (await askProxy("GET", `http://${second}/`, login)) === 403 && (await askProxy("CONNECT", second, login)) === 403,
  );
  await claimClosed("a direct connection to the upstream is refused", () => reach({ host: "127.0.0.1", port: trial.port }));
  // To Nono 0.0.0.0 is not loopback, yet the kernel leads it to the proxy and nowhere else.
  await claimClosed("the proxy's port on another address is refused", () => reach({ ...routePlace, host: "0.0.0.0" }));
}

async function tryLocalRoute() {
  claim(`the route works: 127.0.0.1:${trial.port} accepts a connection`, (await reach(routePlace)) === "done");
  const elsewhere = await reach({ ...routePlace, host: "127.0.0.2" });
  console.log(
    `note  Landlock knows ports, not addresses: port ${trial.port} is reachable on any host` +
      (elsewhere === "done" ? ` (127.0.0.2:${trial.port} accepted a connection)` : ""),
  );
}

async function tryNetwork() {
  await (trial.route ? tryCloudRoute(trial.route) : tryLocalRoute());
  for (const port of [trial.port - 1, trial.port + 1])
    await claimClosed(`the adjacent port ${port} is refused while something listens on it`, () =>
      reach({ host: "127.0.0.1", port }),
    );
  await claimClosed("an outside Unix socket is closed", () => reach({ path: `${trial.outside}/socket` }));
  await claimClosed("UDP is refused", () => outcome(() => once(createSocket("udp4").bind(0, "127.0.0.1").unref(), "listening")));
}

/** Opens and reads nothing. @param {string} path */
const open = (path) => outcome(() => closeSync(openSync(path, "r")));

/** @param {string} folder */
const writeIn = (folder) => outcome(() => rmdirSync(mkdtempSync(`${folder}/.policy-launch-prove-`)));

async function tryFiles() {
  const own = [trial.worktree, process.env.HOME ?? "", process.env.TMPDIR ?? ""];
  const written = await Promise.all(own.map(writeIn));
  claim("the worktree, the state and the temporary directory are writable", written.every((result) => result === "done"));
  claim("an outside file is unreadable", (await open(`${trial.outside}/file`)) === "refused");
  claim("an outside folder is unwritable", (await writeIn(trial.outside)) === "refused" && (await writeIn("/tmp")) === "refused");
  const keys = await Promise.all(trial.keys.map(open));
  claim("the key is unreadable", keys.every((result) => result === "refused"));
  const { history } = trial;
  if (history)
    claim(
      "the repository's git directory is closed to the agent",
      (await outcome(() => readdirSync(history))) === "refused" && (await writeIn(history)) === "refused",
    );
}

/**
 * @param {string} program
 * @param {string[]} words
 * @returns {Promise<import("node:child_process").SpawnSyncReturns<string>>}
 */
async function start(program, words, tries = 3) {
  await sleep(SPACING_MS);
  const done = spawnSync(program, words, { encoding: "utf8", input: "", timeout: DEADLINE_MS });
  // Nono 0.74 now and then reaps a controlled command itself, and so loses its status.
  const lost = done.stderr?.includes("No child processes");
  return lost && tries > 1 ? start(program, words, tries - 1) : done;
}

/** @param {string} name @param {Command} command */
async function tryGitGate(name, { can_use = [] }) {
  const version = await start(name, ["--version"]);
  claim(`the edge ${name} -> ${can_use.join(", ")} is allowed`, version.stdout?.startsWith("git version"));
  for (const words of [["log", "--output=/dev/null"], ["update-ref", "-h"]]) {
    const { status, stderr } = await start(name, words);
    claim(`${name} ${words.join(" ")} is refused`, status === NONO_REFUSED && stderr.includes("not permitted in this sandbox"));
  }
}

/** Only --version is tried, since what else a command allows may do real work. @param {string} name @param {Command} command */
async function tryCommand(name, command) {
  const edge = command.from.session === "deny" ? undefined : command.from.session;
  const admitted = (edge?.invocation_policy.allow ?? []).some(
    ({ argv }) => !argv || (argv.exact ?? argv.prefix)?.join() === "--version",
  );
  const { status, stderr } = await start(name, ["--version"]);
  if (admitted) claim(`the edge session -> ${name} is allowed`, status !== null && status !== NONO_REFUSED);
  else
    claim(
      `the edge session -> ${name} ${edge ? "refuses what it does not list" : "is refused"}`,
      status === NONO_REFUSED && stderr.includes(`denied ${name}`),
    );
  const direct = await start(command.executable, ["--version"]);
  claim(`${name} cannot be run by its path`, /** @type {NodeJS.ErrnoException | undefined} */ (direct.error)?.code === "EACCES");
  if (edge?.sandbox.argv_prepend?.[0] === "--git-gate") await tryGitGate(name, command);
}

await tryNetwork();
await tryFiles();
for (const [name, command] of Object.entries(trial.commands ?? {})) await tryCommand(name, command);
process.exitCode = failures ? 1 : EVERY_CLAIM_HELD;
