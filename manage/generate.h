/* What `policyc SRC -o DIR`, `build` and `diff` share: from sources to tables, and on to programs.
 * A function that fails has already said why on stderr. */
#ifndef POLICYC_GENERATE_H
#define POLICYC_GENERATE_H

#include "compiler/emit/emit.h"
#include <jansson.h>

typedef struct {
    const policy *model;
    const image *tables;
    launch_files launch;
    const char *work;
} generated;

/* Checks and lowers a policy, and the launcher's inputs if asked. Then makes a work folder inside
 * `folder`, or in $TMPDIR if that is NULL. After a success the caller removes it. */
bool generate_tables(const char *path, const char *folder, bool with_launcher, generated *out);

/* The same without the launcher, for a key of "projects" or NULL. The tables of an installed guard
 * also protect the policy's own files. */
bool generate_variant(const char *path, const char *folder, const char *project, bool is_installed,
                      generated *out);

/* Make WORK/policy-guard and WORK/policy-launch from the installation's blanks. */
bool stamp_guard(const generated *from);
bool stamp_launcher(const generated *from);

/* The answers of WORK/policy-guard to `count` batch lines: an array for the caller to release. */
json_t *judge_lines(const char *work, const buffer *lines, size_t count, bool with_matches);

/* A string of an answer; "" if it has none. */
const char *answer_text(const json_t *answer, const char *key);

/* Whether every example of every rule holds under WORK/policy-guard. */
bool check_examples_hold(const policy *model, const char *work);

#endif
