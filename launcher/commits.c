/* See commits.h. */
#include "launcher/commits.h"
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/git_copy.h"
#include <string.h>
#include <unistd.h>

static const char *start_of(const journal *run, const char *key) {
    return text_field(field(run->facts, "git"), key);
}

static strings state_files(void) {
    strings names = {0};
    push_string(&names, "index");
    push_strings(&names, PENDING_MERGE_FILES);
    return names;
}

void note_starting_point(const journal *run, const repository *git) {
    json_object_set_new(run->facts, "git", starting_point(git));
    EACH (name, state_files().items) {
        const char *path = join_path(git->git_folder, name);
        if (path_exists(path) && equal(resolved_path(path), path))
            require(copy_file(path, format("%s/start/%s", run->folder, name), PRIVATE_FILE_MODE));
    }
}

static void add_commit(json_t *commits, const char *id, const char *subject) {
    json_array_append_new(commits,
                          json_pack("{ssss}", "id", printable(copy_text(id, strcspn(id, " "))),
                                    "subject", printable(subject)));
}

/* No git is run on a copy that the agent can still write. Its reflog is plain text. */
static json_t *commits_in_copy(const char *copy) {
    const char *path = join_path(copy, "logs/HEAD");
    char *rest = equal(resolved_path(path), path) ? read_regular_file(path, NULL) : NULL;
    json_t *commits = json_array();
    for (const char *line; (line = strsep(&rest, "\n"));) { /* OLD NEW WHO WHEN\tcommit: SUBJECT */
        const char *what = strstr(line, "\tcommit"), *id = strchr(line, ' ');
        if (what && id && strstr(what, ": "))
            add_commit(commits, id + 1, strstr(what, ": ") + strlen(": "));
    }
    return commits;
}

json_t *commits_of(const journal *run) {
    const char *copy = join_path(run->folder, "git"), *folder = start_of(run, "folder");
    if (is_folder(copy) && !field(run->facts, "git.returned"))
        return commits_in_copy(copy);
    json_t *commits = json_array(), *object;
    const char *head = folder ? git_object(folder, "HEAD") : NULL, *ref;
    if (!head)
        return commits;
    buffer range = {0}, said = {0};
    append_format(&range, "%s\n", head);
    EACH (tip, list_field(run->facts, "git.tips").items)
        append_format(&range, "%s\n", tip);
    if (start_of(run, "head"))
        append_format(&range, "^%s\n", start_of(run, "head"));
    json_object_foreach (field(run->facts, "git.refs"), ref, object)
        append_format(&range, "^%s\n", json_string_value(object));
    git_succeeds(folder, WORDS("log", "--reverse", "--topo-order", "--format=%H %s", "--stdin"),
                 &range, &said);
    for (const char *line; (line = strsep(&said.bytes, "\n")) && strchr(line, ' ');)
        add_commit(commits, line, strchr(line, ' ') + 1);
    return commits;
}

void require_rewindable(const journal *run) {
    const char *folder = start_of(run, "folder"), *branch = start_of(run, "branch");
    if (!folder)
        return;
    if (!format_settings(folder))
        refuse("git cannot read %s, so nothing was undone: %s", folder, git_complaint());
    if (entry_exists(join_path(folder, "index.lock")) ||
        entry_exists(join_path(folder, "rebase-merge")) !=
            json_is_true(field(run->facts, "git.rebasing")))
        refuse(
            "git is at work in this worktree, so nothing was undone; finish or abort that first");
    const char *holder =
        branch && !equal(git_branch(folder), branch)
            ? git_says(folder, WORDS("for-each-ref", "--format=%(worktreepath)", branch))
            : NULL;
    if (holder && *holder)
        refuse("%s is now checked out in %s, so nothing was undone; switch away from it there",
               branch, holder);
}

/* Sets a ref, or removes it if `object` is NULL, once a branch holds what it had. */
static bool rewind_ref(const journal *run, const char *ref, const char *object) {
    const char *folder = start_of(run, "folder"), *now = git_object(folder, ref);
    if (now ? equal(now, object) : !object)
        return true;
    if (now) {
        const char *kept = format(KEPT_BRANCH "%s-undone-%.7s", run->id, now);
        if (!git_says(folder, WORDS("update-ref", kept, now)))
            return false;
        say("the commits that are undone stay on the branch %s", kept + strlen("refs/heads/"));
    }
    return git_says(folder, WORDS("update-ref", "--no-deref", "-m", "policy-launch undo",
                                  object ? ref : "-d", object ? object : ref));
}

static bool restore_state_file(const journal *run, const char *name) {
    const char *kept = format("%s/start/%s", run->folder, name);
    const char *path = join_path(start_of(run, "folder"), name);
    buffer contents = {0};
    if (!path_exists(kept))
        return remove_tree(path);
    return read_file(kept, &contents) && write_file(path, contents.bytes, contents.length, 0644);
}

bool rewind_repository(const journal *run) {
    const char *folder = start_of(run, "folder"), *branch = start_of(run, "branch");
    const char *head = start_of(run, "head"), *left = folder ? git_branch(folder) : NULL;
    if (!folder)
        return true;
    if (left && !equal(left, branch))
        say("the branch %s stays as the run left it", left + strlen("refs/heads/"));
    bool done = (left && branch) || rewind_ref(run, "HEAD", head);
    if (branch)
        done = done && rewind_ref(run, branch, head) &&
               git_says(folder, WORDS("symbolic-ref", "HEAD", branch));
    if (!done)
        return complain("git could not go back: %s", git_complaint());
    EACH (name, state_files().items)
        done &= restore_state_file(run, name);
    return done;
}
