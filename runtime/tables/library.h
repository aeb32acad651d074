/* The words of script libraries (docs/libraries.md), each beside the constant that the tables store
 * for it. A KEY_MEMBER key maps an object's type and a name to a meaning. */
#ifndef PG_LIBRARY_H
#define PG_LIBRARY_H

#include <stdint.h>

/* The objects that the readers know by themselves. */
#define PG_SCRIPT_TYPES(X)                                                                         \
    X(TYPE_TEXT, "text")                                                                           \
    X(TYPE_PATH, "path")                                                                           \
    X(TYPE_LIST, "list")                                                                           \
    X(TYPE_SOCKET, "socket")                                                                       \
    X(TYPE_FUNCTION, "function")                                                                   \
    X(TYPE_ENVIRONMENT, "environment")                                                             \
    X(TYPE_DATABASE, "database")                                                                   \
    X(TYPE_ALL_ROWS, "all-rows")                                                                   \
    X(TYPE_PYTHON, "python")                                                                       \
    X(TYPE_JAVASCRIPT, "javascript")                                                               \
    X(TYPE_RUBY, "ruby")                                                                           \
    X(TYPE_PERL, "perl")                                                                           \
    X(TYPE_SIGILS, "sigils")                                                                       \
    X(TYPE_OTHER, "other")

#define PG_TYPE_CONSTANT(constant, spelling) constant,
enum {
    PG_SCRIPT_TYPES(PG_TYPE_CONSTANT)
    /* These have no members. */
    TYPE_CHOICE,  /* any one of its items, as a loop's variable is */
    TYPE_ROUTINE, /* a function that the script defines */
    TYPE_PARAMETER,
    TYPE_CHILD, /* a process that the script started, or one of its streams */
    TYPE_BULK,  /* text that grew too long to follow */
    /* Every other object of a library is a module. policyc numbers them from here. */
    TYPE_FIRST_MODULE
};
typedef uint32_t pg_script_type;

/* A module's "call", "index" and "element" are members with these names, which no library can
 * spell: spaces separate its names. */
#define PG_MEMBER_CALL "its call"
#define PG_MEMBER_INDEX "its index"
#define PG_MEMBER_ELEMENT "its element"

/* What the names under "other" are made of. */
#define PG_OTHER_NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:"

typedef enum {
    ACTION_VALUE,    /* needs no call, and calling it changes nothing */
    ACTION_COMPUTES, /* a function that only gives a value */
    ACTION_JUDGED    /* a function that the judge hears of */
} pg_action_kind;

