/* The record of a promotion: which stores, Node and Nono were approved.
 *
 * Being active is never stored. It follows from a record that fits this launcher, a sound store,
 * and no unmanaged source in place. So `promote` writes the record first and commits with the
 * rename of the source, and `rollback` commits with the rename back. */
#ifndef LAUNCH_PROMOTION_H
#define LAUNCH_PROMOTION_H

#include "launcher/agent.h"

/* NULL if there is none that can be read. */
json_t *read_record(void);
void write_record(const json_t *record);
void remove_record(void);

/* Waits until no other `promote` or `rollback` is at work. */
void lock_promotion(void);

/* {"path", "stamp"}: a program, and a cheap sign of its being replaced. */
json_t *program_record(const char *path);

/* An array of {"id", "detail"}: all that keeps the launcher from being active. */
json_t *find_blockers(const agent *chosen, const json_t *record);

/* The record. Refuses, naming the blockers, if the launcher is not active. */
json_t *require_active(const agent *chosen);

const char *promote_command(const agent *chosen);

#endif
