/* Reads the agent's transcripts, by the "transcript" of its reviewed file. The agent can write
 * them, so what they say is only shown. */
#ifndef LAUNCH_TRANSCRIPT_H
#define LAUNCH_TRANSCRIPT_H

#include "launcher/journal.h"

/* {"transcript", "tool_calls", "tokens": {"input", "output"}}, of the records since the run began.
 */
json_t *tally_transcripts(const journal *run);

/* Leaves a process that says each tool call, and once a minute that a silent run goes on. */
void show_progress(const journal *run);

#endif
