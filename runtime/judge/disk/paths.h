/* Paths: making them absolute, resolving links, and judging them by the path rules. */
#ifndef PG_PATHS_H
#define PG_PATHS_H

#include "judge/judge.h"

enum {
    PATH_FOLLOW = 1,   /* a link in the last component is followed */
    PATH_TREE = 2,     /* the effect reaches all below the path */
    PATH_BY_NAME = 4,  /* only rules that name the path count, not those on every path */
    PATH_RENAMED = 8,  /* what is deleted here stays in the worktree */
    PATH_GUESSED = 16, /* it may be no path at all, so observers are not told */
    PATH_EMPTIED = 32  /* what the file held is lost */
};

/* resolve.c */
/* Whether the relative path has no empty, . or .. component, and no NUL. */
bool pg_is_normal(value path);
value pg_normalize(judge *j, value path); /* by spelling alone, as cd does it */
resolution pg_resolve(judge *j, value path, bool follow);
void pg_resolve_start(judge *j); /* the call's folder, into j->places */
bool pg_exists(judge *j, value absolute);
bool pg_exists_here(judge *j, value absolute); /* wherever the command runs; there is a probe */
bool pg_is_folder(judge *j, value path);

INLINE bool is_within(value path, value folder) {
    return folder.length && path.length >= folder.length &&
           (path.length == folder.length || path.text[folder.length] == '/' ||
            folder.length == 1) &&
           same_bytes(path.text, folder.text, folder.length);
}

/* Where the component after `slash` ends, in a path that goes on to `end`. */
INLINE const char *component_end(const char *slash, const char *end) {
    for (const char *at = slash + 1; at < end; at += BLOCK) {
        unsigned slashes = marked(load_block(at) == '/');
        if (slashes)
            return at + first_mark(slashes) < end ? at + first_mark(slashes) : end;
    }
    return end;
}

/* places.c */
void pg_enter_start_folder(judge *j);
void pg_settle_places(judge *j);
value pg_worktree(judge *j);                                      /* empty if there is none */
value pg_scratch_folder(judge *j, value path, const anchors *at); /* empty if it is in none */
bool pg_is_in_worktree(judge *j, value path);
bool pg_is_ours(judge *j, value path);      /* in the worktree or scratch */
bool pg_is_throwaway(judge *j, value path); /* surely in scratch, and the worktree is not */

/* path_rules.c: `path` is absolute and normal, and `word` points into the command's own word. */
void pg_match_path(judge *j, value path, const anchors *at, unsigned effects, unsigned how,
                   const char *word);

/* paths.c. Returns the resolved path, or an empty one if no rule needed it. */
value pg_judge_path(judge *j, value word, unsigned effects, unsigned how);
void pg_judge_filling(judge *j, value folder);
void pg_judge_search(judge *j, value folder, const value *filters, uint32_t count);

/* files.c: what the call itself puts on the disk, by resolved path. */
typedef struct saved_file {
    builder text; /* all that was written to it, of which any part may be there */
    value link;
    uint32_t program;      /* the command row of what it is a copy of */
    const sh_node *reader; /* it is >(reader) */
    bool is_folder;
} saved_file;

saved_file *pg_note_file(judge *j, value path);
void pg_note_folder(judge *j, value path);
void pg_note_deletion(judge *j, value path);
void pg_save_text(judge *j, value path, value text);

static inline saved_file *find_saved(const judge *j, value path) {
    const binding *entry = j->files ? pg_trie_find(j->files, path) : NULL;
    return entry ? entry->each[0].file : NULL;
}

bool pg_is_standard_input(value path);

/* Judges the read, and returns what is known of the file's text. */
value pg_read_file(judge *j, value path, unsigned effects, unsigned how);

#endif
