/* libpolicyguard: judges one tool call against a policy that policyc compiled.
 *
 * pg_judge is a pure function of its arguments and of what the caller's probe and world answer. It
 * has no heap, globals, clock or I/O, so threads may call it at once, each with its own scratch. */
#ifndef POLICYGUARD_H
#define POLICYGUARD_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PG_VERSION "0.1.0"

/* Past any of these the verdict is deny, with the rule input.limit. */
#define PG_MAX_COMMAND (1 << 20) /* bytes in a command */
#define PG_MAX_PATH 4096         /* bytes in a path that is written, deleted or given to a tool */
#define PG_MAX_NESTING 64        /* compound commands, substitutions, wrappers and calls */

/* Scratch that holds any command up to PG_MAX_COMMAND. Only what is used is touched: a usual call
 * needs a few KiB. Less is safe: a call that does not fit is refused with input.limit. */
#define PG_SCRATCH_SIZE ((size_t)96 << 20)

#define PG_MAX_NOTE 256   /* bytes in a verdict's path, and in its roots */
#define PG_MAX_ORIGIN 256 /* bytes in a verdict's origin; a longer one loses its start */

typedef struct pg_policy pg_policy;

/* Defined by the tables that policyc writes. */
extern const pg_policy pg_compiled_policy;

/* Bytes that need no terminator. */
typedef struct {
    const char *bytes;
    size_t length;
} pg_text;

/* Strictest first, so that a zeroed verdict is deny. */
typedef enum { PG_DENY, PG_ASK, PG_ALLOW } pg_decision;

typedef enum {
    PG_TOOL_SHELL,  /* input is a bash command */
    PG_TOOL_READ,   /* input is a path; a leading ~ is HOME, and nothing else is expanded */
    PG_TOOL_WRITE,  /* likewise */
    PG_TOOL_EDIT,   /* likewise; a read too, since an edit shows the lines around it */
    PG_TOOL_DELETE, /* likewise */
    PG_TOOL_SEARCH, /* input is a file or folder whose contents are searched, narrowed by `glob` */
    PG_TOOL_FETCH,  /* input is a URL */
    PG_TOOL_NAMED   /* input is the name of an MCP tool */
} pg_tool;

typedef enum {
    PG_EFFECT_READ = 1,
    PG_EFFECT_WRITE = 2,
    PG_EFFECT_DELETE = 4,
    PG_EFFECT_EXEC = 8,
    PG_EFFECT_SEND = 16
} pg_effect;

/* One readlink(2) of an absolute path: the length of the link's target, written to `target`
 * without a terminator, or one of these two. */
enum { PG_PROBE_MISSING = -1, PG_PROBE_NO_LINK = 0 };
typedef long pg_probe(void *context, const char *path, char *target, size_t capacity);

typedef enum {
    PG_FILE_UNKNOWN,
    PG_FILE_MISSING,
    PG_FILE_REGULAR,
    PG_FILE_FOLDER,
    PG_FILE_LINK,
    PG_FILE_OTHER
} pg_file_kind;

typedef struct {
    pg_file_kind kind;
    unsigned mode;
    size_t size;
    long long modified, changed; /* nanoseconds since 1970 */
    unsigned long long device, inode;
} pg_file;

enum { PG_LIST_TOO_LONG = -2 };

/* What the judge may ask of the machine, where a verdict depends on it. Paths are absolute. Each
 * `long` is the number of bytes written, or negative for "unknown", which gives the verdict of the
 * call's text alone. No member may be NULL. */
typedef struct {
    pg_file (*inspect)(void *context, const char *path); /* as lstat(2) */
    long (*read)(void *context, const char *path, char *bytes, size_t capacity);

    /* Each entry is its pg_file_kind in one byte, its name and a NUL. A missing folder has none.
     * PG_LIST_TOO_LONG if they do not fit, or are more than `most`. */
    long (*list)(void *context, const char *path, char *entries, size_t capacity, size_t most);

    /* What git prints, if it succeeds. It must run with core.fsmonitor off, and take no lock. */
    long (*git)(void *context, const char *folder, const char *const *arguments, char *output,
                size_t capacity);

    const char *const *(*environment)(void *context); /* each NAME=value, and then NULL */
    long long (*now)(void *context);                  /* on the clock of a pg_file's times */
} pg_world;

/* In reported text, these bytes stand for what is decided at run time. UTF-8 has neither. */
#define PG_UNKNOWN_TEXT '\xff' /* anything */
#define PG_UNKNOWN_NAME '\xfe' /* a piece of a file name, such as $$ */

typedef struct {
    pg_text text;
    bool known; /* false if the text holds either byte above */
} pg_word;

/* How much an effect's path stands for. With none of these it is one name. */
enum {
    PG_SHAPE_PATTERN = 1,       /* its *, ? and [ ] match names */
    PG_SHAPE_TREE = 2,          /* all that lies below it too */
    PG_SHAPE_ANY_DEPTH = 4,     /* its last component may lie at any depth */
    PG_SHAPE_PARTLY_UNKNOWN = 8 /* it holds either byte above */
};

/* What is gone afterwards, if the path names anything now. */
typedef enum {
    PG_LOSS_NONE,     /* it is read, appended to, or removed only if it is empty */
    PG_LOSS_CONTENTS, /* the name stays */
    PG_LOSS_ALL,
    PG_LOSS_RENAMED /* the name alone: the contents stay in the worktree */
} pg_loss;

