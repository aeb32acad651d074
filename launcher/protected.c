/* See protected.h. */
#include "launcher/protected.h"
#include "base/child.h"
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/repository.h"
#include "store/launched.h"
#include <string.h>
#include <sys/stat.h>

/* The policy says what a secret is, so the guard is asked about reading each file. */
static strings secret_names(const plan *launch, inventory files) {
    buffer questions = {0}, answers = {0};
    strings asked = {0}, secrets = {0};
    for (size_t i = 0; i < files.count; i++) {
        const listed_file *file = &files.items[i];
        bool skipped = file->installed && !starts_with(base_name(file->path), ".env");
        if (skipped || !(S_ISREG(file->mode) || S_ISLNK(file->mode)) || !file->size ||
            strstr(file->path, "/.git/"))
            continue;
        push_string(&asked, file->path);
        json_t *question =
            json_pack("{ssss}", "tool", "read", "path", format("./%s", printable(file->path)));
        append_format(&questions, "%s\n", json_dumps(question, JSON_COMPACT));
    }
    if (!asked.count)
        return secrets;
    run_child(&(child){.argv = WORDS(in_run(launch, LAUNCHED_GUARD), "batch", "--matches"),
                       .environment = WORDS(format("HOME=%s", launch->home)),
                       .folder = launch->worktree,
                       .input = &questions,
                       .output = &answers});
    EACH (name, asked.items) {
        const char *line = strsep(&answers.bytes, "\n");
        if (!line || !strstr(line, "\"decision\":"))
            refuse("%s could not say which files are secrets; run `policyc doctor`", launch->guard);
        if (!strstr(line, "\"decision\":\"allow\"") && strstr(line, "\"secrets."))
            push_string(&secrets, name);
    }
    return secrets;
}

static strings resolved_env_files(const plan *launch, strings named) {
    strings paths = {0};
    EACH (written, named.items) {
        const char *path = resolved_path(written);
        if (!path_exists(path) || is_folder(path) || !is_inside(path, launch->worktree))
            refuse("--env-file %s is not a file in the worktree; copy it there", written);
        push_string(&paths, path);
    }
    return paths;
}

static bool is_as_committed(const plan *launch, const char *name) {
    const char *folder = launch->git.git_folder, *path = join_path(launch->worktree, name);
    return equal(git_object(folder, format("HEAD:%s", name)),
                 git_says(folder, WORDS("hash-object", "--no-filters", "--", path)));
}

/* A committed .env.test or fixture key is there for the tests, and is in the history anyway. */
static strings secrets_to_hide(const plan *launch, inventory files, strings named) {
    strings names = secret_names(launch, files), tracked = tracked_among(launch, names);
    strings readable = resolved_env_files(launch, named), hidden = {0};
    EACH (name, names.items) {
        const char *path = resolved_path(join_path(launch->worktree, name));
        if (is_inside(path, launch->worktree) && path_exists(path) && !is_folder(path) &&
            !is_among(path, readable.items) && !is_among(path, hidden.items) &&
            (equal(base_name(name), ".env") || !is_among(name, tracked.items) ||
             !is_as_committed(launch, name)))
            push_string(&hidden, path);
    }
    return hidden;
}

void find_protected(plan *launch, inventory files, strings named) {
    /* Without a shell no program of the agent's runs, and the guard judges every file call. */
    if (!launch->broker)
        return;
    launch->secrets = secrets_to_hide(launch, files, named);
    for (size_t i = 0; i < files.count; i++) {
        const listed_file *file = &files.items[i];
        if (equal(base_name(file->path), ".git") && !S_ISLNK(file->mode) && !file->installed)
            push_string(&launch->nested, join_path(launch->worktree, file->path));
    }
    if (launch->no_namespaces && launch->secrets.count)
        refuse("any script could read %s, since %s. Or move it away, or allow it with --env-file",
               joined(launch->secrets.items, ", "), launch->no_namespaces);
    if (launch->git.kind == LINKED_WORKTREE && !has_private_git(launch))
        push_string(&launch->nested, join_path(launch->worktree, ".git"));
}
