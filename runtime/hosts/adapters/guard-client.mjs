// Asks one long-lived policy-guard about calls, a JSON line each way. Starting a process from a
// large Node program costs milliseconds; a line through a pipe does not.
//
// It fails closed: a guard that is missing, dies, stalls or babbles yields a refusal, and the next
// call starts a new one. It never keeps the host's process alive.
import { spawn } from "node:child_process";

const DEADLINE_MS = 10_000;

/** @typedef {{block?: true, ask?: true, reason?: string, note?: string, output?: string[]}} Reply */

/** @param {string} cause @returns {Reply} */
function failure(cause) {
  return {
    block: true,
    reason: `policy-guard could not judge this call, so it is refused: ${cause}. Tell the user to run "policyc doctor".`,
  };
}

/** Only the exact replies for no objection let a call through. @param {string} line @returns {Reply} */
function parseReply(line) {
  if (line === "{}") return {};
  try {
    const reply = JSON.parse(line);
    if (reply.block === true && typeof reply.reason === "string") return reply;
    if (typeof reply.note === "string" && Object.keys(reply).length === 1) return reply;
    if (Array.isArray(reply.output) && Object.keys(reply).length === 1) return reply;
  } catch {
    // Refused below.
  }
  return failure("its reply is not understood");
}

/**
 * @param {string} guard
 * @param {string[]} args
 */
function start(guard, args) {
  const child = spawn(guard, args, { stdio: ["pipe", "pipe", "pipe"] });
  /** @type {((reply: Reply) => void)[]} */
  const waiting = [];
  let output = "";
  let errors = "";

  const link = {
    alive: true,
    /** @param {string} line @returns {Promise<Reply>} */
    send: (line) =>
      new Promise((resolve) => {
        const timer = setTimeout(() => stop("it did not answer in time"), DEADLINE_MS);
        waiting.push((reply) => {
          clearTimeout(timer);
          resolve(reply);
        });
        child.stdin.write(line);
      }),
  };

  /** @param {string} cause */
  function stop(cause) {
    link.alive = false;
    child.kill("SIGKILL");
    for (const answer of waiting.splice(0)) answer(failure(cause));
  }

  child.on("error", (error) => stop(error.message));
  child.on("close", (code, signal) => stop(errors.trim() || `it ended with ${signal ?? code}`));
  child.stdin.on("error", () => {}); // "error" or "close" above says why.
  child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const lines = (output + text).split("\n");
    output = lines.pop() ?? "";
    for (const line of lines) {
      const answer = waiting.shift();
      if (answer) answer(parseReply(line));
      else stop("it answered out of turn");
    }
  });
  for (const handle of [child, ...child.stdio]) /** @type {{unref?(): void}} */ (handle).unref?.();
  return link;
}

/**
 * @param {string} guard  Its absolute path.
 * @param {string[]} args  As ["hook", "pi", "--lines"].
 * @returns {{ask(payload: object): Promise<Reply>}}  `ask` never rejects.
 */
export function connect(guard, args) {
  /** @type {ReturnType<typeof start> | undefined} */
  let link;
  return {
    async ask(payload) {
      try {
        const line = `${JSON.stringify(payload)}\n`;
        if (!link?.alive) link = start(guard, args);
        return await link.send(line);
      } catch (error) {
        return failure(String(error));
      }
    },
  };
}

/**
 * Has the guard redact what a tool returned. If it cannot, each text becomes the reason.
 * @param {ReturnType<typeof connect>} client
 * @param {object} envelope
 * @param {{type?: string, text?: string}[]} parts  Those without a text, such as images, pass.
 * @returns {Promise<{type?: string, text?: string}[]>}  `parts` itself if nothing changes.
 */
export async function redact(client, envelope, parts) {
  const output = parts.map(({ text }) => text ?? "");
  const reply = await client.ask({ ...envelope, output });
  if (!reply.block && !reply.output) return parts;
  const withheld = `The call ran, but its output is withheld. ${reply.reason}`;
  return parts.map((part, i) => (part.text ? { ...part, text: reply.output?.[i] ?? withheld } : part));
}
