/* A provider fragment is one route and nothing else, and cannot be launched by itself. */
#include "compiler/check/launch/inputs.h"
#include <regex.h>
#include <string.h>

static void require_match(const node *object, const char *key, const char *expression,
                          const char *expected) {
    const node *value = required_member(object, key, NODE_STRING);
    regex_t compiled;
    if (!value || regcomp(&compiled, expression, REG_EXTENDED | REG_NOSUB) != 0)
        return;
    if (regexec(&compiled, value->text, 0, NULL, 0) != 0)
        error_at(value, "\"%s\" must be %s", key, expected);
    regfree(&compiled);
}

static void check_exclusions(const node *root) {
    const node *excluded =
        string_list(section(root, "groups", true, WORDS("exclude")), "exclude", true);
    require_listed(excluded, "system_read_linux_core", "a fragment must not be launchable");
    require_listed(excluded, "system_read_macos", "a fragment must not be launchable");
}

static void check_port_route(const node *network) {
    check_keys(network, WORDS("block", "connect_port"));
    require_value(network, "block", "true", "a local provider opens one port of a closed network");
    const node *ports = required_member(network, "connect_port", NODE_ARRAY);
    long port;
    if (ports && ports->count != 1)
        error_at(ports, "a provider has exactly one route, so list one port");
    else if (ports)
        expect_integer(ports->first, 1, 65535, &port);
}

static void check_endpoints(const node *route) {
    const node *policy = section(route, "endpoint_policy", true, WORDS("default", "allow"));
    require_value(section(policy, "default", true, WORDS("decision")), "decision", "deny",
                  "else every endpoint of the upstream gets the key");
    const node *allowed = required_member(policy, "allow", NODE_ARRAY);
    if (allowed && !allowed->count)
        error_at(allowed, "list the endpoint that the agent calls");
    FOR_EACH (item, allowed) {
        const node *endpoint = expect(item, NODE_OBJECT);
        check_keys(endpoint, WORDS("method", "path"));
        require_match(endpoint, "method", "^(GET|POST)$", "GET or POST");
        require_match(endpoint, "path", "^/[A-Za-z0-9][A-Za-z0-9/_.:*-]*$",
                      "a path whose first component is spelled out");
    }
}

static void check_credential_route(const node *route, const char *name) {
    require_match(route, "upstream",
                  "^(https://[a-z0-9-]+(\\.[a-z0-9-]+)+|https?://(localhost|127(\\.[0-9]+){3}))"
                  "(:[0-9]+)?(/[A-Za-z0-9/_.-]*)?$",
                  "an https:// URL with one exact host, or an http:// one on loopback");
    require_match(
        route, "credential_key", format("^file://(/[A-Za-z0-9_.-]+)*/keys/%s$", name),
        format("\"file:///policy-launch/keys/%s\", which stands for the user's key file", name));
    require_match(route, "env_var", "^[A-Z][A-Z0-9_]*_(KEY|TOKEN)$",
                  "a name that ends with _KEY or _TOKEN");
    require_value(route, "inject_mode", "header", "the phantom travels in a header");
    require_match(route, "inject_header", "^[A-Za-z][A-Za-z0-9-]*$", "a header's name");
    require_match(route, "credential_format", "^([A-Za-z]+ )?[{][}]$",
                  "\"{}\", or a word and \"{}\"");
    check_endpoints(route);
}

static void check_cloud_route(const node *network, const char *name) {
    check_keys(network, WORDS("block", "allow_domain", "credentials", "custom_credentials"));
    if (member(network, "block"))
        require_value(network, "block", "false", "Nono refuses a credential route otherwise");
    const node *domains = required_member(network, "allow_domain", NODE_ARRAY);
    if (domains && domains->count)
        error_at(domains, "a fragment grants no direct domain: keep this list empty, and the "
                          "launcher allows the upstream's host alone");
    const node *active = string_list(network, "credentials", true);
    if (active && (active->count != 1 || strcmp(active->first->text, name) != 0))
        error_at(active, "a provider has exactly one route, named as its file: [\"%s\"]", name);
    const node *route =
        section(section(network, "custom_credentials", true, WORDS(name)), name, true,
                WORDS("upstream", "credential_key", "env_var", "inject_mode", "inject_header",
                      "credential_format", "endpoint_policy"));
    if (route && strchr(name, '-'))
        error_at(route->key, "Nono makes a variable of this name, so it cannot have a -");
    check_credential_route(route, name);
}

void check_provider(const node *root, const char *name) {
    check_keys(root, WORDS("meta", "groups", "network"));
    check_meta(root);
    check_exclusions(root);
    const node *network = required_member(root, "network", NODE_OBJECT);
    if (member(network, "custom_credentials") || member(network, "credentials"))
        check_cloud_route(network, name);
    else
        check_port_route(network);
}
