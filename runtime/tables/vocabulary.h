/* The words that policy files may use, each beside the constant that the tables store for it.
 * docs/programs.md and docs/policy.md say what they mean. */
#ifndef PG_VOCABULARY_H
#define PG_VOCABULARY_H

#include <stdbool.h>

/* What a program does with an operand or an option's value. */
#define PG_ROLES(X)                                                                                \
    X(ROLE_FLAG, "flag")                                                                           \
    X(ROLE_TEXT, "text")                                                                           \
    X(ROLE_GUESS, "guess")                                                                         \
    X(ROLE_PATH, "path")                                                                           \
    X(ROLE_NAME_OR_PATH, "name-or-path")                                                           \
    X(ROLE_REVISION, "revision")                                                                   \
    X(ROLE_BRANCH, "branch")                                                                       \
    X(ROLE_DATABASE, "database")                                                                   \
    X(ROLE_READ, "read")                                                                           \
    X(ROLE_READ_TREE, "read-tree")                                                                 \
    X(ROLE_FILE_FILTER, "file-filter")                                                             \
    X(ROLE_WRITE, "write")                                                                         \
    X(ROLE_APPEND, "append")                                                                       \
    X(ROLE_REFORMAT, "reformat")                                                                   \
    X(ROLE_EDIT, "edit")                                                                           \
    X(ROLE_COMPRESSED, "compressed")                                                               \
    X(ROLE_LIKELY_OUTPUT, "likely-output")                                                         \
    X(ROLE_ARCHIVE, "archive")                                                                     \
    X(ROLE_MEMBER, "member")                                                                       \
    X(ROLE_WRITE_TREE, "write-tree")                                                               \
    X(ROLE_WRITE_INTO, "write-into")                                                               \
    X(ROLE_UNPACK_INTO, "unpack-into")                                                             \
    X(ROLE_BUILD_OUTPUT, "build-output")                                                           \
    X(ROLE_MAKE_FOLDER, "make-folder")                                                             \
    X(ROLE_MAKE_ONE_FOLDER, "make-one-folder")                                                     \
    X(ROLE_MAKE_WORKTREE, "make-worktree")                                                         \
    X(ROLE_ATTRIBUTES, "attributes")                                                               \
    X(ROLE_DELETE, "delete")                                                                       \
    X(ROLE_DELETE_COMMITTED, "delete-committed")                                                   \
    X(ROLE_DELETE_FILE, "delete-file")                                                             \
    X(ROLE_DELETE_EMPTY, "delete-empty")                                                           \
    X(ROLE_COPY_FROM, "copy-from")                                                                 \
    X(ROLE_MOVE_FROM, "move-from")                                                                 \
    X(ROLE_LINK_FROM, "link-from")                                                                 \
    X(ROLE_COPY_TO, "copy-to")                                                                     \
    X(ROLE_COPY_ONTO, "copy-onto")                                                                 \
    X(ROLE_MIRROR_TO, "mirror-to")                                                                 \
    X(ROLE_REPLICA, "replica")                                                                     \
    X(ROLE_CHDIR, "chdir")                                                                         \
    X(ROLE_TEMP_FOLDER, "temp-folder")                                                             \
    X(ROLE_MOUNT, "mount")                                                                         \
    X(ROLE_URL, "url")                                                                             \
    X(ROLE_URL_SAVED, "url-saved")                                                                 \
    X(ROLE_ENDPOINT, "endpoint")                                                                   \
    X(ROLE_MESSAGE, "message")                                                                     \
    X(ROLE_DATA, "data")                                                                           \
    X(ROLE_SEND, "send")                                                                           \
    X(ROLE_SETTING, "setting")                                                                     \
    X(ROLE_REQUEST_ITEM, "request-item")                                                           \
    X(ROLE_ADDRESS, "address")                                                                     \
    X(ROLE_ASSIGN, "assign")                                                                       \
    X(ROLE_PLACEHOLDER, "placeholder")                                                             \
    X(ROLE_SEPARATOR, "separator")                                                                 \
    X(ROLE_ITEM_COUNT, "item-count")                                                               \
    X(ROLE_LINE_COUNT, "line-count")                                                               \
    X(ROLE_PROCESS, "process")                                                                     \
    X(ROLE_CODE, "code")                                                                           \
    X(ROLE_CODE_FILE, "code-file")                                                                 \
    X(ROLE_SHELL, "shell")                                                                         \
    X(ROLE_ALIAS, "alias")                                                                         \
    X(ROLE_TASK, "task")                                                                           \
    X(ROLE_OWN_TASK, "own-task")                                                                   \
    X(ROLE_TASK_PATTERN, "task-pattern")                                                           \
    X(ROLE_WORKSPACE_TASK, "workspace-task")                                                       \
    X(ROLE_PACKAGE, "package")                                                                     \
    X(ROLE_WORKSPACE, "workspace")                                                                 \
    X(ROLE_SECRET, "secret")                                                                       \
    /* Each of these takes its word and all that follow. */                                        \
    X(ROLE_SCRIPT, "script")                                                                       \
    X(ROLE_COMMAND, "command")                                                                     \
    X(ROLE_TASK_OR_COMMAND, "task-or-command")                                                     \
    X(ROLE_OWN_COMMAND, "own-command")                                                             \
    X(ROLE_SHELL_WORDS, "shell-words")                                                             \
    X(ROLE_CODE_WORDS, "code-words")                                                               \
    X(ROLE_COMMAND_PER_INPUT, "command-per-input")                                                 \
    X(ROLE_JOB_TEMPLATE, "job-template")                                                           \
    X(ROLE_FIND_EXPRESSION, "find-expression")

