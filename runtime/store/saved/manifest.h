/* An entry's manifest: a first line with the version, and then items, of which the first is the
 * call and the last is the end. An item is four fields, each ended by a NUL:
 *
 *   KIND MODE OWNER GROUP SECONDS NANOSECONDS SIZE, then its contents, its path and its detail. */
#ifndef PG_SAVED_MANIFEST_H
#define PG_SAVED_MANIFEST_H

#include "core/writer.h"
#include "store/saved/store.h"

#define MANIFEST_NAME "manifest"
#define MANIFEST_OPENING "policy-guard saved 1\n"

/* "With" is the path with which an item is restored, if that is not above it: a journal's database,
 * or the worktree of which git's own files keep the state. */
typedef enum {
    /*                       contents        path             detail */
    ITEM_CALL = 'c',      /* the tool        the project      the input; the mode is a pg_tool */
    ITEM_TARGET = 't',    /*                 as it was asked  its root */
    ITEM_FOLDER = 'd',    /*                                  with */
    ITEM_FILE = 'f',      /* a hash                           with */
    ITEM_LINK = 'l',      /* its target                       with */
    ITEM_FIFO = 'p',      /*                                  with */
    ITEM_ABSENT = 'a',    /*                 a journal        with */
    ITEM_WORKTREE = 'w',  /*                 git's folder     with */
    ITEM_COMMITTED = 'g', /* git's object                     git's folder; empty: as the last */
    ITEM_LEFT_OUT = 'x',  /*                 a folder that a build makes again */
    ITEM_STAGED = 'i',    /* a hash                           the repository */
    ITEM_PACK = 'k',      /* a hash          the repository */
    ITEM_REF = 'r',       /* git's object    the repository   its name */
    ITEM_STASH = 's',     /* git's object    the repository   its subject */
    ITEM_END = 'e'
} item_kind;

/* Texts that were read from a manifest are terminated. */
typedef struct {
    item_kind kind;
    unsigned mode, owner, group;
    struct timespec modified;
    uint64_t size;
    pg_text contents, path, detail;
} saved_item;

/* The most that put_item writes. */
enum { MAX_ITEM = 3 * (PG_MAX_PATH + 1) + 160 };

void put_item(writer *out, const saved_item *item);

/* An item with the mode, owner, time and size of a file. */
saved_item item_like(item_kind kind, pg_text path, const struct stat *status);

/* Whether the entry has a file for the item's contents. */
bool has_contents(const saved_item *item);

/* Whether the item is something at its path in a worktree. */
bool is_on_disk(const saved_item *item);

typedef struct {
    entry_id id;
    saved_item call;
    pg_text items; /* what next_item has yet to read */
    pg_text git_folder;
} saved_entry;

typedef enum { ENTRY_READ, ENTRY_MISSING, ENTRY_DAMAGED, ENTRY_LATER_VERSION } entry_status;

/* Reads all of a manifest into the store's memory, and checks it. Every path in it is then
 * absolute, and has no "." or "..". */
entry_status read_entry(const saved_store *store, entry_id id, saved_entry *entry);

/* False after the last. Copy the entry first, to go through its items again. */
bool next_item(saved_entry *entry, saved_item *item);

#endif
