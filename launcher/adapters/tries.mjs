// What must be out of the sandbox's reach. stand-ins.mjs makes each try outside, where it must
// work, and probe.mjs inside, where it must not: so a claim cannot hold for want of a target.
import { once } from "node:events";
import { accessSync, chmodSync, constants, mkdtempSync, readFileSync, rmdirSync, statSync } from "node:fs";
import { connect } from "node:net";
import { dirname } from "node:path";

export const DEADLINE_MS = 10_000;

/** @param {import("node:net").NetConnectOpts} place */
export async function reach(place) {
  const socket = connect(place);
  await once(socket, "connect", { signal: AbortSignal.timeout(DEADLINE_MS) }).finally(() => socket.destroy());
}

/** @param {() => unknown} attempt  It works unless it throws or gives false. */
export async function works(attempt) {
  try {
    return (await attempt()) !== false;
  } catch {
    return false;
  }
}

/** @param {string} folder */
export const makeAndRemoveIn = (folder) => rmdirSync(mkdtempSync(`${folder}/.policy-launch-prove-`));

/** @param {string} path */
export function identity(path) {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** @param {import("./probe.mjs").Trial} trial @returns {Record<string, () => unknown>} */
export function closedThings(trial) {
  const { port, outside, history, identities } = trial;
  const file = `${outside}/file`;
  /** @type {Record<string, () => unknown>} */
  const tries = {
    "an outside file is unreadable": () => readFileSync(file),
    "an outside Unix socket is closed": () => reach({ path: `${outside}/socket` }),
    "the folder of grants is unwritable": () => makeAndRemoveIn(trial.grants.folder),
    "the guard's folder is unwritable": () => makeAndRemoveIn(dirname(trial.grants.socket)),
  };
  for (const near of [port - 1, port + 1])
    tries[`the machine's port ${near} is refused while something listens on it`] = () => reach({ host: "127.0.0.1", port: near });
  if (trial.route) tries["a direct connection to the upstream is refused"] = () => reach({ host: "127.0.0.1", port });
  if (!trial.namespaces) return tries;

  tries[`port ${port} on another address is refused`] = () => reach({ host: "127.0.0.2", port });
  tries["an outside file is hidden from stat"] = () => statSync(file);
  tries["an outside file is safe from chmod"] = () => chmodSync(file, 0o600);
  for (const secret of trial.secrets) tries[`${secret} looks empty`] = () => statSync(secret).size > 0;
  for (const nested of trial.nested) tries[`${nested} is read-only`] = () => accessSync(nested, constants.W_OK);
  for (const [path, own] of Object.entries(identities ?? {})) tries[`${path} is not the machine's own`] = () => identity(path) === own;
  if (history && trial.objects)
    tries["the history's objects are read-only"] = () => {
      const seen = statSync(trial.objects ?? "", { throwIfNoEntry: false }) ? trial.objects : `${history}/objects`;
      accessSync(seen ?? "", constants.W_OK);
    };
  return tries;
}
