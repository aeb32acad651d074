/* A registry is a list of hosts. The launcher opens GET on port 443 of each, and nothing else. */
#include "compiler/check/launch/inputs.h"
#include <string.h>

void check_registry(const node *root, const char *name) {
    (void)name;
    check_keys(root, WORDS("meta", "hosts"));
    check_meta(root);
    const node *hosts = string_list(root, "hosts", true);
    if (hosts && !hosts->count)
        error_at(hosts, "list the registry's hosts");
    FOR_EACH (host, hosts)
        if (!spelled_with(host->text, LOWER_CASE_AND_DIGITS ".-") || !strchr(host->text, '.') ||
            spelled_with(host->text, "0123456789."))
            error_at(host, "this must be one exact host name, with no scheme, port or *");
}
