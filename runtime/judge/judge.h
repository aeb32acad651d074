/* The judge: everything that one call to pg_judge knows, and the parts' shared ground.
 *
 * walk.h finds the commands, expand.h gives their words, program.h reads those by the tables, and
 * paths.h judges the files. Every rule that matches on the way is handed to verdict.c. */
#ifndef PG_JUDGE_H
#define PG_JUDGE_H

#include "judge/lookup.h"
#include "judge/readers/reader.h"
#include "judge/shell/state.h"
#include <setjmp.h>

enum {
    MAX_VALUE = 4 << 20,    /* bytes in one expanded word */
    MAX_POSSIBILITIES = 64, /* values of one variable; the rest count as unknown */
    MAX_CHOICES = 20,       /* variables with several values in one command */
    MAX_HITS = 12,          /* rules held back until overrides are known */
    /* Loops and functions multiply work, so it is counted: a step is about one word. */
    BASE_STEPS = 500000,
    STEPS_PER_BYTE = 8,
    BYTES_PER_STEP = 64
};

typedef struct {
    uint32_t rule;
    bool spent;       /* its overrides were for one path or host, and have been applied */
    const char *word; /* within the offending word's text, or NULL */
} hit;

/* The rules that one command or redirection matches, among which overrides apply. */
typedef struct scope {
    struct scope *outer;
    uint32_t findings;
    uint32_t count;
    hit hits[MAX_HITS];
} scope;

/* Collects what commands print, for a pipe, a substitution or a file. */
typedef struct {
    builder text;
    uint32_t branches; /* j->branches when it was opened */
} sink;

typedef struct {
    value input;
    sink *output; /* NULL if nobody reads it */
    bool shown;   /* the output goes to the agent */
    bool socket;  /* some descriptor is /dev/tcp or /dev/udp */
} streams;

/* Which of its values each many-valued variable takes in this reading of a command. */
typedef struct {
    uint32_t made, known;
    uint32_t taken[MAX_CHOICES], count[MAX_CHOICES];
} choices;

/* The words being judged, so that a verdict can point at one. */
typedef struct {
    const sh_word *words;
    const word_list *fields; /* NULL if they are not known */
    const uint32_t *ends;    /* how many fields there are after each later word */
    uint32_t literal;        /* the first words, which are one field each */
} site;

/* The folders that path rules begin with. An empty one matches nothing. */
typedef struct {
    value home, worktree, tmpdir;
} anchors;

typedef struct {
    value path; /* absolute and normal, or beginning with unknown text */
    bool missing, linked;
} resolution;

/* The part of the call's folder that has been probed and is no link. */
typedef struct {
    value path;
    bool missing; /* its last component is */
} trail;

typedef struct {
    value base; /* the folder that was resolved last */
    trail trail;
    bool settled, tmpdir_settled;
    resolution resolved;   /* `base`; like the next, not cleared for each call */
    anchors spelled, real; /* as the call gave them; without symbolic links */
} places;

struct judge {
    const pg_policy *policy;
    const pg_call *call;
    arena memory;
    char *kept; /* scratch below this outlives the command that took it */
    long steps;
    const state *state;
    choices *choices;
    scope *scope;
    const site *site;
    streams io;
    value start;         /* the call's folder */
    const trie *files;   /* written, made or linked earlier in the call */
    struct shell *shell; /* walk.h, like the next three */
    struct loop *loop;
    struct function_call *function;
    struct array_literal *arrays;
    definition *definitions;
    uint32_t depth;
    uint32_t branches;    /* conditions and loops around the present command */
    uint32_t tests;       /* commands around it whose failure `set -e` ignores */
    uint32_t forks;       /* pipes and background jobs around it */
    uint32_t nested;      /* it comes from a string, not from the call's own text */
    uint32_t unreachable; /* it is judged, though the shell would not get there */
    uint32_t remote;      /* it runs on another machine or in a container */
    uint32_t contained;   /* 1 in a container */
    uint32_t serial;      /* numbers temporary files and process substitutions */
    bool has_links;       /* some of `files` are links */
    bool lost_folders;    /* some folder among them has been deleted again */
    bool may_have_failed; /* the last command substitution */
    bool sets_readonly;   /* somewhere, which fails in commands that otherwise cannot */
    uint32_t rule;        /* the verdict so far */
    const char *reason;   /* in place of a built-in rule's own */
    uint32_t offset, end; /* the offending words */
    places places;
    sigjmp_buf done;
};

static inline void *take(judge *j, size_t size) {
    if (arena_room(&j->memory) <= size)
        pg_stop_at_limit(j, "The command needs more memory than the guard may use.");
    return arena_take(&j->memory, size);
}

/* A terminated copy of a text of the caller's. */
INLINE value adopt(judge *j, pg_text given) {
    char *copy = copy_exactly(take(j, given.length + 1), given.bytes, given.length);
    copy[given.length] = '\0';
    return (value){copy, (uint32_t)given.length, 0};
}

/* Everything taken so far now lasts for the whole call. */
static inline void keep(judge *j) {
    j->kept = j->memory.next;
}

static inline void spend(judge *j, size_t steps) {
    j->steps -= (long)steps;
    if (j->steps < 0)
        pg_stop_at_limit(j, "The command's loops, functions and variables multiply into more "
                            "work than the guard does for a command of its length.");
}

/* Gives back what was taken since `mark` and not kept. */
static inline void release(judge *j, char *mark) {
    char *floor = mark > j->kept ? mark : j->kept;
    spend(j, 1 + (size_t)(j->memory.next - floor) / BYTES_PER_STEP);
    j->memory.next = floor;
}

static inline void descend(judge *j) {
    if (++j->depth > PG_MAX_NESTING)
        pg_stop_at_limit(j, "The command is nested more than 64 levels deep.");
}

static inline void ascend(judge *j) {
    j->depth--;
}

/* verdict.c */
void pg_hit(judge *j, uint32_t rule, const char *word);
void pg_hit_opaque(judge *j, value word);
void pg_settle_scope(judge *j, const scope *hits);
/* The marks of one path or name, one for each rule. Returns whether any rule stands. */
bool pg_settle_marks(judge *j, const pg_mark *marks, uint32_t count, const char *word);
_Noreturn void pg_stop(judge *j, uint32_t rule, const char *reason);

/* False if the marks have none yet for its rule. */
INLINE bool merge_mark(pg_mark *marks, uint32_t count, pg_mark mark) {
    for (pg_mark *known = marks; known < marks + count; known++) {
        if (known->rule == mark.rule) {
            known->except |= mark.except;
            return true;
        }
    }
    return false;
}

/* Whether any rule without a command names the finding. */
static inline bool is_watched(const judge *j, pg_finding finding) {
    return j->policy->findings[finding] != 0;
}

static inline void open_scope(judge *j, scope *hits) {
    hits->outer = j->scope;
    hits->findings = j->contained << FINDING_IN_CONTAINER;
    hits->count = 0;
    j->scope = hits;
}

static inline void close_scope(judge *j, const scope *hits) {
    j->scope = hits->outer;
    if (hits->count)
        pg_settle_scope(j, hits);
}

#endif
