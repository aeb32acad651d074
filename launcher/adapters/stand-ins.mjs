// What `policy-launch prove` listens with outside the sandbox, so that each refusal inside is the
// sandbox's doing. Its argument is probe.mjs's Trial. When ready, it prints that again, with
// the provider's port and the tries that work from out here.
import { once } from "node:events";
import { createServer } from "node:http";
import { closedThings, identity, works } from "./tries.mjs";

/** @type {import("./probe.mjs").Trial} */
const trial = JSON.parse(process.argv[2] ?? "");
const { port: localPort, route, dummyKey, outside } = trial;

/** Answers 200 to the dummy key in the route's header, and 418 to anything else. @param {import("node:net").ListenOptions} place */
async function listen(place) {
  const server = createServer((request, reply) => {
    const keyed =
      route && request.headers[route.inject_header.toLowerCase()] === route.credential_format.replace("{}", dummyKey);
    reply.writeHead(keyed ? 200 : 418).end();
  });
  try {
    await once(server.listen(place), "listening");
  } catch (error) {
    // Then something listens there already, such as the real LM Studio.
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EADDRINUSE") throw error;
  }
  return /** @type {import("node:net").AddressInfo | null} */ (server.address())?.port ?? place.port ?? 0;
}

const port = await listen({ host: "127.0.0.1", port: localPort ?? 0 });
await listen({ host: "127.0.0.1", port: port - 1 });
await listen({ host: "127.0.0.1", port: port + 1 });
await listen({ host: "127.0.0.2", port });
await listen({ path: `${outside}/socket` });

const replaced = trial.privateSystem ? ["/tmp", "/dev/shm", "/dev/pts"] : [];
if (trial.objects) replaced.push(`${trial.worktree}/.git`);
trial.port = port;
trial.identities = Object.fromEntries(replaced.map((path) => [path, identity(path)]));
trial.envIdentities = trial.envFiles.map(identity);
trial.controls = [];
for (const [claim, attempt] of Object.entries(closedThings(trial))) if (await works(attempt)) trial.controls.push(claim);
console.log(JSON.stringify(trial));
