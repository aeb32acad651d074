// Points Pi at the sandbox's one route: a local server's port, or Nono's credential proxy.

/**
 * `port` is a local provider's. `keyVariable` holds a cloud route's phantom, and `endpoint` is the
 * first path that the route allows.
 * @typedef {{provider: string, port?: number, keyVariable?: string, endpoint?: string}} Route
 * @typedef {{on(event: string, handler: (event: any, context: any) => unknown): void,
 *            registerProvider(name: string, config: object): void,
 *            registerTool(tool: object): void}} Pi
 */

const LIST_DEADLINE_MS = 10_000;

/** What Pi appends to a base URL, in each of the four protocols. */
const APPENDED = /(\/v1\/messages|\/responses|\/chat\/completions|\/models\/.*)$/;

/** @param {string} baseUrl @returns {Promise<string[]>} */
async function localModels(baseUrl) {
  try {
    const reply = await fetch(`${baseUrl}/models`, { signal: AbortSignal.timeout(LIST_DEADLINE_MS) });
    const { data } = /** @type {{data: {id: string}[]}} */ (await reply.json());
    return data.map(({ id }) => id).filter((id) => !id.includes("embed"));
  } catch {
    throw new Error(`no model server answers at ${baseUrl}; start it (for LM Studio: lms server start)`);
  }
}

/** @param {Pi} pi @param {Route} route */
async function registerLocal(pi, { provider, port }) {
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  const ids = await localModels(baseUrl);
  // Pi would take a near miss for another model, or carry on with one that does not exist.
  const asked = process.argv.find((word) => word.startsWith(`${provider}/`))?.slice(provider.length + 1);
  if (!ids.length) throw new Error(`the server at ${baseUrl} has no model; load one`);
  if (asked && !ids.includes(asked)) throw new Error(`${baseUrl} has no model ${asked}; it has ${ids.join(", ")}`);
  const models = ids.map((id) => ({
    id,
    name: id,
    reasoning: false,
    input: ["text"],
    contextWindow: 32768,
    maxTokens: 8192,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  }));
  pi.registerProvider(provider, { baseUrl, api: "openai-completions", apiKey: "unused", models });
}

/** @param {Pi} pi @param {Route} route */
function registerCloud(pi, { provider, keyVariable = "", endpoint = "" }) {
  const proxy = process.env[`${provider.toUpperCase()}_BASE_URL`];
  if (!proxy || !process.env[keyVariable]) throw new Error(`Nono did not load the key for ${provider}`);
  // The variable's name, not its value, which Pi would parse again.
  const config = { baseUrl: proxy + endpoint.replace(APPENDED, ""), apiKey: `$${keyVariable}` };
  pi.registerProvider(provider, config);
  if (!endpoint.endsWith("/chat/completions")) return;

  // For OpenRouter's Claude models Pi would use another path and header; a route has one of each.
  pi.on("session_start", (_event, { modelRegistry }) => {
    /** @type {{provider: string, api: string}[]} */
    const catalogue = modelRegistry.getAll();
    const api = "openai-completions";
    const models = catalogue
      .filter((model) => model.provider === provider)
      .map((model) => (model.api === api ? model : { ...model, api, compat: undefined }));
    pi.registerProvider(provider, { ...config, models });
  });
}

/** @param {Pi} pi @param {Route} route */
export async function registerRoute(pi, route) {
  await (route.port ? registerLocal : registerCloud)(pi, route);
}
