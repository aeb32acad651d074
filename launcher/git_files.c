/* git rm and git mv, split between the real git and the gate. Left to itself, git follows a link
 * that the agent has put in a tracked folder's place, and so unlinks or renames inside .git. */
#include "base/files.h"
#include "launcher/git_gate.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_GIT_FATAL = 128 };

static _Noreturn void die(const char *message) {
    say("%s", message);
    exit(EXIT_GIT_FATAL);
}

static int dry_run(const git_call *call) {
    child git = real_git(WORDS(call->subcommand, "--dry-run"), call);
    git.output = &(buffer){0};
    return run_child(&git);
}

/* The NUL-terminated entries that git prints. */
static strings entries_from(child git) {
    buffer said = {0};
    git.output = &said;
    int status = run_child(&git);
    if (status != 0)
        exit(status);
    strings entries = {0};
    for (size_t at = 0; at < said.length; at += strlen(said.bytes + at) + 1)
        push_string(&entries, said.bytes + at);
    return entries;
}

int remove_files(const git_call *call) {
    int status = dry_run(call);
    if (status != 0)
        return status;
    strings files =
        entries_from(real_git(WORDS("ls-files", "-z"), &(git_call){.operands = call->operands}));
    status = run_real_git(WORDS("rm", "--cached", "--force"), call);
    if (status != 0)
        return status;
    EACH (file, files.items) {
        if (remove(file) != 0 && errno != ENOENT) {
            say("git rm: cannot remove %s: %s", file, strerror(errno));
            status = EXIT_FAILURE;
        }
        for (const char *folder = parent_folder(file); rmdir(folder) == 0;)
            folder = parent_folder(folder);
    }
    return status;
}

/* As the index spells it: from the top of the worktree, with its last component not followed. */
static const char *index_path(const char *path, const char *worktree) {
    while (path[0] && path[1] && ends_with(path, "/"))
        path = parent_folder(path);
    const char *full = join_path(resolved_path(parent_folder(path)), base_name(path));
    if (!is_inside(full, worktree) || equal(worktree, full))
        die(format("git mv: %s is outside the worktree", path));
    return full + strlen(worktree) + 1;
}

/* The `update-index --index-info` lines that move each entry at or below `from`: one with the mode
 * 0, which removes it, and one that adds it at its new path. */
static buffer index_moves(const char *from, const char *to) {
    buffer moves = {0};
    child git = real_git(
        WORDS("ls-files", "-z", "--stage", "--full-name", "--", format(":(top,literal)%s", from)),
        NULL);
    EACH (entry, entries_from(git).items) { /* MODE OBJECT STAGE\tPATH */
        int fields = (int)strcspn(entry, "\t") + 1;
        append_format(&moves, "0%s%c", strchr(entry, ' '), '\0');
        append_format(&moves, "%.*s%s%s%c", fields, entry, to, entry + fields + strlen(from), '\0');
    }
    return moves;
}

static int move_file(const char *from, const char *to, const char *worktree) {
    buffer moves = index_moves(from, to);
    child update = real_git(WORDS("update-index", "-z", "--index-info"), NULL);
    update.input = &moves;

    const char *old = join_path(worktree, from), *new = join_path(worktree, to);
    if (rename(old, new) != 0)
        die(format("git mv: cannot rename %s to %s: %s", from, to, strerror(errno)));
    int status = run_child(&update);
    if (status != 0 && rename(new, old) != 0)
        say("git mv: %s has moved, but the index has not changed", from);
    return status;
}

int move_files(const git_call *call, const char *worktree) {
    int status = dry_run(call);
    if (status != 0 || call->operands.count < 2)
        return status;
    const char *target = call->operands.items[call->operands.count - 1];
    struct stat kind;
    bool into = lstat(target, &kind) == 0 && S_ISDIR(kind.st_mode);
    for (size_t i = 0; status == 0 && i + 1 < call->operands.count; i++) {
        const char *from = index_path(call->operands.items[i], worktree);
        const char *to = index_path(into ? join_path(target, base_name(from)) : target, worktree);
        status = move_file(from, to, worktree);
    }
    return status;
}
