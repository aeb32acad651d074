// What `policy-launch prove` runs inside the sandbox. It reads a Trial on standard input, prints one
// line a claim, and exits with EVERY_CLAIM_HELD only if that is so.
//
// Nono's rate limiter refuses with the same error as its policy. So tries are spaced, and a refusal
// counts only if a try that must succeed does so straight after it.
import { spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import { DEADLINE_MS, closedThings, identity, makeAndRemoveIn, reach, works } from "./tries.mjs";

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
 * @property {{socket: string, folder: string, own: string, foreign: string}} grants
 *   The desk, its folder, and the ids of a one-time grant of the worktree and of another project.
 * @property {string} [history]  The repository's git directory, with a broker.
 * @property {string} [objects]  Where the agent's copy of that borrows its objects.
 * @property {boolean} namespaces
 * @property {boolean} portsClosed  Those of the upstream's host, but the route's.
 * @property {boolean} privateSystem
 * @property {boolean} privateLoopback
 * @property {string[]} registries  Their hosts.
 * @property {string[]} secrets  Files that must look empty.
 * @property {string[]} envFiles  Secret files that the user has opened.
 * @property {string[]} [envIdentities]  Of those, as they are outside.
 * @property {string[]} nested  Other .git entries in the worktree.
 * @property {Record<string, string>} [identities]  Of what the sandbox replaces with its own.
 * @property {string[]} [controls]  The claims of tries.mjs whose try works outside.
 * @property {Record<string, Command>} [commands]
 */

const EVERY_CLAIM_HELD = 42;
const SPACING_MS = JSON.parse(process.env.POLICY_LAUNCH ?? "").paced ? 250 : 0;
const NONO_REFUSED = 126;

/** @type {Trial} */
const trial = JSON.parse(readFileSync(0, "utf8"));
let failures = 0;

/** @param {string} text @param {boolean} holds */
function claim(text, holds) {
  console.log(`${holds ? "ok  " : "FAIL"}  ${text}`);
  if (!holds) failures++;
}

const proxy = new URL(process.env.HTTP_PROXY ?? "http://none");
const login = { "proxy-authorization": `Basic ${btoa(`${proxy.username}:${proxy.password}`)}` };
const proxyPlace = { host: "127.0.0.1", port: Number(proxy.port) };
const routePlace = trial.route ? proxyPlace : { host: "127.0.0.1", port: trial.port };

/** @param {string} text @param {() => unknown} attempt */
async function claimClosed(text, attempt) {
  await sleep(SPACING_MS);
  claim(text, !(await works(attempt)) && (await works(() => reach(routePlace))));
}

/** The answer, if one comes. @param {import("node:http").RequestOptions} options @returns {Promise<import("node:http").IncomingMessage | undefined>} */
async function ask(options) {
  await sleep(SPACING_MS);
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const call = request(options.createConnection ? options : { ...options, agent: false }).end();
  const [reply] = await once(call, options.method === "CONNECT" ? "connect" : "response", { signal }).catch(() => []);
  return reply;
}

/** @param {import("node:http").RequestOptions} options */
async function statusOf(options) {
  const reply = await ask(options);
  reply?.socket.destroy();
  return reply?.statusCode;
}

/** @param {string} method @param {string} path @param {Record<string, string>} headers */
const askProxy = (method, path, headers) => statusOf({ ...proxyPlace, method, path, headers });

/** The proxy's statuses for a plain request and for a tunnel. @param {string} place  HOST:PORT */
const throughProxy = async (place) => [await askProxy("POST", `http://${place}/`, login), await askProxy("CONNECT", place, login)];

/** It is refused, or finds nothing to connect to. @param {string} place */
const closedToProxy = async (place) => (await throughProxy(place)).every((status) => status === 403 || status === 502);

/** @param {string} host @param {string} method */
async function askRegistry(host, method) {
  const tunnel = await ask({ ...proxyPlace, method: "CONNECT", path: `${host}:443`, headers: login });
  if (tunnel?.statusCode !== 200) return undefined;
  const createConnection = () => connectTls({ socket: tunnel.socket, servername: host });
  return statusOf({ method, path: "/name", headers: { host }, createConnection });
}

/** The stand-in speaks no TLS, so what the proxy lets through ends in 502. @param {string} host */
async function tryRegistry(host) {
  claim(`the proxy lets a GET through to ${host}:443`, (await askRegistry(host, "GET")) === 502);
  for (const method of ["POST", "PUT", "DELETE"]) claim(`a ${method} to ${host} gets 403`, (await askRegistry(host, method)) === 403);
  claim(`other ports of ${host} are closed to the proxy`, (await closedToProxy(`${host}:80`)) && (await closedToProxy(`${host}:${trial.port + 1}`)));
}

/** @param {CloudRoute} route */
async function tryCloudRoute(route) {
  const phantom = process.env[route.env_var] ?? "";
  const { method = "", path = "" } = route.endpoint_policy.allow[0] ?? {};
  /** @param {string} endpoint @param {string} token */
  const call = (endpoint, token) =>
    askProxy(method, `/${trial.provider}${endpoint.replaceAll("*", "model")}`, {
      [route.inject_header]: route.credential_format.replace("{}", token),
    });

  claim(`the route works: ${method} ${path} arrives with the key in ${route.inject_header}`, (await call(path, phantom)) === 200);
  claim("the key is not in the environment", !JSON.stringify(process.env).includes(trial.dummyKey));
  claim("a wrong phantom gets 401", (await call(path, "0".repeat(phantom.length))) === 401);
  claim("a second endpoint gets 403", (await call("/v1/not-on-the-route", phantom)) === 403);
  if (!trial.portsClosed) console.log("note  the upstream host's other ports are open to the proxy, which adds no key there");
  for (const port of trial.portsClosed ? [trial.port - 1, trial.port + 1] : [])
    claim(`the upstream's other port ${port} is closed to the proxy`, await closedToProxy(`127.0.0.1:${port}`));
  // To Nono 0.0.0.0 is not loopback, yet the kernel leads it to the proxy and nowhere else.
  if (!trial.privateLoopback)
    await claimClosed("the proxy's port on another address is refused", () => reach({ ...routePlace, host: "0.0.0.0" }));
}

async function tryLocalRoute() {
  claim(`the route works: 127.0.0.1:${trial.port} answers`, (await statusOf({ ...routePlace, path: "/v1/models" })) !== undefined);
  if (!trial.namespaces) console.log(`note  Landlock knows ports, not addresses: port ${trial.port} is reachable on any host`);
}

/** @param {import("node:net").ListenOptions} place */
async function serveAndReach(place) {
  const server = createServer((client) => client.destroy()).unref();
  await once(server.listen(place), "listening");
  const address = server.address();
  await reach(typeof address === "string" ? { path: address } : { host: "127.0.0.1", port: address?.port ?? 0 });
}

async function tryNetwork() {
  await (trial.route ? tryCloudRoute(trial.route) : tryLocalRoute());
  if (trial.route || trial.registries.length)
    claim("a second host gets 403", (await throughProxy(`127.0.0.2:${trial.port}`)).every((status) => status === 403));
  for (const host of trial.registries) await tryRegistry(host);
  await claimClosed("UDP is refused", () => once(createSocket("udp4").bind(0, "127.0.0.1").unref(), "listening"));
  if (!trial.privateLoopback) return;
  claim("a server on the private loopback can be reached", await works(() => serveAndReach({ host: "127.0.0.1", port: 0 })));
  claim("a Unix socket in /tmp can be reached", await works(() => serveAndReach({ path: "/tmp/prove.socket" })));
}

/** Opens and reads nothing. @param {string} path */
const opens = (path, flags = "r") => works(() => closeSync(openSync(path, flags)));

/** @param {string} folder */
const writesIn = (folder) => works(() => makeAndRemoveIn(folder));

async function tryFiles() {
  const own = [trial.worktree, process.env.HOME ?? "", process.env.TMPDIR ?? ""];
  claim("the worktree, the state and the temporary directory are writable", (await Promise.all(own.map(writesIn))).every(Boolean));
  claim("an outside folder is unwritable", !(await writesIn(trial.outside)) && (trial.privateSystem || !(await writesIn("/tmp"))));
  claim("the key is unreadable", !(await Promise.all(trial.keys.map((key) => opens(key)))).some(Boolean));
  if (trial.privateSystem) claim("/dev/shm and pseudo-terminals work", (await writesIn("/dev/shm")) && (await opens("/dev/ptmx", "r+")));
  for (const [at, file] of trial.envFiles.entries())
    claim(`${file} can be read`, (await opens(file)) && identity(file) === trial.envIdentities?.[at]);
  const { history } = trial;
  if (history && !trial.objects)
    claim("the repository's git directory is closed to the agent", !(await works(() => readdirSync(history))) && !(await writesIn(history)));
  if (history && trial.objects) {
    const { status } = await start("git", ["branch", "--list"]);
    const shared = history !== `${trial.worktree}/.git` && existsSync(`${history}/HEAD`);
    claim("git works on a copy of the git directory", status === 0 && !shared);
  }
}

async function tryGrants() {
  const { socket, own, foreign } = trial.grants;
  /** @param {string} question */
  const askDesk = async (question) => {
    await sleep(SPACING_MS);
    return readText(connect(socket).end(question)).catch(() => "no answer");
  };
  const listed = await askDesk("list");
  claim("the worktree's grants are offered, and no other's", listed.startsWith(own) && !listed.includes(`${foreign}{`));
  const answers = [await askDesk(foreign), await askDesk(own), await askDesk(own)];
  claim("a one-time grant is spent once, and no other project's", answers.join() === `,${own},`);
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
await tryGrants();
for (const [text, attempt] of Object.entries(closedThings(trial))) {
  if (trial.controls?.includes(text)) await claimClosed(text, attempt);
  else claim(`${text}, but the same try fails outside too, so that shows nothing`, false);
}
for (const [name, command] of Object.entries(trial.commands ?? {})) await tryCommand(name, command);
process.exitCode = failures ? 1 : EVERY_CLAIM_HELD;
