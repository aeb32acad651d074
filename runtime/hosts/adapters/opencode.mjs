// Puts policy-guard in front of each of OpenCode's tool calls.
//
// OpenCode silently drops a plugin that fails to start, and then runs every tool. So nothing here
// can fail before the first call, and from then on a failure refuses that call.
import { connect } from "./guard-client.mjs";

/** @typedef {{tool: string, sessionID: string, callID: string}} Call */

/**
 * @param {{directory: string}} project  As OpenCode passes it to a plugin.
 * @param {{guard: string}} options  `guard` is an absolute path.
 * @returns {((call: Call, output: {args: unknown}) => Promise<void>) &
 *           {after(call: Call, result?: {output?: unknown}): Promise<void>}}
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

  /** @param {Call} call @param {{output?: unknown}} [result] */
  async function after({ callID }, result) {
    const note = notes.get(callID);
    notes.delete(callID);
    if (note && typeof result?.output === "string") result.output += `\n\n${note}`;
  }
  return Object.assign(before, { after });
}
