// Puts policy-guard in front of each of OpenCode's tool calls.
//
// OpenCode silently drops a plugin that fails to start, and then runs every tool. So nothing here
// can fail before the first call, and from then on a failure refuses that call.
import { connect } from "./guard-client.mjs";

/**
 * @param {{directory: string}} project  As OpenCode passes it to a plugin.
 * @param {{guard: string}} options  `guard` is an absolute path.
 * @returns {(call: {tool: string, sessionID: string}, output: {args: unknown}) => Promise<void>}
 *   The handler for "tool.execute.before".
 */
export function guardOpenCode({ directory }, { guard }) {
  const client = connect(guard, ["hook", "opencode", "--lines"]);
  void client.ask({ type: "start", cwd: directory });
  return async ({ tool, sessionID }, { args }) => {
    const reply = await client.ask({ type: "tool.execute.before", tool, sessionID, args, cwd: directory });
    if (reply.block) throw new Error(reply.reason);
  };
}