/* What a program prints. */
#define PG_OUTPUTS(X)                                                                              \
    X(OUTPUT_TEXT, "text")                                                                         \
    X(OUTPUT_SETUP, "setup")                                                                       \
    X(OUTPUT_CONTENTS, "contents")                                                                 \
    X(OUTPUT_SOME_LINES, "some-lines")                                                             \
    X(OUTPUT_MOST_LINES, "most-lines")                                                             \
    X(OUTPUT_EXCERPT, "excerpt")                                                                   \
    X(OUTPUT_ALL_FILES, "all-files")                                                               \
    X(OUTPUT_SOME_FILES, "some-files")                                                             \
    X(OUTPUT_ALL_NAMES, "all-names")                                                               \
    X(OUTPUT_NAME, "name")                                                                         \
    X(OUTPUT_TEMP_PATH, "temp-path")                                                               \
    X(OUTPUT_WORKTREE, "worktree")                                                                 \
    X(OUTPUT_GIT_FOLDER, "git-folder")                                                             \
    X(OUTPUT_DIRNAME, "dirname")                                                                   \
    X(OUTPUT_BASENAME, "basename")                                                                 \
    X(OUTPUT_ABSOLUTE_PATH, "absolute-path")                                                       \
    X(OUTPUT_PROGRAM_PATH, "program-path")                                                         \
    X(OUTPUT_TOOL_FOLDER, "tool-folder")                                                           \
    X(OUTPUT_PROCESSES, "processes")                                                               \
    X(OUTPUT_DOWNLOAD, "download")                                                                 \
    X(OUTPUT_RESPELLED, "respelled")                                                               \
    X(OUTPUT_DECODED, "decoded")                                                                   \
    X(OUTPUT_SECRET, "secret")                                                                     \
    X(OUTPUT_ENVIRONMENT, "environment")

enum {
    IS_GENERAL = 1,      /* it can do anything, so unknown code in it is refused */
    TAKES_ARGUMENTS = 2, /* the operands after inline code are the code's own */
    HAS_PROMPT = 4,      /* it reads code from a terminal */
    IS_FILE_DRIVEN = 8   /* a downloaded or decoded file of its code is refused unread */
};

/* The language of a program's code, code-file, code-words and script arguments. */
#define PG_LANGUAGES(X)                                                                            \
    X(LANGUAGE_NONE, "none", IS_GENERAL | TAKES_ARGUMENTS | HAS_PROMPT)                            \
    X(LANGUAGE_SHELL, "shell", IS_GENERAL | TAKES_ARGUMENTS | HAS_PROMPT)                          \
    X(LANGUAGE_PYTHON, "python", IS_GENERAL | TAKES_ARGUMENTS | HAS_PROMPT)                        \
    X(LANGUAGE_JAVASCRIPT, "javascript", IS_GENERAL | TAKES_ARGUMENTS | HAS_PROMPT)                \
    X(LANGUAGE_RUBY, "ruby", IS_GENERAL | TAKES_ARGUMENTS | HAS_PROMPT)                            \
    X(LANGUAGE_PERL, "perl", IS_GENERAL | TAKES_ARGUMENTS | HAS_PROMPT)                            \
    X(LANGUAGE_POWERSHELL, "powershell", IS_GENERAL | HAS_PROMPT)                                  \
    X(LANGUAGE_OTHER, "other", IS_GENERAL | HAS_PROMPT)                                            \
    X(LANGUAGE_POSTGRES, "postgres", HAS_PROMPT)                                                   \
    X(LANGUAGE_MYSQL, "mysql", HAS_PROMPT)                                                         \
    X(LANGUAGE_SQLITE, "sqlite", HAS_PROMPT)                                                       \
    X(LANGUAGE_MONGO, "mongo", HAS_PROMPT)                                                         \
    X(LANGUAGE_REDIS, "redis", HAS_PROMPT)                                                         \
    X(LANGUAGE_AWK, "awk", IS_FILE_DRIVEN)                                                         \
    X(LANGUAGE_SED, "sed", IS_FILE_DRIVEN)                                                         \
    X(LANGUAGE_PATCH, "patch", IS_GENERAL | IS_FILE_DRIVEN)                                        \
    X(LANGUAGE_EX, "ex", IS_FILE_DRIVEN)                                                           \
    X(LANGUAGE_JUST, "just", IS_FILE_DRIVEN)                                                       \
    X(LANGUAGE_MAKE, "make", IS_FILE_DRIVEN)

