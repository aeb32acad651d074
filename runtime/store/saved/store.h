/* The store of saved copies. docs/saving.md describes it for users, and its format.
 *
 *   entries/ID/manifest     what one call would have destroyed
 *   entries/ID/HASH         the contents that it names
 *   contents/HASH           one more hard link to each, by which the next entry finds it
 *
 * An entry is built as ID.draft and then renamed, and it has its own link to all that it needs. So
 * no lock is ever taken, and nothing that happens to another entry can harm it. */
#ifndef PG_SAVED_STORE_H
#define PG_SAVED_STORE_H

#include <dirent.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "core/text.h"
#include "core/world.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#define STORE_ENTRIES "entries"
#define STORE_CONTENTS "contents"
#define DRAFT_ENDING ".draft"

typedef struct {
    const char *folder;        /* absolute; made when the first entry is */
    const world_access *world; /* only its git and its time are used */
    arena *memory;
} saved_store;

/* The microseconds since 1970 at which an entry was made. It is spelled as 13 hex digits. */
typedef uint64_t entry_id;
enum { ENTRY_ID_LENGTH = 13, MICROSECONDS_A_SECOND = 1000000 };

typedef struct {
    char text[sizeof STORE_ENTRIES "/" DRAFT_ENDING + ENTRY_ID_LENGTH];
} entry_name;

entry_id id_of_now(void);
entry_name spell_id(entry_id id);

/* 0 unless all of the text is an id. */
entry_id read_id(pg_text text);

/* entries/ID, or entries/ID.draft */
entry_name entry_path(entry_id id, bool is_draft);

/* The user's own store. False if neither XDG_STATE_HOME nor HOME is usable. */
bool find_user_store(char folder[PG_MAX_PATH]);

/* A descriptor of the store's folder, which is then the user's and private; or -1 and errno. */
int open_store(const saved_store *store, bool create);

/* Likewise: an entry's folder; any folder that is no link; and a listing of one, or NULL. */
int open_entry(const saved_store *store, entry_id id);
int open_folder(int parent, const char *name);
DIR *open_listing(int parent, const char *name);

/* The next item but "." and "..". NULL at the end, where errno is 0 unless the listing failed. */
const char *next_name(DIR *listing);

typedef struct {
    entry_id *ids; /* the oldest first, in the store's memory */
    size_t count;
} entry_list;

/* The whole entries, or else the drafts. A store that does not exist has none. Sets errno. */
bool list_entries(const saved_store *store, bool drafts, entry_list *list);

#endif
