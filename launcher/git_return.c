/* The gate between the agent's copy and the user's repository; see git_copy.h.
 *
 * It lets through new branches, tags and stashes, and commits on top of the run's own branch. Any
 * other change to a ref is kept under a name of the run's, so nothing is lost on either side. */
#include "base/files.h"
#include "launcher/git.h"
#include "launcher/git_copy.h"
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *copy, *folder, *id;
    json_t *start;
    json_t *refused;
} crossing;

static void keep_plain_files(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        unlink(path);
        return;
    }
    chmod(path, S_IRWXU);
    if (S_ISDIR(status.st_mode))
        EACH (name, folder_names(path).items)
            keep_plain_files(join_path(path, name));
}

static bool put(const crossing *at, const char *name, const char *text) {
    return create_file(join_path(at->copy, name), text, strlen(text), PRIVATE_FILE_MODE);
}

/* Leaves only data: no setting, hook, link or pointer to another repository. */
static bool disarm(const crossing *at) {
    const char *history = text_field(at->start, "history"), *needed = format_settings(at->folder);
    if (!needed)
        return complain("git cannot read %s: %s", at->folder, git_complaint());
    keep_plain_files(at->copy);
    bool done = true;
    EACH (name, folder_names(at->copy).items)
        if (!is_among(name, WORDS("HEAD", "index", "packed-refs", "refs", "logs", "objects")) &&
            !is_among(name, PENDING_MERGE_FILES) && !starts_with(name, "sharedindex."))
            done &= remove_tree(join_path(at->copy, name));
    const char *shallow = read_regular_file(join_path(history, "shallow"), NULL);
    return done && (!is_folder(join_path(at->copy, "objects")) ||
                    (remove_tree(join_path(at->copy, "objects/info")) &&
                     put(at, "objects/info/alternates", format("%s/objects\n", history)) &&
                     put(at, "config", needed) && (!shallow || put(at, "shallow", shallow))));
}

static const char *at_start(const crossing *at, const char *ref) {
    return json_string_value(json_object_get(field(at->start, "refs"), ref));
}

static void hold_back(const crossing *at, const char *what) {
    json_array_append_new(at->refused, json_string(printable(what)));
}

/* The refs that are new or have moved, each with its object. */
static json_t *changed_refs(const crossing *at) {
    json_t *changed = json_object(), *left = json_deep_copy(field(at->start, "refs")), *unused;
    EACH (line,
          git_lines(at->copy, WORDS("for-each-ref", "--format=%(objectname) %(refname)"), '\n')
              .items) {
        const char *object = copy_text(line, strcspn(line, " ")), *ref = line + strlen(object) + 1;
        json_object_del(left, ref);
        if (!equal(object, at_start(at, ref)) && !equal(ref, "refs/stash"))
            json_object_set_new_nocheck(changed, ref, json_string(object));
    }
    const char *ref;
    json_object_foreach (left, ref, unused)
        hold_back(at, format("deleting %s", ref));
    return changed;
}

/* The receiving git hashes and checks every object, so none can pass for one of the user's. */
static bool send_objects(const crossing *at, strings tips) {
    buffer wanted = {0}, pack = {0};
    EACH (tip, tips.items)
        append_format(&wanted, "%s\n", tip);
    if (text_field(at->start, "head"))
        append_format(&wanted, "^%s\n", text_field(at->start, "head"));
    enum { EMPTY_PACK = 12 + 32 };
    return git_succeeds(at->copy, WORDS("pack-objects", "--quiet", "--revs", "--local", "--stdout"),
                        &wanted, &pack) &&
           (pack.length <= EMPTY_PACK ||
            git_succeeds(at->folder, WORDS("index-pack", "--strict", "--stdin"), &pack, NULL));
}

/* Only if the ref is at `old`, which is NULL for one that must not exist, or at `object` already.
 */
static bool move_ref(const crossing *at, const char *ref, const char *object, const char *old) {
    return git_says(at->folder,
                    WORDS("update-ref", "--no-deref", "-m", format("policy-launch: run %s", at->id),
                          ref, object, old ? old : "")) ||
           equal(git_says(at->folder, WORDS("show-ref", "--verify", "--hash", ref)), object);
}

static bool admit(const crossing *at, const char *ref, const char *object) {
    const char *old = at_start(at, ref);
    if (equal(ref, text_field(at->start, "branch")))
        return (!old || git_says(at->folder, WORDS("merge-base", "--is-ancestor", old, object))) &&
               move_ref(at, ref, object, old);
    if (old || !(starts_with(ref, "refs/heads/") || starts_with(ref, "refs/tags/")))
        return false;
    /* A tag named main, or a branch named origin/main, would change what the user's name means. */
    const char *meant = git_object(at->folder, strchr(ref + strlen("refs/"), '/') + 1);
    return (!meant || equal(meant, object)) && move_ref(at, ref, object, NULL);
}