/* What the walker and the readers can notice, for rules to name under "finds". At most 32. */
#define PG_FINDINGS(X)                                                                             \
    X(FINDING_DOWNLOADED_CODE, "downloaded-code")                                                  \
    X(FINDING_DECODED_CODE, "decoded-code")                                                        \
    X(FINDING_FORK_BOMB, "fork-bomb")                                                              \
    X(FINDING_SOCKET_SHELL, "socket-shell")                                                        \
    X(FINDING_INTERACTIVE_SHELL, "interactive-shell")                                              \
    X(FINDING_SECRET_SENT, "secret-sent")                                                          \
    X(FINDING_SECRET_PRINTED, "secret-printed")                                                    \
    X(FINDING_PATH_OPERAND, "path-operand")                                                        \
    X(FINDING_REMOTE_HOST, "remote-host")                                                          \
    X(FINDING_LOCAL_ENDPOINT, "local-endpoint")                                                    \
    X(FINDING_DELETING_MUTATION, "deleting-mutation")                                              \
    X(FINDING_SHARED_PROCESS, "shared-process")                                                    \
    X(FINDING_IN_CONTAINER, "in-container")                                                        \
    X(FINDING_IN_SCRATCH, "in-scratch")                                                            \
    X(FINDING_MISSING_ENVIRONMENT, "missing-environment")                                          \
    X(FINDING_ENVIRONMENT_INPUT, "environment-input")                                              \
    X(FINDING_PUSHES_DEFAULT_BRANCH, "pushes-default-branch")                                      \
    X(FINDING_DROPS_DEFAULT_COMMITS, "drops-default-commits")                                      \
    X(FINDING_DATA_DROP, "data-drop")                                                              \
    X(FINDING_DATA_TRUNCATE, "data-truncate")                                                      \
    X(FINDING_DATA_DELETE_ALL, "data-delete-all")                                                  \
    X(FINDING_DATA_UPDATE_ALL, "data-update-all")

/* A command's "style": how it reads its arguments. */
#define PG_STYLES(X)                                                                               \
    X(STYLE_ABBREVIATIONS, "abbreviations")                                                        \
    X(STYLE_SINGLE_DASH, "single-dash")                                                            \
    X(STYLE_OPTIONS_FIRST, "options-first")                                                        \
    X(STYLE_BUNDLED, "bundled")                                                                    \
    X(STYLE_PLUS_OPTIONS, "plus-options")                                                          \
    X(STYLE_REMOTE_PATHS, "remote-paths")                                                          \
    X(STYLE_OWN_PATTERNS, "own-patterns")                                                          \
    X(STYLE_GREP, "grep")                                                                          \
    X(STYLE_RIPGREP, "ripgrep")                                                                    \
    X(STYLE_CUT, "cut")                                                                            \
    X(STYLE_CURL, "curl")                                                                          \
    X(STYLE_ON_HOST, "on-host")                                                                    \
    X(STYLE_IN_CONTAINER, "in-container")

