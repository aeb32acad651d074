// Puts policy-guard before and after each of Pi's tool calls.
import { connect, redact } from "./guard-client.mjs";

/**
 * @typedef {{toolName: string, toolCallId: string, input: Record<string, unknown>, content?: {text?: string}[]}} ToolCall
 * @typedef {{cwd: string, hasUI?: boolean, sessionManager?: {getSessionId(): string},
 *            ui?: {confirm(title: string, message: string): Promise<boolean>}}} Context
 * @typedef {{on(event: "session_start" | "tool_call" | "tool_result",
 *               handler: (call: ToolCall, context: Context) => unknown): void}} Pi
 */

/**
 * If a file to be read is missing, Pi tries the spellings that macOS gives screenshots.
 * @param {ToolCall} call
 */
function possibleInputs({ toolName, input }) {
  if (toolName !== "read" || typeof input.path !== "string") return [input];
  const decomposed = input.path.normalize("NFD");
  const paths = new Set([input.path, input.path.replace(/ ([AP]M\.)/gi, "\u202f$1"), decomposed]);
  for (const path of [input.path, decomposed]) paths.add(path.replaceAll("'", "\u2019"));
  return [...paths].map((path) => ({ ...input, path }));
}

/**
 * Rejects if the guard cannot be run, which stops Pi from starting.
 * @param {Pi} pi
 * @param {{guard: string, attended?: boolean, worktree?: string}} options
 *   `guard` is an absolute path. `worktree` is by default the folder where Pi's session began.
 */
export async function guardPi(pi, { guard, attended = false, worktree }) {
  const client = connect(guard, ["hook", "pi", "--lines", ...(attended ? ["--attended"] : [])]);
  const greeting = await client.ask({ type: "tool_call", toolName: "ls", input: {}, cwd: "/" });
  if (greeting.block) throw new Error(greeting.reason);

  /** @param {Context} context */
  const place = ({ cwd, sessionManager }) => ({ cwd, launched_in: worktree, session: sessionManager?.getSessionId() });

  pi.on("session_start", async (_, context) => {
    await client.ask({ type: "session_start", ...place(context) });
  });
  /** What was saved before each call that is running. @type {Map<string, string>} */
  const notes = new Map();
  pi.on("tool_result", async ({ toolCallId, toolName, input, content = [] }, context) => {
    const shown = await redact(client, { type: "tool_result", toolName, input, ...place(context) }, content);
    const text = notes.get(toolCallId);
    notes.delete(toolCallId);
    if (text) return { content: [...shown, { type: "text", text }] };
    return shown === content ? undefined : { content: shown };
  });
  pi.on("tool_call", async (call, context) => {
    const envelope = { type: "tool_call", toolName: call.toolName, ...place(context) };
    for (const input of possibleInputs(call)) {
      const { block, ask, reason = "", note } = await client.ask({ ...envelope, input });
      const approved = ask && context.hasUI && (await context.ui?.confirm("Allow this call?", reason));
      if (block && !approved) return { block: true, reason };
      if (note) notes.set(call.toolCallId, note);
    }
    return undefined;
  });
}
