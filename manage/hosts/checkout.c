/* Git is asked, with commands that run none of the repository's code. */
#include "manage/hosts/checkout.h"
#include "base/child.h"
#include "base/files.h"
#include "manage/hosts/change.h"
#include <string.h>

/* Runs git in the nearest folder above `path` that exists. Returns its line of output, or NULL. */
static char *ask_git(const char *path, const char *const *words) {
    const char *folder = parent_folder(path);
    while (!is_folder(folder))
        folder = parent_folder(folder);
    strings argv = {0};
    buffer output = {0};
    push_strings(&argv, WORDS("git", "-c", "core.fsmonitor=false"));
    push_strings(&argv, words);
    child job = {.argv = argv.items, .folder = folder, .output = &output, .errors = &(buffer){0}};
    return run_child(&job) == 0 ? copy_text(output.bytes, output.length - (output.length > 0))
                                : NULL;
}

const char *main_checkout(const char *folder) {
    const char *common = ask_git(join_path(folder, "any"),
                                 WORDS("rev-parse", "--path-format=absolute", "--git-common-dir"));
    return common && equal(base_name(common), ".git") ? parent_folder(common) : NULL;
}

bool is_tracked(const char *path) {
    path = resolved_path(path);
    return ask_git(path, WORDS("--literal-pathspecs", "ls-files", "--error-unmatch", "--", path));
}

static void append_pattern(buffer *list, const char *below_root) {
    append_text(list, list->length && list->bytes[list->length - 1] != '\n' ? "\n" : "");
    for (const char *at = below_root; *at; at++)
        append_format(list, "%s%c", strchr("\\*?[ ", *at) ? "\\" : "", *at == '\n' ? '?' : *at);
    append_text(list, "\n");
}

static bool exclude(const char *path, const char **list) {
    const char *root = ask_git(path, WORDS("rev-parse", "--show-toplevel"));
    if (!root || !is_inside(path, root) || ask_git(path, WORDS("check-ignore", "-q", "--", path)))
        return true;
    change planned;
    *list =
        ask_git(path, WORDS("rev-parse", "--path-format=absolute", "--git-path", "info/exclude"));
    if (!*list)
        return complain("git cannot say where to exclude %s", path);
    if (!begin_change(&planned, *list))
        return false;
    append_bytes(&planned.after, planned.before.length ? planned.before.bytes : "",
                 planned.before.length);
    append_pattern(&planned.after, path + (equal(root, "/") ? 0 : strlen(root)));
    return make_change(&planned, false);
}

bool exclude_backup(const char *path, const char **list) {
    return exclude(resolved_path(format("%s" BACKUP_SUFFIX, path)), list);
}

bool exclude_from_git(const char *path, const char **list) {
    return exclude(resolved_path(path), list) && exclude_backup(path, list);
}
