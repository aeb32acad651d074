/* Makes the copy; see git_copy.h. */
#include "launcher/git_copy.h"
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/repository.h"
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* None of these names a program or a file. A required filter is copied without its program, so
 * that git refuses to add what it cannot convert or encrypt. */
static const char copied_settings[] =
    "^(user\\.(name|email)|core\\.(autocrlf|eol|safecrlf|filemode|symlinks|ignorecase|"
    "sparsecheckout(cone)?)|index\\.sparse|filter\\..*\\.required|branch\\..*\\.(remote|merge)|"
    "remote\\..*\\.(url|fetch|promisor)|submodule\\..*\\.(url|active))$";

const char *borrowed_objects(const plan *launch) {
    return in_run(launch, "objects");
}

const char *submodules_folder(const plan *launch) {
    const char *folder = join_path(launch->git.git_folder, "modules");
    return is_folder(folder) && equal(resolved_path(folder), folder) ? folder : NULL;
}

const char *format_settings(const char *git_folder) {
    const char *hash = git_says(git_folder, WORDS("rev-parse", "--show-object-format"));
    return hash ? format("[core]\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = "
                         "%s\n",
                         hash)
                : NULL;
}

/* `entry` is KEY, a newline and the value; a key alone means true. */
static void append_setting(buffer *config, const char *entry) {
    const char *key = copy_text(entry, strcspn(entry, "\n"));
    const char *value = entry[strlen(key)] ? entry + strlen(key) + 1 : "true";
    if (strstr(value, "://") && strpbrk(value, "@?")) /* a URL that may hold a token */
        return;
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    append_format(config, "[%.*s", (int)(first - key), key);
    if (first != last)
        append_format(config, " \"%s\"",
                      config_quoted(copy_text(first + 1, (size_t)(last - first - 1))));
    append_format(config, "]\n\t%s = \"%s\"\n", last + 1, config_quoted(value));
}

static void put(const plan *launch, const char *name, const char *text) {
    require(create_file(join_path(launch->git_copy, name), text, strlen(text), PRIVATE_FILE_MODE));
}

/* Never through a link: an earlier agent may have made this repository. */
static bool is_own_file(const char *path) {
    return path_exists(path) && equal(resolved_path(path), path);
}

/* With its time, by which git knows which of the index's entries it must not trust. */
static void copy_in(const plan *launch, const char *folder, const char *name) {
    const char *from = join_path(folder, name), *to = join_path(launch->git_copy, name);
    struct stat status;
    if (!is_own_file(from) || stat(from, &status) != 0)
        return;
    require(copy_file(from, to, PRIVATE_FILE_MODE));
    utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
}

static void copy_files(const plan *launch) {
    const repository *git = &launch->git;
    copy_in(launch, git->history, "shallow");
    copy_in(launch, git->history, "info/attributes");
    EACH (name, folder_names(git->git_folder).items)
        if (equal(name, "index") || starts_with(name, "sharedindex.") ||
            is_among(name, PENDING_MERGE_FILES))
            copy_in(launch, git->git_folder, name);
    copy_in(launch, git->git_folder, "info/sparse-checkout");
}

/* A secret looks empty inside, and git must neither add that nor call it a change. */
static void overlook_secrets(const plan *launch) {
    const char *own = join_path(launch->git.history, "info/exclude");
    const char *patterns = is_own_file(own) ? read_regular_file(own, NULL) : NULL;
    buffer exclude = {0};
    append_format(&exclude, "%s\n", patterns ? patterns : "");
    strings names = {0};
    EACH (secret, launch->secrets.items) {
        const char *name = secret + strlen(launch->worktree);
        push_string(&names, name + 1);
        for (; *name; name++)
            append_format(&exclude, "%s%c", strchr("*?[\\ ", *name) ? "\\" : "",
                          *name == '\n' ? '?' : *name);
        append_text(&exclude, "\n");
    }
    put(launch, "info/exclude", exclude.bytes);

    strings tracked = tracked_among(launch, names), words = {0};
    push_strings(&words, WORDS("update-index", "--skip-worktree", "--"));
    push_strings(&words, tracked.items);
    if (tracked.count && !git_says(launch->git_copy, words.items))
        refuse("git cannot overlook %s: %s", tracked.items[0], git_complaint());
}

static json_t *copy_refs(const plan *launch) {
    json_t *refs = json_object();
    buffer packed = {0};
    append_text(&packed, "");
    EACH (line, git_lines(launch->git.git_folder,
                          WORDS("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads",
                                "refs/tags", "refs/remotes", "refs/notes"),
                          '\n')
                    .items) {
        size_t length = strcspn(line, " ");
        /* A name that is not UTF-8 is left out, as the run's record could not hold it. */
        if (json_object_set_new(refs, line + length + 1, json_stringn(line, length)) == 0)
            append_format(&packed, "%s\n", line);
    }
    put(launch, "packed-refs", packed.bytes);
    return refs;
}

json_t *starting_point(const repository *git) {
    const char *branch = git_branch(git->git_folder);
    json_t *start =
        json_pack("{ssss ss* ss* sb}", "folder", git->git_folder, "history", git->history, "branch",
                  branch, "head", git_object(git->git_folder, "HEAD"), "rebasing",
                  entry_exists(join_path(git->git_folder, "rebase-merge")));
    if (!start || (branch && !field(start, "branch")))
        refuse("the name of the repository or of its branch is not UTF-8; rename it");
    return start;
}

void make_git_copy(const plan *launch, json_t *start) {
    const char *folder = launch->git.git_folder, *needed = format_settings(folder);
    if (!needed)
        refuse("git cannot read the repository of %s: %s", launch->worktree, git_complaint());
    buffer config = {0};
    append_format(&config, "%s[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n", needed);
    EACH (entry,
          git_lines(folder, WORDS("config", "--null", "--get-regexp", copied_settings), '\0').items)
        append_setting(&config, entry);
    put(launch, "config", config.bytes);

    const char *branch = text_field(start, "branch"), *head = text_field(start, "head");
    put(launch, "HEAD", branch ? format("ref: %s\n", branch) : format("%s\n", head ? head : ""));
    EACH (name, WORDS("refs/heads", "refs/tags", "objects/pack", "hooks"))
        require(make_folders(join_path(launch->git_copy, name), PRIVATE_FOLDER_MODE));
    copy_files(launch);
    json_object_set_new(start, "refs", copy_refs(launch));
    const char *alternates = join_path(launch->git_copy, "objects/info/alternates");
    put(launch, "objects/info/alternates", format("%s/objects\n", launch->git.history));
    overlook_secrets(launch);
    json_object_set_new(start, "tree",
                        json_string(git_says(launch->git_copy, WORDS("write-tree"))));
    require(remove_tree(alternates));
    put(launch, "objects/info/alternates", format("%s\n", borrowed_objects(launch)));
}
