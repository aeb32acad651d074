/* See git.h. */
#include "launcher/git.h"
#include "base/child.h"
#include "launcher/places.h"
#include <string.h>

/* A folder that exists, and in which git finds none of the index's files to filter. */
#define NO_WORKTREE "/proc/sys/fs"

static const char *complaint = "";

bool git_succeeds(const char *git_folder, const char *const *words, const buffer *input,
                  buffer *output) {
    strings argv = {0};
    push_strings(&argv, WORDS(SYSTEM_GIT, "-c", "core.hooksPath=/dev/null", "-c",
                              "core.fsmonitor=false", "-c", "log.showSignature=false"));
    push_strings(&argv, words);
    buffer errors = {0};
    int status = run_child(&(child){
        .argv = argv.items,
        .environment = WORDS(
            format("HOME=%s", real_home()), format("XDG_CONFIG_HOME=%s", config_home()),
            format("GIT_DIR=%s", git_folder), format("GIT_WORK_TREE=%s", NO_WORKTREE),
            "GIT_ALLOW_PROTOCOL=none", "GIT_NO_REPLACE_OBJECTS=1", "GIT_LITERAL_PATHSPECS=1",
            "GIT_COMMITTER_NAME=policy-launch", "GIT_COMMITTER_EMAIL=policy-launch@localhost"),
        .folder = NO_WORKTREE,
        .input = input ? input : &(buffer){0},
        .output = output ? output : &(buffer){0},
        .errors = &errors});
    if (status != 0)
        complaint = copy_text(errors.bytes, strcspn(errors.bytes, "\n"));
    return status == 0;
}

const char *git_says(const char *git_folder, const char *const *words) {
    buffer said = {0};
    if (!git_succeeds(git_folder, words, NULL, &said))
        return NULL;
    return copy_text(said.bytes, said.length - ends_with(said.bytes, "\n"));
}

strings git_lines(const char *git_folder, const char *const *words, char separator) {
    buffer said = {0};
    strings lines = {0};
    if (!git_succeeds(git_folder, words, NULL, &said))
        return lines;
    for (char *line = said.bytes, *end;
         (end = memchr(line, separator, said.length - (size_t)(line - said.bytes)));
         line = end + 1) {
        *end = '\0';
        push_string(&lines, line);
    }
    return lines;
}

const char *git_complaint(void) {
    return complaint;
}

const char *git_object(const char *git_folder, const char *name) {
    return git_says(git_folder,
                    WORDS("rev-parse", "--quiet", "--verify", "--end-of-options", name));
}

const char *git_branch(const char *git_folder) {
    return git_says(git_folder, WORDS("symbolic-ref", "--quiet", "HEAD"));
}
