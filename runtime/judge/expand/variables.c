/* Reading and storing the shell's variables and its folder. */
#include "core/secrets.h"
#include "judge/disk/disk.h"
#include "judge/expand/expand.h"

/* The rest of this reading must see the same value. */
static const binding *narrow(judge *j, const binding *entry, uint32_t chosen) {
    binding *one = pg_new_binding(j, entry->name, 1);
    one->attributes = entry->attributes;
    one->shell = entry->shell;
    one->each[0] = entry->each[chosen];
    return one;
}

value pg_choose_folder(judge *j) {
    const binding *one =
        narrow(j, j->walk.state->folder, pg_choose(j, j->walk.state->folder->count));
    pg_change_state(j)->folder = one;
    return one->each[0].items[0];
}

static void put_variable(judge *j, const binding *entry) {
    const trie *variables = pg_trie_put(j, j->walk.state->variables, entry);
    pg_change_state(j)->variables = variables;
}

static variable scalar(judge *j, value item, bool inherited) {
    value *copy = take(j, sizeof *copy);
    *copy = item;
    return (variable){copy, 1, inherited};
}

static value folder_or(judge *j, pg_text given, value otherwise) {
    if (given.length > PG_MAX_PATH)
        pg_stop_at_limit(j, "A path is longer than 4096 bytes.");
    return given.length && given.bytes[0] == '/' ? as_value(given) : otherwise;
}

static variable previous_folder(judge *j) {
    const binding *entry = j->walk.state->previous_folder;
    const possibility *one = entry ? &entry->each[pg_choose(j, entry->count)] : NULL;
    if (one && one->kind == HOLDS_VALUES)
        return (variable){one->items, 1, false};
    return scalar(j, UNKNOWN_VALUE, true);
}

/* The shell or the login sets these, and no value of theirs has a slash. */
static bool is_name_or_number(value name) {
    return IS(name, "$") || IS(name, "!") || IS(name, "?") || IS(name, "#") || IS(name, "-") ||
           IS(name, "UID") || IS(name, "EUID") || IS(name, "PPID") || IS(name, "USER") ||
           IS(name, "RANDOM") || IS(name, "LINENO") || IS(name, "SRANDOM") || IS(name, "SECONDS") ||
           IS(name, "BASHPID") || IS(name, "LOGNAME") || IS(name, "HOSTNAME") ||
           IS(name, "EPOCHSECONDS") || IS(name, "EPOCHREALTIME");
}

/* Without one in the host's environment, the shell's profile may set it, or nothing may. */
static value temp_folder(judge *j) {
    value given = folder_or(j, j->call->tmpdir, EMPTY_VALUE);
    if (given.length)
        return given;
    return reads(j, AS_UNLUCKY) ? UNLIKELY_EMPTY : LITERAL("/tmp");
}

/* The shell sets $_ and its like anew. */
static value from_host(judge *j, value name) {
    bool is_passed_on = pg_name_length(name) == name.length && !IS(name, "_") && !IS(name, "SHLVL");
    value set = is_passed_on && runs_here(j) ? pg_host_variable(j, name) : NO_ANSWER;
    return set.text && pg_has_world(j) ? set : NO_ANSWER;
}

/* A variable that the command has not set. */
static variable inherited(judge *j, value name) {
    if (IS(name, "HOME"))
        return scalar(j, folder_or(j, j->call->home, UNKNOWN_VALUE), false);
    if (IS(name, "TMPDIR"))
        return scalar(j, temp_folder(j), false);
    if (IS(name, "PWD"))
        return scalar(j, pg_folder(j), false);
    if (IS(name, "OLDPWD"))
        return previous_folder(j);
    if (IS(name, "IFS"))
        return scalar(j, LITERAL(" \t\n"), false);
    uint32_t flags = IS(name, "@") ? VALUE_SPREAD : 0;
    if (pg_variable_role(j->policy, name) == ROLE_SECRET)
        flags |= TAINT_SECRET;
    value set = flags ? NO_ANSWER : from_host(j, name);
    if (set.text)
        return scalar(j,
                      with_flags(set, pg_is_secret(as_text(name), as_text(set)) ? TAINT_SECRET : 0),
                      false);
    if (IS(name, "TEMP") && runs_here(j)) /* Git Bash's name for it */
        return scalar(j, temp_folder(j), false);
    if (is_name_or_number(name))
        return scalar(j, UNKNOWN_NAME, false);
    return scalar(j, with_flags(UNKNOWN_VALUE, flags), true);
}