/* Returns whether the worktree can be on `branch`, which is where the agent left it. */
static bool return_refs(const crossing *at, json_t *changed, const char *branch, bool *kept) {
    bool usable = equal(branch, text_field(at->start, "branch"));
    const char *ref;
    json_t *value;
    json_object_foreach (changed, ref, value) {
        const char *object = json_string_value(value);
        bool admitted = admit(at, ref, object);
        if (equal(ref, branch))
            usable = admitted;
        if (admitted)
            continue;
        const char *aside = format(KEPT_REFS "%s/%s", at->id, ref + strlen("refs/"));
        *kept &= move_ref(at, aside, object, NULL);
        hold_back(at, format("moving %s to %.12s, which is kept as %s", ref, object, aside));
    }
    return usable;
}

static bool is_free(const crossing *at, const char *branch, const char *head) {
    return starts_with(branch, "refs/heads/") &&
           equal(git_says(at->folder,
                          WORDS("for-each-ref", "--format=%(objectname)%(worktreepath)", branch)),
                 head);
}

/* The worktree's files are as the agent's HEAD left them, so the user's HEAD must follow. */
static bool return_head(const crossing *at, const char *branch, const char *head, bool usable) {
    if (!branch && !field(at->start, "branch") &&
        git_says(at->folder,
                 WORDS("merge-base", "--is-ancestor", text_field(at->start, "head"), head)))
        return git_says(at->folder, WORDS("update-ref", "--no-deref", "HEAD", head));
    if (!usable && !(branch && is_free(at, branch, head))) {
        branch = format(KEPT_BRANCH "%s", at->id);
        if (!move_ref(at, branch, head, NULL))
            return false;
        hold_back(at, format("the run's last HEAD, so the worktree is now on the new branch %s",
                             branch + strlen("refs/heads/")));
    }
    return equal(git_branch(at->folder), branch) ||
           git_says(at->folder, WORDS("symbolic-ref", "HEAD", branch));
}

static bool return_stashes(const crossing *at, strings stashes) {
    strings known = git_lines(at->folder, WORDS("rev-list", "--walk-reflogs", "refs/stash"), '\n');
    bool done = true;
    for (size_t i = stashes.count; i-- > 0;)
        done &= is_among(stashes.items[i], known.items) ||
                git_says(at->folder, WORDS("update-ref", "--create-reflog", "-m",
                                           format("left by policy-launch run %s", at->id),
                                           "refs/stash", stashes.items[i]));
    return done;
}

static bool return_index(const crossing *at, const char *tree) {
    EACH (name, PENDING_MERGE_FILES)
        if (!entry_exists(join_path(at->copy, name)))
            unlink(join_path(at->folder, name));
    return equal(git_says(at->folder, WORDS("write-tree")), tree) ||
           git_says(at->folder, WORDS("read-tree", "--reset", tree));
}

static bool cross(const crossing *at) {
    const char *branch = git_branch(at->copy), *head = git_object(at->copy, "HEAD^{commit}");
    if (!branch && !head) {
        hold_back(at, "destroying the git directory; commits of the run, if any, went with it");
        return true;
    }
    json_t *changed = changed_refs(at), *value;
    bool moved =
        head &&
        !(equal(head, text_field(at->start, "head")) &&
          (branch ? equal(branch, text_field(at->start, "branch")) : !field(at->start, "branch")));
    /* An index with conflicts has no tree. The files keep their markers. */
    const char *tree =
        entry_exists(join_path(at->copy, "index")) ? git_says(at->copy, WORDS("write-tree")) : NULL;
    if (!tree && moved)
        tree = git_object(at->copy, "HEAD^{tree}");
    if (!moved && equal(tree, text_field(at->start, "tree")))
        tree = NULL;
    strings stashes = git_lines(at->copy, WORDS("rev-list", "--walk-reflogs", "refs/stash"), '\n');

    strings tips = {0};
    push_strings(&tips, WORDS(moved ? head : NULL));
    const char *ref;
    json_object_foreach (changed, ref, value)
        push_string(&tips, json_string_value(value));
    json_object_set_new(at->start, "tips", json_list(tips.items));
    /* The guard's saved copies may rest on commits that the agent has since dropped. */
    push_strings(&tips,
                 git_lines(at->copy, WORDS("rev-list", "--walk-reflogs", "HEAD"), '\n').items);
    push_strings(&tips, stashes.items);
    push_strings(&tips, WORDS(tree));
    if (!tips.count)
        return true;
    bool kept = send_objects(at, tips);
    bool usable = kept && return_refs(at, changed, branch, &kept);
    return (kept && return_stashes(at, stashes) &&
            (!moved || return_head(at, branch, head, usable)) &&
            (!tree || return_index(at, tree))) ||
           complain("git could not take the run's work: %s", git_complaint());
}

bool return_work(const char *copy, json_t *start, const char *id, json_t *refused) {
    crossing at = {copy, text_field(start, "folder"), id, start, refused};
    return disarm(&at) && cross(&at);
}
