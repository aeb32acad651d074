/* git rm and git mv, split between the real git and the gate. Left to itself, git follows a link
 * that the agent has put in a tracked folder's place, and so unlinks or renames inside .git. */
#include "launcher/files.h"
#include "launcher/git_gate.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* With the status of git's own fatal errors. */
static _Noreturn void die(const char *message) {
    say("%s", message);
    exit(128);
}

static int dry_run(const git_call *call) {
    return capture(real_git(WORDS(call->subcommand, "--dry-run"), call)).status;
}

/* The NUL-terminated entries that git prints. */
static list entries_from(command git) {
    output said = capture(git);
    if (said.status != 0)
        exit(said.status);
    list entries = {0};
    for (size_t at = 0; at < said.length; at += strlen(said.bytes + at) + 1)
        push(&entries, said.bytes + at);
    return entries;
}

int remove_files(const git_call *call) {
    int status = dry_run(call);
    if (status != 0)
        return status;
    list files =
        entries_from(real_git(WORDS("ls-files", "-z"), &(git_call){.operands = call->operands}));
    status = finish(start(real_git(WORDS("rm", "--cached", "--force"), call)));
    if (status != 0)
        return status;
    EACH (file, files.items) {
        if (remove(file) != 0 && errno != ENOENT) {
            say("git rm: cannot remove %s: %s", file, strerror(errno));
            status = EXIT_FAILURE;
        }
        for (const char *folder = parent_of(file); rmdir(folder) == 0;)
            folder = parent_of(folder);
    }
    return status;
}

/* As the index spells it: from the top of the worktree, with its last component not followed. */
static const char *index_path(const char *path, const char *worktree) {
    while (path[0] && path[1] && ends_with(path, "/"))
        path = parent_of(path);
    const char *full = join(resolved(parent_of(path)), name_of(path));
    if (!contains(worktree, full) || equal(worktree, full))
        die(format("git mv: %s is outside the worktree", path));
    return full + strlen(worktree) + 1;
}

/* Adds the `update-index --index-info` lines that move each entry at or below `from`. */
static void add_index_moves(const char *from, const char *to, FILE *moves) {
    command git = real_git(
        WORDS("ls-files", "-z", "--stage", "--full-name", "--", format(":(top,literal)%s", from)),
        NULL);
    EACH (entry, entries_from(git).items) { /* MODE OBJECT STAGE\tPATH */
        int fields = (int)strcspn(entry, "\t") + 1;
        fprintf(moves, "0%s%c", strchr(entry, ' '), '\0');
        fprintf(moves, "%.*s%s%s%c", fields, entry, to, entry + fields + strlen(from), '\0');
    }
}

static int move_file(const char *from, const char *to, const char *worktree) {
    char *lines = NULL;
    size_t length = 0;
    FILE *moves = open_memstream(&lines, &length);
    if (!moves)
        die("out of memory");
    add_index_moves(from, to, moves);
    fclose(moves);
    command update = real_git(WORDS("update-index", "-z", "--index-info"), NULL);
    update.input = input_from(lines, length);
    free(lines);

    const char *old = join(worktree, from), *new = join(worktree, to);
    if (rename(old, new) != 0)
        die(format("git mv: cannot rename %s to %s: %s", from, to, strerror(errno)));
    int status = finish(start(update));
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
        const char *to = index_path(into ? join(target, name_of(from)) : target, worktree);
        status = move_file(from, to, worktree);
    }
    return status;
}
