/* Checks the lists of tables/lists.h, and gathers each from all the files that add to it. */
#include "compiler/check/check.h"
#include "compiler/globs.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* check_KEY returns the entry as the tables store it, or NULL after an error. */
typedef const char *entry_check(const node *entry);

#define SCRATCH_CURE "name a folder that holds only throw-away files, as \"/scratch\" or \"~/tmp\""

static bool is_or_holds_home(const char *folder) {
    const char *home = getenv("HOME");
    if (strcmp(folder, "~") == 0 || (home && strcmp(folder, home) == 0))
        return true;
    for (const char *const *usual = WORDS("/root", "/home", "/home/*", "/Users", "/Users/*");
         *usual; usual++)
        if (fnmatch(*usual, folder, FNM_PATHNAME) == 0)
            return true;
    return false;
}

static bool is_system_folder(const char *folder) {
    const char *const *known =
        WORDS("/", "/bin", "/boot", "/dev", "/etc", "/lib", "/opt", "/private", "/proc", "/sbin",
              "/sys", "/usr", "/var", "/Applications", "/Library", "/System");
    while (*known && strcmp(*known, folder) != 0)
        known++;
    return *known != NULL;
}

/* `path` begins with a slash, or is empty. */
static bool check_folder_names(const node *entry, const char *path) {
    for (const char *at = path; *at;) {
        const char *name = copy_text(at + 1, strcspn(at + 1, "/"));
        bool is_first = at == path;
        at += strlen(name) + 1;
        if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            return error_at(entry, "write a scratch folder without \".\", \"..\", a doubled slash "
                                   "or a final one");
        if (strcmp(name, "*") == 0 ? is_first || !*at : strpbrk(name, "*?[{$") != NULL)
            return error_at(entry, "a scratch folder is no glob and has no variables; only a "
                                   "whole inner name may be \"*\", as in \"/builds/*/tmp\"");
    }
    return true;
}

static const char *check_scratch_folders(const node *entry) {
    const char *folder = entry->text;
    if (strncmp(folder, "$HOME", strlen("$HOME")) == 0)
        folder = format("~%s", folder + strlen("$HOME"));
    const char *path = folder + (folder[0] == '~');
    if (is_or_holds_home(folder) || strcmp(folder, "~/") == 0)
        error_at(entry, "HOME cannot be scratch, where anything may be deleted; " SCRATCH_CURE);
    else if (is_system_folder(folder))
        error_at(entry, "\"%s\" cannot be scratch, where anything may be deleted; " SCRATCH_CURE,
                 folder);
    else if (path[0] != '/')
        error_at(entry, "a scratch folder begins with / or ~/; write its whole path");
    else if (check_folder_names(entry, path))
        return folder;
    return NULL;
}

static const char *check_token_prefixes(const node *entry) {
    const char *prefix = entry->text;
    bool is_word = isalnum((unsigned char)prefix[0]);
    for (const char *at = prefix; *at; at++)
        is_word &= isalnum((unsigned char)*at) || strchr("_-+.", *at);
    if (is_word && strlen(prefix) >= 2)
        return prefix;
    error_at(entry, "a token prefix is a letter or digit and then more of them, or of \"_-+.\"; "
                    "write how the token begins, as \"ghp_\"");
    return NULL;
}

/* If `has_ending`, its last character may be a star. */
static bool is_plain_name(const char *name, size_t length, bool has_ending) {
    length -= has_ending && length > 1 && name[length - 1] == '*';
    return strspn(name, ".") < length && strcspn(name, "/*?[{$") >= length;
}

static const char *check_rebuilt_folders(const node *entry) {
    if (is_plain_name(entry->text, strlen(entry->text), true))
        return entry->text;
    error_at(entry, "a rebuilt folder is one name, which may end with a star; write it as "
                    "\"node_modules\" or \"bazel-*\"");
    return NULL;
}

static const char *check_rebuilt_markers(const node *entry) {
    const char *slash = strchr(entry->text, '/'), *marker = slash ? slash + 1 : entry->text;
    if (is_plain_name(marker, strlen(marker), false) &&
        (!slash || is_plain_name(entry->text, (size_t)(slash - entry->text), true)))
        return entry->text;
    error_at(entry, "a marker is one name, perhaps after that of its folder; write it as "
                    "\"CACHEDIR.TAG\" or \"build*/CMakeCache.txt\"");
    return NULL;
}

static const char *check_help_programs(const node *entry) {
    if (*entry->text && !strpbrk(entry->text, "/ "))
        return entry->text;
    error_at(entry, "write one program's name, without its folder or subcommand");
    return NULL;
}

static const char *check_shared_processes(const node *entry) {
    if (*entry->text && !strchr(entry->text, '/'))
        return check_glob(entry, entry->text);
    error_at(entry, "write a glob of a process's name, without its folder");
    return NULL;
}

static const char *check_moved_folders(const node *entry) {
    size_t name = strcspn(entry->text, "=");
    if (name && strncmp(entry->text + name, "=~/", 3) == 0 &&
        entry->text[strlen(entry->text) - 1] != '/')
        return entry->text;
    error_at(entry, "write a variable and the place that it moves, as \"CODEX_HOME=~/.codex\"");
    return NULL;
}

#define LIST_ROW(constant, key) [constant] = {#key, check_##key},
static const struct {
    const char *key;
    entry_check *check;
} lists[] = {PG_LISTS(LIST_ROW)};

void add_to_lists(policy *model, const policy_file *file) {
    for (pg_list_id id = 0; id < LIST_COUNT; id++) {
        const node *entries = optional_member(file->root, lists[id].key, NODE_ARRAY);
        FOR_EACH (entry, entries) {
            if (!expect(entry, NODE_STRING) || !check_name(entry, entry->text) ||
                map_get(&model->listed, id, entry->text))
                continue;
            /* A shipped entry holds wherever HOME is, even in /tmp. */
            const char *stored = file->shipped ? entry->text : lists[id].check(entry);
            if (stored) {
                map_put(&model->listed, id, entry->text, (void *)entry);
                PUSH(model->lists[id], stored);
            }
        }
    }
}

void check_list_files(policy *model) {
    for (size_t i = 0; i < model->sources.lists.count; i++) {
        const policy_file *file = &model->sources.lists.items[i];
        check_keys(file->root, WORDS("$schema", "version", "description", LIST_KEYS NULL));
        check_version(file->root);
        optional_member(file->root, "description", NODE_STRING);
        add_to_lists(model, file);
    }
}