typedef enum { PG_PLACE_HERE, PG_PLACE_CONTAINER, PG_PLACE_REMOTE } pg_place;

/* One thing that a call would do to one path. */
typedef struct {
    pg_text path;     /* resolved: absolute, or beginning with unknown text */
    unsigned effects; /* pg_effect bits */
    unsigned shape;
    pg_loss loss;
    pg_place place;
    pg_text file; /* the script or task file that does it; empty if the call itself does */
    unsigned line;
} pg_effect_record;

typedef enum {
    PG_SAVE_FILES,    /* the file, link or tree at `path` */
    PG_SAVE_DATABASE, /* a SQLite file, with its journal */
    PG_SAVE_STAGED,   /* the index's versions of the files at or below `path` */
    PG_SAVE_REF,      /* the commits of the ref `name` in the repository at `path` */
    PG_SAVE_STASH     /* the stash entry `name` there; all of them if it is empty */
} pg_save_kind;

/* Something in a root that the call may destroy. `path` is resolved, and has no wildcards. */
typedef struct {
    pg_save_kind kind;
    pg_text root, path, name;
} pg_save;

/* Why a value may be one that should not be stored. */
typedef enum {
    PG_USE_SECRET,    /* an argument with the role `secret` */
    PG_USE_INPUT,     /* standard input that is not read as code, or what goes to a secret's file */
    PG_USE_ASSIGNMENT /* NAME=value */
} pg_value_use;

/* An edit of the call's input that would leave a secret file out of a search, a pattern or an
 * archive: `text` in place of `length` bytes. Only judging the edited call shows if it is enough.
 */
typedef struct {
    size_t offset, length;
    pg_text text;
} pg_omission;

/* Hears of all that a call would run and touch, perhaps more than once. Any member may be NULL.
 * The texts last until the function returns. */
typedef struct {
    void (*command)(void *context, const pg_word *words, size_t count);
    void (*effect)(void *context, unsigned effects, pg_word path);
    void (*rule)(void *context, const char *id); /* matched, whether or not it decides */
    void (*record)(void *context, const pg_effect_record *effect); /* `effect`, in full */
    void (*save)(void *context, const pg_save *save);              /* needs a world */
    void (*value)(void *context, pg_value_use use, pg_text text);
    void (*omission)(void *context, const pg_omission *omission); /* needs a world */
} pg_observer;

/* What the user has permitted. `covers` is asked when a rule is about to decide, unless no grant
 * reaches that rule. If it says yes, the rest of the call is judged as if the rule allowed. */
typedef struct {
    bool (*covers)(void *context, const char *rule);
    void *context;
} pg_grants;

/* What a search would show, as ripgrep reads it. With no pattern, no folder is searched for
 * secrets. */
typedef struct {
    pg_text pattern;
    unsigned context; /* lines around a match */
    bool any_case, is_literal;
} pg_search_options;

typedef struct {
    pg_tool tool;
    pg_text input;
    pg_text glob;
    pg_text cwd;                 /* absolute */
    pg_text worktree;            /* empty: the nearest ancestor of cwd that has .git, else cwd */
    pg_text home;                /* empty: unknown */
    pg_text tmpdir;              /* may be empty */
    bool unseen_keystrokes;      /* the host can type into a running program without asking us */
    pg_probe *probe;             /* NULL: paths are taken as spelled */
    const pg_observer *observer; /* may be NULL; it changes no verdict */
    void *context;               /* passed to the probe, the observer and the world */
    const pg_world *world;       /* NULL: only the text is read. It needs a probe beside it */
    const pg_text *roots;        /* further folders that count as the worktree does */
    size_t root_count;
    bool saves; /* the caller saves all that the observer hears of, or else refuses the call */
    bool ignores_errexit;    /* `set -e` has no effect where the host runs the command */
    const pg_grants *grants; /* may be NULL */
    pg_search_options search;
} pg_call;

/* The strings are terminated, never NULL, and live as long as the policy. */
typedef struct {
    pg_decision decision;
    const char *rule; /* empty, like the next four, when nothing objects */
    const char *reason;
    const char *instead;
    const char *file; /* where the rule is written; empty for a built-in rule */
    unsigned line;
    size_t offset, length; /* the offending words within the call's input */
    /* If the rule matched in a file that those words run: "npm run fresh -> scripts/db.sh:12". */
    char origin[PG_MAX_ORIGIN];
    /* If a path rule decides: the resolved path, and the roots with ", " between them. Each is cut
     * to fit, and has a * for what is not known. */
    char path[PG_MAX_NOTE], roots[PG_MAX_NOTE];
} pg_verdict;

pg_verdict pg_judge(const pg_policy *policy, const pg_call *call, void *scratch, size_t size);

/* False for self-protection, a built-in failure, a locked rule, and one that the policy lacks. */
bool pg_can_be_granted(const pg_policy *policy, const char *rule);

/* "deny", "ask" or "allow". */
const char *pg_decision_name(pg_decision decision);

typedef enum { PG_AUDIT_REFUSALS, PG_AUDIT_ALL, PG_AUDIT_OFF } pg_audit;

/* Which calls the policy wants logged. */
pg_audit pg_policy_audit(const pg_policy *policy);

/* A hex digest of the sources that the policy was compiled from. */
const char *pg_policy_digest(const pg_policy *policy);

#ifdef __cplusplus
}
#endif

#endif