/* A form's "repository": what it does to a git repository. At most 16. */
#define PG_REPOSITORY_ACTIONS(X)                                                                   \
    X(MOVES_WORK, "moves-work")                                                                    \
    X(SWITCHES, "switches")                                                                        \
    X(DISCARDS_TREE, "discards-tree")                                                              \
    X(DISCARDS_FILES, "discards-files")                                                            \
    X(UNSTAGES, "unstages")                                                                        \
    X(CLEANS, "cleans")                                                                            \
    X(CLEANS_IGNORED, "cleans-ignored")                                                            \
    X(REVERTS_EDITS, "reverts-edits")                                                              \
    X(DROPS_BRANCH, "drops-branch")                                                                \
    X(MOVES_BRANCH, "moves-branch")                                                                \
    X(DROPS_STASH, "drops-stash")                                                                  \
    X(DROPS_STASHES, "drops-stashes")                                                              \
    X(DROPS_WORKTREE, "drops-worktree")                                                            \
    X(FETCHES_REFS, "fetches")                                                                     \
    X(PUSHES, "pushes")

/* The shell's own commands that the walker models. policyc adds a row for each. */
#define PG_BUILTINS(X)                                                                             \
    X(BUILTIN_NONE, "")                                                                            \
    X(BUILTIN_CD, "cd")                                                                            \
    X(BUILTIN_CHDIR, "chdir") /* zsh's, like the next */                                           \
    X(BUILTIN_PRINT, "print")                                                                      \
    X(BUILTIN_PUSHD, "pushd")                                                                      \
    X(BUILTIN_POPD, "popd")                                                                        \
    X(BUILTIN_PWD, "pwd")                                                                          \
    X(BUILTIN_ECHO, "echo")                                                                        \
    X(BUILTIN_PRINTF, "printf")                                                                    \
    X(BUILTIN_EVAL, "eval")                                                                        \
    X(BUILTIN_SOURCE, "source")                                                                    \
    X(BUILTIN_DOT, ".")                                                                            \
    X(BUILTIN_TRAP, "trap")                                                                        \
    X(BUILTIN_EXEC, "exec")                                                                        \
    X(BUILTIN_COMMAND, "command")                                                                  \
    X(BUILTIN_BUILTIN, "builtin")                                                                  \
    X(BUILTIN_EXPORT, "export")                                                                    \
    X(BUILTIN_DECLARE, "declare")                                                                  \
    X(BUILTIN_TYPESET, "typeset")                                                                  \
    X(BUILTIN_LOCAL, "local")                                                                      \
    X(BUILTIN_READONLY, "readonly")                                                                \
    X(BUILTIN_UNSET, "unset")                                                                      \
    X(BUILTIN_READ, "read")                                                                        \
    X(BUILTIN_MAPFILE, "mapfile")                                                                  \
    X(BUILTIN_READARRAY, "readarray")                                                              \
    X(BUILTIN_GETOPTS, "getopts")                                                                  \
    X(BUILTIN_LET, "let")                                                                          \
    X(BUILTIN_SET, "set")                                                                          \
    X(BUILTIN_SHOPT, "shopt")                                                                      \
    X(BUILTIN_SHIFT, "shift")                                                                      \
    X(BUILTIN_ALIAS, "alias")                                                                      \
    X(BUILTIN_HASH, "hash")                                                                        \
    X(BUILTIN_TEST, "test")                                                                        \
    X(BUILTIN_BRACKET, "[")                                                                        \
    X(BUILTIN_COLON, ":")                                                                          \
    X(BUILTIN_TRUE, "true")                                                                        \
    X(BUILTIN_EXIT, "exit")                                                                        \
    X(BUILTIN_RETURN, "return")                                                                    \
    X(BUILTIN_BREAK, "break")                                                                      \
    X(BUILTIN_CONTINUE, "continue")

#define PG_CONSTANT(constant, ...) constant,
typedef enum { PG_ROLES(PG_CONSTANT) ROLE_COUNT } pg_role;
typedef enum { PG_OUTPUTS(PG_CONSTANT) OUTPUT_COUNT } pg_output;
typedef enum { PG_LANGUAGES(PG_CONSTANT) LANGUAGE_COUNT } pg_language;
typedef enum { PG_FINDINGS(PG_CONSTANT) FINDING_COUNT } pg_finding;
typedef enum { PG_STYLES(PG_CONSTANT) STYLE_COUNT } pg_style;
typedef enum { PG_REPOSITORY_ACTIONS(PG_CONSTANT) } pg_repository_action;
typedef enum { PG_BUILTINS(PG_CONSTANT) BUILTIN_COUNT } pg_builtin;

#define PG_TRAITS(constant, spelling, traits) traits,
static inline bool language_has(pg_language language, unsigned trait) {
    static const unsigned char traits[] = {PG_LANGUAGES(PG_TRAITS)};
    return (traits[language] & trait) != 0;
}

#define ROLE_TAKES_REST(role) ((role) >= ROLE_SCRIPT)

#endif
