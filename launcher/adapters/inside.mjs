// Starts a program on the sandbox's private loopback. Its arguments are the program's command line.
//
// It does what only a process in there can: it listens where the agent expects a local provider,
// and fills in $NAME_BASE_URL with a way to the route, whose port Nono chooses.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer as createHttpServer, request } from "node:http";
import { connect, createServer } from "node:net";
import { constants } from "node:os";
import { pipeline } from "node:stream";

/** @type {{port?: number, socket?: string}} */
const { port, socket = "" } = JSON.parse(process.env.POLICY_LAUNCH ?? "");
const [program = "", ...words] = process.argv.slice(2);

// An agent that clears up with `pkill node` must not end its own run.
process.title = "policy-launch";

if (port) {
  const relay = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const model = connect({ path: socket, allowHalfOpen: true });
    client.on("error", () => model.destroy()).pipe(model);
    model.on("error", () => client.destroy()).pipe(client);
  });
  await once(relay.listen(port, "127.0.0.1"), "listening");
}

/** Codex gives up after 100 tries, so the last 30 are far apart. @param {number} failures */
const secondsToWait = (failures) => (failures <= 70 ? Math.min(2 ** (failures - 1), 60) : 900);

/**
 * A way to the route on which each passing failure says when to try again. Without that, Codex ends
 * at the first 429, and doubles its wait after other errors without limit.
 * @param {URL} route
 */
async function patientUrl(route) {
  let failures = 0;
  const front = createHttpServer((asked, answer) => {
    const options = { method: asked.method, path: asked.url, headers: asked.headers, agent: false };
    const onward = request(route, options, (reply) => {
      const { statusCode = 502, headers } = reply;
      failures = statusCode === 429 || statusCode >= 500 ? failures + 1 : 0;
      if (failures) headers["retry-after"] = `${Math.max(Number(headers["retry-after"]) || 0, secondsToWait(failures))}`;
      pipeline(reply, answer.writeHead(statusCode, headers), () => {});
    });
    asked.pipe(onward).on("error", () => answer.destroy());
    answer.on("close", () => onward.destroy());
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  const { port: own } = /** @type {import("node:net").AddressInfo} */ (front.address());
  return `http://127.0.0.1:${own}${route.pathname}`;
}

for (const [at, word] of words.entries()) {
  const [placeholder = "", name = ""] = /\$([A-Z0-9_]+_BASE_URL)/.exec(word) ?? [];
  const route = process.env[name];
  if (route) words[at] = word.replace(placeholder, await patientUrl(new URL(route)));
}

// For an upstream on loopback Nono empties these, and a test's own server would be asked by proxy.
const direct = "localhost,127.0.0.1,::1,0.0.0.0";
const preload = JSON.stringify(`${import.meta.dirname}/preload.cjs`);
const env = { ...process.env, NO_PROXY: direct, no_proxy: direct, NODE_OPTIONS: `--require ${preload}` };
const child = spawn(program, words, { stdio: "inherit", env });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]))
  process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
