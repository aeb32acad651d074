/* The command line of every subcommand. */
#ifndef PG_GUARD_OPTIONS_H
#define PG_GUARD_OPTIONS_H

#include "hosts/folder_records.h"
#include "hosts/hosts.h"

/* What a subcommand takes. Each takes --help. */
enum {
    TAKES_CWD = 1 << 0,
    TAKES_WORKTREE = 1 << 1,
    TAKES_JSON = 1 << 2,
    TAKES_MATCHES = 1 << 3,
    TAKES_ATTENDED = 1 << 4,
    TAKES_LINES = 1 << 5,
    TAKES_DRY_RUN = 1 << 6,
    TAKES_VERSION = 1 << 7,
    TAKES_GRANTS = 1 << 18,
    TAKES_ROOT = 1 << 16,
    TAKES_SAVE = 1 << 12,
    TAKES_HOST = 1 << 8,   /* at most one, among the options */
    TAKES_COMMAND = 1 << 9 /* all the words from the first that is no option */
};

typedef struct {
    const char *program;        /* argv[0] */
    const char *cwd, *worktree; /* NULL if not given, like the host and the command */
    const char *roots[MAX_GIVEN_FOLDERS];
    size_t root_count;
    const host_protocol *host;
    char **command; /* ends with NULL */
    bool grants, json, matches, attended, lines, dry_run, save, help, version;
} guard_options;

/* Reads the words after argv[0]. On a fault it complains with `usage_status`, and returns false. */
bool read_options(int argc, char **argv, unsigned takes, int usage_status, guard_options *options);

#endif
