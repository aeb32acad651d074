/* Paths: making them absolute, resolving links, and turning what is done to them into effects. */
#ifndef PG_DISK_H
#define PG_DISK_H

#include "core/path.h"
#include "judge/judge.h"

static inline bool is_within(value path, value folder) {
    return pg_path_is_inside(as_text(path), as_text(folder));
}

/* Whether the path may stand for other files than the one that it spells. */
static inline bool is_vague_path(value path) {
    return (path.flags & (VALUE_UNKNOWN | VALUE_PATTERN | VALUE_FOUND)) != 0;
}

/* ask.c. These are facts of the real disk, wherever the present command runs. */
typedef struct {
    value link; /* its target; empty if it is no link */
    bool missing;
} probed;

probed pg_probe_path(judge *j, value absolute);

#define NO_ANSWER ((value){NULL, 0, 0})

typedef struct {
    value name;
    pg_file_kind kind;
} folder_entry;

bool pg_has_world(judge *j); /* the caller gave one, and the call's folder exists in it */
bool pg_can_look(judge *j);  /* and the present command runs there, and the verdict is still open */
pg_file pg_inspect(judge *j, value absolute);

/* Each of these may be NO_ANSWER. */
value pg_read_disk(judge *j, value absolute, size_t most);  /* a regular file, whole; terminated */
value pg_read_start(judge *j, value absolute, size_t most); /* or as much of a longer one */
value pg_list_folder(judge *j, value absolute);             /* for pg_next_entry */
value pg_ask_git(judge *j, value folder, const word_list *arguments);
value pg_host_variable(judge *j, value name);

const char *const *pg_host_environment(judge *j); /* only with a world, like the next */
long long pg_present_time(judge *j);              /* as a file's */

bool pg_next_entry(value *listing, folder_entry *entry);

/* resolve.c */
value pg_normalize(judge *j, value path);                 /* by spelling alone, as cd does it */
resolution pg_resolve(judge *j, value path, bool follow); /* as the present command would find it */
value pg_resolve_before_call(judge *j, value absolute, bool follow);
bool pg_exists(judge *j, value absolute);
bool pg_is_folder(judge *j, value path);

/* anchors.c */
void pg_enter_start_folder(judge *j);
value pg_given_folder(judge *j, pg_text text); /* made normal; empty if it is relative */
bool pg_is_too_wide(judge *j, value folder, value home);
value pg_repository_of(judge *j, value folder);                   /* empty if there is none */
const anchors *pg_anchors(judge *j);                              /* the real ones */
value pg_worktree(judge *j);                                      /* empty if there is none */
value pg_scratch_folder(judge *j, value path, const anchors *at); /* empty if it is in none */
bool pg_is_in_root(judge *j, value path);
bool pg_is_ours(judge *j, value path);      /* in a root or scratch */
bool pg_is_throwaway(judge *j, value path); /* surely in scratch, and no root is */

/* roots.c */
const word_list *pg_roots(judge *j);
value pg_root_of(judge *j, value path);          /* empty if it lies in none */
value pg_git_folder(judge *j, value repository); /* its .git, or where that leads; else empty */
bool pg_add_worktree(judge *j, value path);      /* false if no new root may lie there */

/* patterns.c. False if not all the matches could be found. */
typedef void match_visitor(judge *j, value path, void *context);
bool pg_each_match(judge *j, value pattern, match_visitor *visit, void *context);
value pg_definite_folder(value path); /* the part before the first vague component */

/* changes.c. Any of these paths may be vague. */
bool pg_may_hold(value folder, value path);
void pg_forget_changes(judge *j); /* the call is walked again */
void pg_note_change(judge *j, change made);
bool pg_may_have_changed(judge *j, value path); /* or anything below it */
bool pg_may_be_gone(judge *j, value folder);

static inline bool pg_may_overlap(value a, value b) {
    return pg_may_hold(a, b) || pg_may_hold(b, a);
}

/* losses.c */
void pg_tell_save(judge *j, pg_save_kind kind, value path, value name);
void pg_save_files(judge *j, value path, bool follow);
void pg_save_moved(judge *j, value path); /* what the call has moved there, at its old place */
void pg_open_database(judge *j, value word);
void pg_close_database(judge *j);

/* effects.c */
enum {
    PATH_FOLLOW = 1,      /* a link in the last component is followed */
    PATH_TREE = 2,        /* the effect reaches all below the path */
    PATH_BY_NAME = 4,     /* only rules that name the path count, not those on every path */
    PATH_GUESSED = 8,     /* it may be no path at all, so observers are not told */
    PATH_EMPTIED = 16,    /* nothing of what the file held stays in it */
    PATH_WITHHELD = 64,   /* the caller answers for a secret file's rule: secrets/secrets.h */
    PATH_RECURSIVE = 256, /* the program is told to delete whole folders */
    PATH_CLOSES = 32      /* a folder may not be entered afterwards */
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
void pg_report_discard(judge *j, value path,
                       bool deletes); /* by git, which rules judge as a command */
bool pg_is_all_of(value pattern, value folder);
void pg_judge_filling(judge *j, value folder);
void pg_judge_search(judge *j, value folder, const value *filters, uint32_t count, unsigned how);

/* Whether the path comes of an unlikely reading, and names nothing that could be lost. */
bool pg_is_harmless_misreading(judge *j, value path);

/* other_names.c */
void pg_match_all_names(judge *j, const effect *e);

/* programs/listing.c: judges and saves the files that a search finds for a word with VALUE_LISTED.
 * False if they are not all known. */
bool pg_judge_listed(judge *j, const effect *e);

/* rules/path_rules.c */
void pg_match_path(judge *j, const effect *e, const anchors *at);

/* made_files.c: what the call itself puts on the disk, by resolved path. */
typedef struct made_file {
    builder text; /* all that was written to it, of which any part may be there */
    value link;
    value source;          /* the file on the disk that it is a copy of */
    uint32_t program;      /* the command row of what it is a copy of */
    const sh_node *reader; /* it is >(reader) */
    bool is_folder, has_several_sources;
} made_file;

made_file *pg_note_file(judge *j, value path);
void pg_note_folder(judge *j, value path);
void pg_note_descriptor(judge *j, value path, value text); /* what /dev/fd/N would give */
void pg_note_deletion(judge *j, value path);
void pg_note_text(judge *j, value path, value text);

static inline made_file *find_made(const judge *j, value path) {
    const binding *entry = pg_trie_find(j->disk.made, path);
    return entry ? entry->each[0].file : NULL;
}

bool pg_is_standard_input(value path);

/* Judges the read, and returns what is known of the file's text. */
value pg_read_file(judge *j, value path, unsigned actions, unsigned how);

/* The real path of `word`, which was read as `text`, if only this disk can tell that; else empty.
 */
value pg_path_on_disk(judge *j, value word, value text);

#endif
