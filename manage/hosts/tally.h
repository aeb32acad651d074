/* Refused calls, gathered for a report: by project, if the caller wishes, and by rule, the largest
 * group first. A call is a JSON object with at least the members of an audit record that say what
 * was refused: project, input, tool, decision, rule and reason. */
#ifndef POLICYC_TALLY_H
#define POLICYC_TALLY_H

#include "base/map.h"
#include "base/memory.h"
#include <jansson.h>

typedef struct group group;

/* Starts zeroed. Each way of reporting it also empties it. */
typedef struct {
    VECTOR(group *) groups;
    map by_name;
    size_t count;
} tally;

/* Takes over `call`. `project` is NULL to group by rule alone. */
void tally_call(tally *refusals, const char *project, json_t *call);

void print_tally(tally *refusals);

/* A new list of {"project" if any, "rule", "decision", "reason", "count", "calls"}. */
json_t *tally_as_json(tally *refusals);

/* A call's input. A long script shows the line that offended, or else its first. */
char *excerpt(const json_t *call);

/* A member's text, or "". */
const char *text_member(const json_t *object, const char *key);

/* "1 call", "2 calls". */
char *counted(size_t count, const char *noun);

#endif
