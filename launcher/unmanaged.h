/* Providers that the agent, run plainly, would load from the user's home: those that the lock
 * lists as reviewed, and any other. A source is a JSON object with "path" and "sha256". */
#ifndef LAUNCH_UNMANAGED_H
#define LAUNCH_UNMANAGED_H

#include "launcher/agent.h"

/* The lock's sources, then any others that the record of a promotion, which may be NULL, has. */
json_t *known_sources(const agent *chosen, const json_t *record);

/* Adds {"id", "detail"} to an array: one, or one for each source that is in place. */
void add_blocker(json_t *blockers, const char *id, const char *detail);
void add_source_blockers(const agent *chosen, const json_t *record, json_t *blockers);

/* Fails, printing each digest, if a source in place is changed or unlisted. */
bool sources_reviewed(const agent *chosen);

/* Each moves the source with one rename, or does nothing if it is there already. A restore that
 * would overwrite something, or bring back other bytes, says so and returns false. */
void quarantine_source(const json_t *source);
bool restore_source(const json_t *source);

#endif
