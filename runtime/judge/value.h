/* A word after expansion: literal, a pattern, or partly unknown, and never its raw source text. */
#ifndef PG_VALUE_H
#define PG_VALUE_H

#include "policyguard.h"
#include <stdint.h>

enum {
    VALUE_PATTERN = 1, /* its *, ? and [ ] match file names */
    VALUE_UNKNOWN = 2, /* it holds PG_UNKNOWN_TEXT or PG_UNKNOWN_NAME */
    VALUE_SPREAD = 4,  /* it stands for any number of words, as an unquoted unknown does */
    /* Taints say where text came from, and follow it through pipes, variables and files. */
    TAINT_DOWNLOADED = 8,
    TAINT_DECODED = 16,
    TAINT_SECRET = 32,                 /* a variable named like a secret */
    TAINT_ENVIRONMENT = 64,            /* the whole environment, or an archive with a secret file */
    TAINT_SHARED_PROCESSES = 1 << 20,  /* the ids of all that run under a name such as node */
    TAINT_DELETING_MUTATION = 1 << 22, /* it was made from such a GraphQL query */
    TAINT_SECRET_FILE = 1 << 26, /* with TAINT_SECRET: its text, not one value that was looked up */
    TAINTS = TAINT_SECRET_FILE | TAINT_DELETING_MUTATION | TAINT_DOWNLOADED | TAINT_DECODED |
             TAINT_SECRET | TAINT_ENVIRONMENT | TAINT_SHARED_PROCESSES,
    VALUE_PROCESSES = 1 << 21,    /* a line for each process, as ps lists them */
    VALUE_DEEP = 128,             /* a pattern whose last * is everything below, as find lists it */
    VALUE_SETUP = 256,            /* all of it is a tool's shell set-up, which eval may run */
    VALUE_FILE = 512,             /* as standard input: a local file, no less known than a script */
    VALUE_TERMINAL = 1024,        /* as standard input: whatever the host connects */
    VALUE_UNCERTAIN = 2048,       /* output of which some may not be printed, or not just once */
    VALUE_VARIABLES = 4096,       /* lines of the environment as they are, with their values */
    VALUE_UNLIKELY = 1 << 24,     /* it is read so only if something fails, or is not set */
    VALUE_MAY_BE_EMPTY = 1 << 25, /* output of a command that prints nothing if it fails */
    VALUE_FIRST_LISTED = 1 << 14, /* six marks of recorded searches: programs/listing.h */
    VALUE_LISTED = 63 << 14,
    VALUE_FOUND = 8192 /* a path whose last component may lie at any depth, as find -name has it */
};

/* The text is not terminated. */
typedef struct {
    const char *text;
    uint32_t length;
    uint32_t flags;
} value;

#define LITERAL(string) ((value){"" string, sizeof(string) - 1, 0})
#define UNKNOWN_VALUE ((value){"\xff", 1, VALUE_UNKNOWN})
#define UNKNOWN_NAME ((value){"\xfe", 1, VALUE_UNKNOWN})
#define UNLIKELY_EMPTY ((value){"", 0, VALUE_UNLIKELY})

/* A value of these bytes, with VALUE_UNKNOWN if they call for it. */
value pg_value(const char *text, size_t length);

#endif
