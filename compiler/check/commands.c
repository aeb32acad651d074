/* The graph of programs and subcommands: a tree by `parent`, with aliases as further edges. */
#include "compiler/check/check.h"
#include <string.h>

command *add_command(policy *model, command *parent, const char *name, command_origin origin) {
    command *added = allocate(1, sizeof *added);
    *added = (command){
        .index = (uint32_t)model->commands.count, .name = name, .parent = parent, .origin = origin};
    if (parent && parent->parent) {
        added->name = format("%s %s", parent->name, name);
        added->styles = parent->styles;
        added->language = parent->language;
        added->settings = parent->settings;
    }
    if (parent && origin != FROM_TABLE)
        PUSH(added->forms, parent->forms.items[parent->forms.count - 1]);
    PUSH(model->commands, added);
    return added;
}

command_name *add_name(policy *model, command *owner, const char *name, const node *place) {
    command_name *added = allocate(1, sizeof *added);
    *added = (command_name){.name = name, .owner = owner, .place = place};
    PUSH(owner->subcommands, added);
    map_put(&model->command_names, owner->index, name, added);
    return added;
}

command_name *find_name(const policy *model, const command *owner, const char *name) {
    return map_get(&model->command_names, owner->index, name);
}

void link_name(command_name *name, command *target) {
    name->target = target;
    if (name->owner->parent)
        PUSH(target->callers, name->owner);
}

const char *nearest_subcommand(const command *owner, const char *name) {
    strings names = {0};
    for (size_t i = 0; i < owner->subcommands.count; i++)
        PUSH(names, owner->subcommands.items[i]->name);
    PUSH(names, NULL);
    return did_you_mean(name, names.items);
}

const char *option_key(const command *owner, const char *name) {
    bool single_dash = owner->styles & 1 << STYLE_SINGLE_DASH;
    return single_dash && strncmp(name, "--", 2) == 0 && name[2] ? name + 1 : name;
}

command_option *find_option(const policy *model, const command *owner, const char *name) {
    return map_get(&model->options, owner->index, option_key(owner, name));
}

void add_spelling(policy *model, command *owner, const char *name, command_option *option) {
    PUSH(owner->spellings, (spelling){option_key(owner, name), option});
    map_put(&model->options, owner->index, option_key(owner, name), option);
}

bool wraps_words(const command *subject) {
    for (size_t i = 0; i < subject->forms.count; i++) {
        const form *reading = &subject->forms.items[i];
        if (reading->roles.count && ROLE_TAKES_REST(reading->roles.items[reading->roles.count - 1]))
            return true;
    }
    return false;
}
