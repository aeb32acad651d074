/* What follows from a plan; see plan.h. */
#include "base/paths.h"
#include "launcher/plan.h"
#include <stdlib.h>
#include <string.h>

enum { HTTP_PORT = 80, HTTPS_PORT = 443 };

bool has_private_system(const plan *launch) {
    return launch->broker && !launch->no_namespaces;
}

bool has_private_loopback(const plan *launch) {
    return has_private_system(launch) && json_is_true(field(launch->record, "nono.isolates"));
}

bool has_private_git(const plan *launch) {
    return has_private_system(launch) && !strstr(json_dumps(launch->broker, 0), "$GIT_");
}

bool lists_closed_ports(const plan *launch) {
    return launch->no_namespaces && json_is_true(field(launch->record, "nono.isolates"));
}

bool controls_commands(const plan *launch) {
    return json_object_size(field(launch->broker, "command_policies.commands")) > 0;
}

json_t *cloud_route(const plan *launch) {
    return json_object_get(field(launch->network, "custom_credentials"), launch->provider);
}

static destination provider_destination(const plan *launch) {
    const char *url = text_field(cloud_route(launch), "upstream");
    if (!url)
        return (destination){"127.0.0.1", (int)json_integer_value(json_array_get(
                                              field(launch->network, "connect_port"), 0))};
    const char *host = strstr(url, "://") + strlen("://"), *end = host + strcspn(host, ":/");
    int usual = starts_with(url, "https:") ? HTTPS_PORT : HTTP_PORT;
    return (destination){copy_text(host, (size_t)(end - host)),
                         *end == ':' ? (int)strtol(end + 1, NULL, 10) : usual};
}

destinations destinations_of(const plan *launch) {
    destinations all = {0};
    PUSH(all, provider_destination(launch));
    EACH (host, launch->registry_hosts.items)
        PUSH(all, (destination){host, HTTPS_PORT});
    return all;
}

const char *in_run(const plan *launch, const char *name) {
    return join_path(launch->run_folder, name);
}

const char *key_for_nono(const plan *launch) {
    return has_private_system(launch) ? in_run(launch, "private/key") : launch->key;
}

const char *home_for_nono(const plan *launch) {
    return is_inside(launch->home, launch->temp) ? in_run(launch, "private") : launch->home;
}

const char *model_socket(const plan *launch) {
    return in_run(launch, "model.socket");
}
