/* See git_gate.h. The broker's profile pins the real git's repository and settings. */
#include "launcher/git_gate.h"
#include "launcher/files.h"
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL_GIT "system-git"

enum { EXIT_NOT_PERMITTED = 126 }; /* as for Nono's own refusals */

static _Noreturn void deny(const char *reason) {
    say("%s", reason);
    exit(EXIT_NOT_PERMITTED);
}

command real_git(const char *const *first, const git_call *call) {
    const char *program = find_program(REAL_GIT);
    if (!program)
        deny("the git gate works only inside a broker that controls " REAL_GIT);
    list argv = {0};
    push(&argv, program);
    push_all(&argv, first);
    if (!call)
        return (command){.argv = argv.items};
    push_all(&argv, call->options.items);
    for (size_t i = 0; i <= call->operands.count; i++) {
        if (i == call->before_dashes)
            push(&argv, "--");
        if (i < call->operands.count)
            push(&argv, call->operands.items[i]);
    }
    return (command){.argv = argv.items};
}

/* The real git is pinned to one repository, so a call that means another must not reach it. */
static void enter_folder(const git_call *call, const char *worktree) {
    EACH (folder, call->folders.items)
        if (*folder && chdir(folder) != 0)
            deny(format("git -C %s: %s", folder, strerror(errno)));
    const char *here = resolved(".");
    if (!contains(worktree, here))
        deny(format("in this sandbox git works only inside %s", worktree));
    for (; !equal(here, worktree); here = parent_of(here))
        if (exists(join(here, ".git")))
            deny(format("%s is a nested repository or submodule, where this sandbox has no git",
                        here));
}

/* Nono lets git start no program; these keep it from trying, and failing for that. */
static list with_safe_defaults(const char *subcommand) {
    list words = {0};
    push(&words, subcommand);
    if (among(subcommand, WORDS("diff", "log", "show")))
        push_all(&words, WORDS("--no-ext-diff", "--no-textconv"));
    if (among(subcommand, WORDS("diff", "status")))
        push(&words, "--ignore-submodules=dirty");
    if (equal(subcommand, "blame"))
        push(&words, "--no-textconv");
    return words;
}

int run_git_gate(const char *worktree, const char *const *words) {
    git_call call;
    const char *fault = read_git_call(&pg_compiled_policy, words, &call);
    if (fault)
        deny(fault);
    if (!equal(call.subcommand, "version"))
        enter_folder(&call, worktree);
    if (equal(call.subcommand, "restore") && !has_option(&call, WORDS("--staged", "-S")))
        deny("git restore needs --staged in this sandbox; to undo an edit: git show HEAD:PATH > "
             "PATH");

    bool index_only = has_option(&call, WORDS("-n", "--dry-run", "--cached"));
    if (equal(call.subcommand, "rm") && !index_only)
        return remove_files(&call);
    if (equal(call.subcommand, "mv") && !index_only)
        return move_files(&call, worktree);
    return finish(start(real_git(with_safe_defaults(call.subcommand).items, &call)));
}
