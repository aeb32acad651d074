/* Saves what one call would destroy, as one whole entry or not at all. */
#ifndef PG_SAVED_SAVE_H
#define PG_SAVED_SAVE_H

#include "core/writer.h"
#include "store/saved/store.h"

/* A target may be missing, repeated, or inside another. Of a root itself, all but its .git folder
 * is saved. A ref's name that is empty or ends with a slash is each branch, or each ref there. */
typedef struct {
    pg_text project, tool_name, input; /* shown to the user, so the input is masked already */
    pg_tool tool;
    pg_save *targets; /* sorted and thinned in place */
    size_t count;
    const pg_policy *policy; /* names the folders that a build makes again; NULL: none are */
    uint64_t most_bytes;     /* 0: any */
    bool copies_all;         /* even what git could give back */
    bool dry_run;            /* finds all but a fault of the store's disk, and writes nothing */
    bool only_lists;         /* a dry run that leaves each target at its first find */
    entry_id id;             /* 0: now */
} save_order;

typedef enum {
    SAVE_WHOLE,
    SAVE_UNREADABLE, /* `path`, for `cause` */
    SAVE_UNWRITABLE, /* the store, for `cause` */
    SAVE_TOO_LARGE,
    SAVE_TOO_SLOW,
    SAVE_TOO_MANY, /* for the memory */
    SAVE_NO_GIT,   /* it did not answer in `path` */
    SAVE_CHANGING, /* the database at `path` */
    SAVE_HOLDS_STORE
} save_fault;

enum { SHOWN_PATH_SIZE = 512 };

typedef struct {
    save_fault fault;
    int cause;                  /* an errno */
    char path[SHOWN_PATH_SIZE]; /* perhaps cut short */

    entry_id id; /* 0 if no entry was made */
    uint64_t bytes;
    size_t count; /* of the order's targets, from the first, at which something was found */
} save_result;

/* Returns whether the call may run: all was saved, or nothing needs to be. */
bool save_entry(const saved_store *store, const save_order *order, save_result *result);

/* As strcmp, but all that a folder holds follows it at once. */
int compare_tree_order(pg_text a, pg_text b);

/* A path as a message shows it: escaped, and relative if it is below the project. */
void put_place(writer *out, pg_text path, pg_text project);

/* Says what went wrong, as a clause: "notes/a cannot be read (Permission denied)". */
void put_save_fault(writer *out, const save_order *order, const save_result *result);

#endif