/* Those without a word take a detail, as noted. */
#define PG_ACTIONS(X)                                                                              \
    X(IS_OBJECT, NULL, ACTION_VALUE) /* its type */                                                \
    X(IS_SELF, "self", ACTION_VALUE)                                                               \
    X(IS_ARGUMENTS, "arguments", ACTION_VALUE)                                                     \
    X(IS_ARGV, "argv", ACTION_VALUE)                                                               \
    X(IS_HOME, "home", ACTION_VALUE)                                                               \
    X(IS_HOME_PATH, "home-path", ACTION_VALUE)                                                     \
    X(IS_CWD, "cwd", ACTION_VALUE)                                                                 \
    X(IS_CWD_PATH, "cwd-path", ACTION_VALUE)                                                       \
    X(IS_SCRATCH, "scratch", ACTION_VALUE)                                                         \
    X(IS_TEMP_PATH, "temp-path", ACTION_VALUE)                                                     \
    X(IS_INPUT, "input", ACTION_VALUE)                                                             \
    X(IS_INTERPRETER, "interpreter", ACTION_VALUE)                                                 \
    X(IS_ENV_FILE, "env-file", ACTION_VALUE)                                                       \
    X(IS_WRITE_MODE, "write-mode", ACTION_VALUE)                                                   \
    X(DO_PARENT, "parent", ACTION_COMPUTES)                                                        \
    X(DO_SAME, "same", ACTION_COMPUTES)                                                            \
    X(DO_LIST, "list", ACTION_COMPUTES)                                                            \
    X(DO_PAIRS, "pairs", ACTION_COMPUTES)                                                          \
    X(DO_SERIALIZE, "serialize", ACTION_COMPUTES)                                                  \
    X(DO_CONCATENATE, "concatenate", ACTION_COMPUTES)                                              \
    X(DO_FORMAT, "format", ACTION_COMPUTES)                                                        \
    X(DO_SPLIT, "split", ACTION_COMPUTES)                                                          \
    X(DO_JOIN, "join", ACTION_COMPUTES)                                                            \
    X(DO_GET, "get", ACTION_COMPUTES)                                                              \
    X(DO_JOIN_PATH, "join-path", ACTION_COMPUTES)                                                  \
    X(DO_RESOLVE_PATH, "resolve-path", ACTION_COMPUTES)                                            \
    X(DO_MAKE_PATH, "make-path", ACTION_COMPUTES)                                                  \
    X(DO_EXPAND_HOME, "expand-home", ACTION_COMPUTES)                                              \
    X(DO_DIRNAME, "dirname", ACTION_COMPUTES)                                                      \
    X(DO_SIBLING, "sibling", ACTION_COMPUTES)                                                      \
    X(DO_GLOB, "glob", ACTION_COMPUTES)                                                            \
    X(DO_GLOB_BELOW, "glob-below", ACTION_COMPUTES)                                                \
    X(DO_GLOB_DEEP, "glob-deep", ACTION_COMPUTES)                                                  \
    X(DO_LIST_NAMES, "list-names", ACTION_COMPUTES)                                                \
    X(DO_WALK, "walk", ACTION_COMPUTES)                                                            \
    X(DO_APPEND, "append", ACTION_COMPUTES)                                                        \
    X(DO_EXTEND, "extend", ACTION_COMPUTES)                                                        \
    X(DO_GETENV, "getenv", ACTION_COMPUTES)                                                        \
    X(DO_DECODE, "decode", ACTION_COMPUTES)                                                        \
    X(DO_DECODE_NAMED, "decode-named", ACTION_COMPUTES)                                            \
    X(DO_IMPORT, "import", ACTION_COMPUTES)                                                        \
    X(DO_INCLUDE, "include", ACTION_COMPUTES)                                                      \
    X(DO_EACH, "each", ACTION_COMPUTES)                                                            \
    X(DO_CONNECT, "connect", ACTION_COMPUTES)                                                      \
    X(DO_CONNECT_FILE, "connect-file", ACTION_COMPUTES)                                            \
    X(DO_USE, NULL, ACTION_JUDGED)          /* in `roles`: one an argument, up to ROLE_FLAG */     \
    X(DO_USE_REPEATED, NULL, ACTION_JUDGED) /* likewise; the last is that of all the rest */       \
    X(DO_OPEN, "open", ACTION_JUDGED)                                                              \
    X(DO_PERL_OPEN, "perl-open", ACTION_JUDGED)                                                    \
    X(DO_COPY, "copy", ACTION_JUDGED)                                                              \
    X(DO_COPY_TREE, "copy-tree", ACTION_JUDGED)                                                    \
    X(DO_MOVE, "move", ACTION_JUDGED)                                                              \
    X(DO_SPAWN, "spawn", ACTION_JUDGED)                                                            \
    X(DO_EXEC, "exec", ACTION_JUDGED)                                                              \
    X(DO_EVALUATE, "evaluate", ACTION_JUDGED)                                                      \
    X(DO_REQUEST, "request", ACTION_JUDGED)                                                        \
    X(DO_DELETE_REQUEST, "delete-request", ACTION_JUDGED)                                          \
    X(DO_DOWNLOAD, "download", ACTION_JUDGED)                                                      \
    X(DO_TRANSMIT, "transmit", ACTION_JUDGED)                                                      \
    X(DO_REDIRECT, "redirect", ACTION_JUDGED)                                                      \
    X(DO_PRINT, "print", ACTION_JUDGED)                                                            \
    X(DO_SQL, "sql", ACTION_JUDGED)                                                                \
    X(DO_RAISE, NULL, ACTION_JUDGED)            /* a finding */                                    \
    X(DO_RAISE_UNFILTERED, NULL, ACTION_JUDGED) /* likewise */

#define PG_ACTION_CONSTANT(constant, spelling, kind) constant,
typedef enum { PG_ACTIONS(PG_ACTION_CONSTANT) ACTION_COUNT } pg_action;

static inline pg_action_kind pg_kind_of_action(pg_action action) {
#define PG_ACTION_KIND(constant, spelling, kind) kind,
    static const uint8_t kinds[] = {PG_ACTIONS(PG_ACTION_KIND)};
    return (pg_action_kind)kinds[action];
}

/* What a name in a script stands for. */
typedef struct {
    pg_action action;
    uint32_t detail;
} pg_meaning;

/* A meaning as a key's target, and back. */
#define PG_MEANING(action, detail) ((uint32_t)(detail) << 8 | (action))
static inline pg_meaning pg_meaning_of(uint32_t target) {
    return (pg_meaning){(pg_action)(target & 255), target >> 8};
}

#endif