static const binding *visible(const state *s, value name) {
    const binding *entry = pg_trie_find(s->variables, name);
    return entry && (entry->shell == s->shell || (entry->attributes & NAME_EXPORTED)) ? entry
                                                                                      : NULL;
}

variable pg_read_variable(judge *j, value name) {
    const binding *entry = visible(j->walk.state, name);
    if (entry && (entry->attributes & NAME_UNTRACKED))
        return scalar(j, with_flags(UNKNOWN_VALUE, VALUE_SPREAD), true);
    if (entry && entry->shell != j->walk.state->shell && (entry->attributes & NAME_MAY_STAY) &&
        pg_choose(j, 2) == 1)
        return inherited(j, name);
    if (entry && entry->count > 1) {
        uint32_t chosen = pg_choose_or_unknown(j, entry->count);
        if (chosen == entry->count)
            return scalar(j, with_flags(UNKNOWN_VALUE, VALUE_SPREAD | pg_taints_of(entry)), true);
        put_variable(j, entry = narrow(j, entry, chosen));
    }
    if (!entry || entry->each[0].kind != HOLDS_VALUES)
        return inherited(j, name);
    return (variable){entry->each[0].items, entry->each[0].count, false};
}

value pg_element(judge *j, variable list, uint32_t index) {
    if (list.inherited || (index == 0 && list.count == 1))
        return list.items[0];
    /* After an item that stands for many words, the positions are not known. */
    bool placed = index != NOT_FOUND;
    for (uint32_t i = 0; placed && i < list.count && i <= index; i++)
        placed = !(list.items[i].flags & (VALUE_SPREAD | VALUE_PATTERN));
    spend(j, list.count / BYTES_PER_STEP);
    if (placed)
        return index < list.count ? list.items[index] : (value){NULL, 0, 0};
    bool more = index == NOT_FOUND || list.count == 0;
    for (uint32_t i = 0; i < list.count; i++)
        more |= list.count > 1 &&
                (list.items[i].flags & (VALUE_SPREAD | VALUE_PATTERN)) == VALUE_SPREAD;
    uint32_t chosen = pg_choose(j, list.count + more);
    return chosen < list.count ? with_flags(list.items[chosen], VALUE_SPREAD) : UNKNOWN_VALUE;
}

value pg_variable(judge *j, value name) {
    variable found = pg_read_variable(j, (value){name.text, name.length, 0});
    return found.count ? found.items[0] : EMPTY_VALUE;
}

void pg_store(judge *j, binding *entry, unsigned attributes) {
    const binding *old = visible(j->walk.state, entry->name);
    if (j->walk.state->options & SHELL_EXPORTS_ALL)
        attributes |= NAME_EXPORTED | NAME_MAY_STAY;
    if (IS(entry->name, "HOME") || IS(entry->name, "TMPDIR"))
        attributes |= NAME_EXPORTED;
    /* The shell sets these again by itself. */
    if (IS(entry->name, "_") || IS(entry->name, "RANDOM") || IS(entry->name, "BASH_REMATCH"))
        attributes |= NAME_UNTRACKED;
    entry->attributes = (uint8_t)(attributes | (old ? old->attributes : 0));
    entry->shell = j->walk.state->shell;
    bool refused = old && (old->attributes & NAME_READONLY);
    j->walk.sets_readonly |= refused;
    put_variable(j, refused ? pg_unite(j, old, entry, false) : entry);
}

void pg_set_scalar(judge *j, value name, value item) {
    const binding *old = pg_trie_find(j->walk.state->variables, name);
    if (old && (old->attributes & NAME_INTEGER) && !IS(item, "\xfe")) {
        pg_judge_arithmetic(j, item);
        item = UNKNOWN_NAME;
    }
    pg_store(j, pg_bind_scalar(j, name, item), 0);
}

void pg_add_attributes(judge *j, value name, unsigned attributes) {
    const binding *old = visible(j->walk.state, name);
    old = old ? old : pg_bind_inherited(j, name);
    binding *entry = pg_new_binding(j, name, old->count);
    memcpy(entry->each, old->each, old->count * sizeof *old->each);
    pg_store(j, entry, attributes);
}

void pg_restore_variable(judge *j, value name, const binding *saved) {
    put_variable(j, saved ? saved : pg_bind_inherited(j, name));
}
