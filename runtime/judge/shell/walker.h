/* The walker's part of the judge: where it stands, and what lies around the present command. */
#ifndef PG_WALKER_H
#define PG_WALKER_H

#include "judge/shell/state.h"

enum {
    MAX_POSSIBILITIES = 64, /* values of one variable; the rest count as unknown */
    MAX_CHOICES = 8         /* each at least doubles the readings, but for the last */
};

/* Which of its values each many-valued variable takes in this reading of a command. */
typedef struct {
    uint32_t made, known;
    uint32_t readings; /* that the choices so far multiply to */
    bool takes_turns;  /* the last choice stands for all the further ones */
    bool pressed;
    uint32_t taken[MAX_CHOICES], count[MAX_CHOICES];
} choices;

/* The call is walked once more for each of these that makes a difference to it. */
typedef enum {
    AS_USUAL,
    AS_UNLUCKY, /* TMPDIR is not set, and a substitution that may fail does */
    AS_ZSH,     /* some hosts run the user's own shell */
    READINGS
} call_reading;

typedef struct {
    const state *state;
    choices *choices;
    struct array_literal *arrays; /* expand.h */
    definition *definitions;
    uint32_t serial;        /* numbers process substitutions */
    bool may_have_failed;   /* the last command substitution */
    bool sets_readonly;     /* somewhere, which fails in commands that otherwise cannot */
    bool keeps_input;       /* `exec <file` has just run */
    uint32_t jobs, pauses;  /* background jobs, and commands that wait or leave a loop */
    uint8_t reading;        /* of this walk */
    uint8_t other_readings; /* 1 << reading, for each that would differ from the usual one */
    uint32_t inputs_read;   /* as code, or as a command's arguments */
    bool traces;            /* `set -x` shows each assignment */
} walker;

/* Collects what commands print, for a pipe, a substitution or a file. */
typedef struct {
    builder text;
    uint32_t branches; /* around the command that opened it */
    value files;       /* as in `streams`, while they are all that was printed */
} sink;

typedef struct {
    value input;
    sink *output; /* NULL if nobody reads it */
    value files;  /* if the input is that of files on the disk: their paths, with NUL between */
    bool shown;   /* the output goes to the agent */
    bool socket;  /* some descriptor is /dev/tcp or /dev/udp */
} streams;

/* Whoever changes a member on the way into a construct puts it back on the way out. */
typedef struct {
    streams io;
    struct shell *shell; /* walk.h, like the next two */
    struct loop *loop;
    struct frame *function;
    uint32_t branches;     /* conditions and loops around the command */
    uint32_t tests;        /* commands around it whose failure `set -e` ignores */
    uint32_t forks;        /* pipes and background jobs around it */
    uint32_t nested;       /* it comes from a string, not from the call's own text */
    uint32_t unreachable;  /* it is judged, though the shell would not get there */
    uint32_t supposed;     /* it is the less likely reading of a program's words */
    uint32_t deferred;     /* it may run much later, or in another folder than it seems to */
    struct origin *origin; /* NULL in the call's own text */
    bool main_path_only;   /* of a committed file: commands succeed */
    uint32_t aside;        /* branches on something unknown, which are off that path */
    bool starts_zsh;       /* the program that is given code is zsh */
    pg_place place;
} surroundings;

#endif
