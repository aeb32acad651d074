/* See agent.h. */
#include "launcher/agent.h"
#include "launcher/places.h"
#include <sys/utsname.h>

const agent *find_agent(const char *name) {
    agent *found = allocate(1, sizeof *found);
    found->name = name ? name : DEFAULT_AGENT;
    found->file = reviewed("agent", found->name);
    found->title = text_field(found->file, "title");
    found->lock = reviewed("config", format("%s-package-lock", found->name));
    struct utsname system;
    uname(&system);
    found->pin = json_object_get(found->lock, format("%s-%s", found->name, system.machine));
    if (!found->pin)
        found->pin = json_object_get(found->lock, found->name);
    return found;
}
