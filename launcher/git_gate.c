/* See git_gate.h. The broker's profile pins the real git's repository and settings. */
#include "launcher/git_gate.h"
#include "base/files.h"
#include "tables/own/own.h"
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL_GIT "system-git"

#define LISTINGS WORDS("ls-files", "ls-tree", "diff-index")
#define WITHOUT_PATHSPECS WORDS("cat-file", "hash-object", "rev-parse")

static _Noreturn void deny(const char *reason) {
    say("%s", reason);
    exit(EXIT_NOT_PERMITTED);
}

child real_git(const char *const *first, const git_call *call) {
    const char *program = find_on_path(REAL_GIT);
    if (!program)
        deny("the git gate works only inside a broker that controls " REAL_GIT);
    strings argv = {0};
    push_string(&argv, program);
    push_strings(&argv, first);
    if (!call)
        return (child){.argv = argv.items};
    push_strings(&argv, call->options.items);
    for (size_t i = 0; i <= call->operands.count; i++) {
        if (i == call->before_dashes)
            push_string(&argv, "--");
        if (i < call->operands.count)
            push_string(&argv, call->operands.items[i]);
    }
    return (child){.argv = argv.items};
}

int run_real_git(const char *const *first, const git_call *call) {
    child git = real_git(first, call);
    return run_child(&git);
}

/* The real git is pinned to one repository, so a call that means another must not reach it. */
static void enter_folder(const git_call *call, const char *worktree) {
    EACH (folder, call->folders.items)
        if (*folder && chdir(folder) != 0)
            deny(format("git -C %s: %s", folder, strerror(errno)));
    const char *here = resolved_path(".");
    if (!is_inside(here, worktree))
        deny(format("in this sandbox git works only inside %s", worktree));
    const char *nested = nearest_repository(here, worktree);
    if (nested)
        deny(format("%s is a nested repository or submodule, where this sandbox has no git",
                    nested));
}

/* Nono lets git start no program; these keep it from trying, and failing for that. */
static strings with_safe_defaults(const git_call *call) {
    const char *subcommand = call->subcommand;
    strings words = {0};
    if (call->literal_pathspecs && is_among(subcommand, LISTINGS))
        push_string(&words, "--literal-pathspecs");
    push_string(&words, subcommand);
    if (is_among(subcommand, WORDS("diff", "log", "show")))
        push_strings(&words, WORDS("--no-ext-diff", "--no-textconv"));
    if (is_among(subcommand, WORDS("diff", "diff-index", "status")))
        push_string(&words, "--ignore-submodules=dirty");
    if (equal(subcommand, "blame"))
        push_string(&words, "--no-textconv");
    return words;
}

int run_git_gate(const char *worktree, const char *const *words) {
    git_call call;
    const char *fault = read_git_call(pg_own_policy(), words, &call);
    if (fault)
        deny(fault);
    if (!equal(call.subcommand, "version"))
        enter_folder(&call, worktree);
    if (call.literal_pathspecs && !is_among(call.subcommand, LISTINGS) &&
        !is_among(call.subcommand, WITHOUT_PATHSPECS))
        deny(format("git %s takes no --literal-pathspecs in this sandbox", call.subcommand));
    if (equal(call.subcommand, "restore") && !has_option(&call, WORDS("--staged", "-S")))
        deny("git restore needs --staged in this sandbox; to undo an edit: git show HEAD:PATH > "
             "PATH");

    bool index_only = has_option(&call, WORDS("-n", "--dry-run", "--cached"));
    if (equal(call.subcommand, "rm") && !index_only)
        return remove_files(&call);
    if (equal(call.subcommand, "mv") && !index_only)
        return move_files(&call, worktree);
    return run_real_git(with_safe_defaults(&call).items, &call);
}
