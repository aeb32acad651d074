// Loaded into every Node program on the private loopback, to mend two things that Nono breaks.
const os = require("node:os");

// Listing the interfaces needs a netlink socket. Dev servers and port finders would throw.
const loopback = { mac: "00:00:00:00:00:00", internal: true };
os.networkInterfaces = () => ({
  lo: [{ ...loopback, address: "127.0.0.1", netmask: "255.0.0.0", family: "IPv4", cidr: "127.0.0.1/8" }],
});

// Nono's proxy refuses %2f in a path, and npm asks for /@scope%2fname. Registries take either form.
/** @type {{registries?: string[]}} */
const { registries = [] } = JSON.parse(process.env.POLICY_LAUNCH ?? "{}");
if (registries.length) {
  const https = require("node:https");
  const request = https.request;
  https.request = (/** @type {any[]} */ ...call) => {
    const [options] = call;
    if (registries.includes(options?.hostname ?? options?.host) && typeof options.path === "string")
      call[0] = { ...options, path: options.path.replace(/(\/@[^/]+)%2f/i, "$1/") };
    return Reflect.apply(request, https, call);
  };
}
