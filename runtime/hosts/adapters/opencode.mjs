// Puts policy-guard before and after each of OpenCode's tool calls.
//
// OpenCode silently drops a plugin that fails to start, and then runs every tool. So nothing here
// can fail before the first call, and from then on a failure refuses that call.
import { connect, redact } from "./guard-client.mjs";

/** @typedef {{tool: string, sessionID: string, callID: string}} Call */
/** An MCP tool's has `content`. @typedef {{output?: unknown, content?: {text?: string}[]}} Result */

/**
 * @param {{directory: string}} project  As OpenCode passes it to a plugin.
 * @param {{guard: string}} options  `guard` is an absolute path.
 * @returns {((call: Call, output: {args: unknown}) => Promise<void>) &
 *           {after(call: Call, result?: Result): Promise<void>}}
 *   The handler for "tool.execute.before", and that for "tool.execute.after".
 */
export function guardOpenCode({ directory }, { guard }) {
  const client = connect(guard, ["hook", "opencode", "--lines"]);
  void client.ask({ type: "start", cwd: directory });
  /** What was saved before each call that is running. @type {Map<string, string>} */
  const notes = new Map();

  /** @param {Call} call @param {{args: unknown}} output */
  async function before({ tool, sessionID, callID }, { args }) {
    const reply = await client.ask({ type: "tool.execute.before", tool, sessionID, args, cwd: directory });
    if (reply.block) throw new Error(reply.reason);
    if (reply.note) notes.set(callID, reply.note);
  }

  /** @param {Call} call @param {Result} [result] */
  async function after({ tool, sessionID, callID }, result) {
    const envelope = { type: "tool.execute.after", tool, sessionID, cwd: directory };
    if (Array.isArray(result?.content)) result.content = await redact(client, envelope, result.content);
    if (typeof result?.output === "string") {
      result.output = (await redact(client, envelope, [{ text: result.output }]))[0].text;
    }
    const note = notes.get(callID);
    notes.delete(callID);
    if (note && typeof result?.output === "string") result.output += `\n\n${note}`;
  }
  return Object.assign(before, { after });
}
