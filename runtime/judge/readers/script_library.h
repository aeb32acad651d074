/* The modules, functions and methods that the script reader knows, as one table for each owner. */
#ifndef PG_SCRIPT_LIBRARY_H
#define PG_SCRIPT_LIBRARY_H

#include "judge/readers/code_text.h"

/* The types that have members, each with its table in script_library.c. The methods of the first
 * four take their receiver as the first argument. */
#define OWNERS(X)                                                                                  \
    X(TYPE_TEXT, text_methods)                                                                     \
    X(TYPE_PATH, path_methods)                                                                     \
    X(TYPE_LIST, list_methods)                                                                     \
    X(TYPE_SOCKET, socket_methods)                                                                 \
    X(TYPE_FUNCTION, function_members)                                                             \
    X(TYPE_ENVIRONMENT, environment_methods)                                                       \
    X(TYPE_DATABASE, database_methods)                                                             \
    X(TYPE_ALL_ROWS, all_rows_methods)                                                             \
    X(TYPE_PYTHON, python_globals)                                                                 \
    X(TYPE_JAVASCRIPT, javascript_globals)                                                         \
    X(TYPE_RUBY, ruby_globals)                                                                     \
    X(TYPE_PERL, perl_globals)                                                                     \
    X(TYPE_SIGILS, sigil_globals)                                                                  \
    X(TYPE_OS, os_module)                                                                          \
    X(TYPE_PATHS, paths_module)                                                                    \
    X(TYPE_NODE_PATHS, node_paths_module)                                                          \
    X(TYPE_SHUTIL, shutil_module)                                                                  \
    X(TYPE_NODE_FILES, node_files_module)                                                          \
    X(TYPE_RUBY_FILES, ruby_files_module)                                                          \
    X(TYPE_SPAWNING, spawning_module)                                                              \
    X(TYPE_PROCESS, process_module)                                                                \
    X(TYPE_TEMPORARY, temporary_module)                                                            \
    X(TYPE_HTTP, http_module)                                                                      \
    X(TYPE_CODECS, codecs_module)

#define OWNER_CONSTANT(constant, table) constant,
typedef enum {
    OWNERS(OWNER_CONSTANT) TYPE_CHOICE, /* any one of its items, as a loop's variable is */
    TYPE_ROUTINE,                       /* a function that the script defines */
    TYPE_PARAMETER,
    TYPE_CHILD, /* a process that the script started, or one of its streams */
    TYPE_BULK   /* text that grew too long to follow */
} object_type;

/* What a name stands for. `detail` qualifies it, as noted. */
typedef enum {
    /* Values: they need no call, and calling them changes nothing. */
    IS_OBJECT,    /* of type `detail` */
    IS_ARGUMENTS, /* after `detail` words that name the interpreter and the script */
    IS_HOME,
    IS_FOLDER,
    IS_SCRATCH,
    IS_TEMPORARY, /* a fresh path in scratch */
    IS_INPUT,
    IS_INTERPRETER,
    IS_WRITE_MODE,
    IS_OWNER,
    IS_PARENT,
    /* Functions that compute a value. */
    DO_SAME, /* the first argument */
    DO_SERIALIZE,
    DO_CONCATENATE,
    DO_FORMAT,
    DO_SPLIT,
    DO_JOIN,
    DO_INDEX,
    DO_JOIN_PATH, /* `detail`: an absolute part starts over */
    DO_PATH,
    DO_EXPAND_HOME,
    DO_DIRNAME,
    DO_SIBLING,
    DO_GLOB,
    DO_GLOB_BELOW, /* `detail`: at any depth */
    DO_LIST,       /* the names in a folder */
    DO_WALK,
    DO_APPEND, /* `detail`: the elements of a list */
    DO_GETENV,
    DO_DECODE, /* `detail`: only if a second argument names an encoding of bytes */
    DO_IMPORT,
    DO_INCLUDE,
    DO_EACH,
    DO_CONNECT,
    /* Functions that the judge hears of. */
    DO_USE,      /* the first argument, in the role `detail` */
    DO_USE_ALL,  /* every argument */
    DO_USE_REST, /* every argument but the first */
    DO_OPEN,
    DO_PERL_OPEN,
    DO_COPY, /* `detail`: the role of the source */
    DO_LINK,
    DO_SPAWN, /* `detail`: the second word is only the name that the program sees */
    DO_EVALUATE,
    DO_REQUEST,
    DO_DOWNLOAD,
    DO_TRANSMIT,
    DO_REDIRECT,
    DO_PRINT,
    DO_SQL,
    DO_DESTROY,   /* raises the finding `detail` */
    DO_UNFILTERED /* raises it if the first argument is missing or empty */
} action;

typedef struct {
    uint8_t length, action, detail;
    char name[25];
} member;

/* NULL if the owner has no such member. */
const member *pg_script_find(object_type owner, value name);

#endif
