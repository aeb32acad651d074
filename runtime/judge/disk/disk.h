/* Paths: making them absolute, resolving links, and turning what is done to them into effects. */
#ifndef PG_DISK_H
#define PG_DISK_H

#include "core/path.h"
#include "judge/judge.h"

static inline bool is_within(value path, value folder) {
    return pg_path_is_inside(as_text(path), as_text(folder));
}

/* ask.c. These are facts of the real disk, wherever the present command runs. */
typedef struct {
    value link; /* its target; empty if it is no link */
    bool missing;
} probed;

probed pg_probe_path(judge *j, value absolute);

/* resolve.c */
typedef struct {
    value path; /* absolute and normal, or beginning with unknown text */
    bool missing, linked;
} resolution;

value pg_normalize(judge *j, value path);                 /* by spelling alone, as cd does it */
resolution pg_resolve(judge *j, value path, bool follow); /* as the present command would find it */
value pg_real_path(judge *j, value absolute);             /* on the real disk, before the call */
bool pg_exists(judge *j, value absolute);
bool pg_is_folder(judge *j, value path);

/* anchors.c */
void pg_enter_start_folder(judge *j);
const anchors *pg_anchors(judge *j);                              /* the real ones */
value pg_worktree(judge *j);                                      /* empty if there is none */
value pg_scratch_folder(judge *j, value path, const anchors *at); /* empty if it is in none */
bool pg_is_in_worktree(judge *j, value path);
bool pg_is_ours(judge *j, value path);      /* in the worktree or scratch */
bool pg_is_throwaway(judge *j, value path); /* surely in scratch, and the worktree is not */

/* effects.c */
enum {
    PATH_FOLLOW = 1,  /* a link in the last component is followed */
    PATH_TREE = 2,    /* the effect reaches all below the path */
    PATH_BY_NAME = 4, /* only rules that name the path count, not those on every path */
    PATH_GUESSED = 8, /* it may be no path at all, so observers are not told */
    PATH_EMPTIED = 16 /* nothing of what the file held stays in it */
};

/* One thing that the call would do to one path. */
typedef struct {
    value word;       /* as the command spells it */
    value path;       /* resolved */
    unsigned actions; /* pg_effect bits */
    unsigned how;
    pg_loss loss;
    pg_place place;
} effect;

/* Each judges one effect. It returns the resolved path, or an empty one if there can be none. */
value pg_judge_use(judge *j, value word, unsigned actions, unsigned how); /* read, exec or send */
value pg_judge_write(judge *j, value word, pg_loss loss, unsigned how);
value pg_judge_edit(judge *j, value word, pg_loss loss);
value pg_judge_delete(judge *j, value word, pg_loss loss, unsigned how);
void pg_judge_filling(judge *j, value folder);
void pg_judge_search(judge *j, value folder, const value *filters, uint32_t count);

/* rules/path_rules.c */
void pg_match_path(judge *j, const effect *e, const anchors *at);

/* made_files.c: what the call itself puts on the disk, by resolved path. */
typedef struct made_file {
    builder text; /* all that was written to it, of which any part may be there */
    value link;
    uint32_t program;      /* the command row of what it is a copy of */
    const sh_node *reader; /* it is >(reader) */
    bool is_folder;
} made_file;

made_file *pg_note_file(judge *j, value path);
void pg_note_folder(judge *j, value path);
void pg_note_deletion(judge *j, value path);
void pg_note_text(judge *j, value path, value text);

static inline made_file *find_made(const judge *j, value path) {
    const binding *entry = pg_trie_find(j->disk.made, path);
    return entry ? entry->each[0].file : NULL;
}

bool pg_is_standard_input(value path);

/* Judges the read, and returns what is known of the file's text. */
value pg_read_file(judge *j, value path, unsigned actions, unsigned how);

#endif
