/* The record of one run: a folder beside the worktree's state, which no sandbox can reach. Its
 * run.json is written before the agent starts, so another process can close a run that was killed.
 * The keeper holds a lock on the folder while the run is live. */
#ifndef LAUNCH_JOURNAL_H
#define LAUNCH_JOURNAL_H

#include "launcher/plan.h"
#include <time.h>

typedef struct {
    const char *id, *folder;
    json_t *facts; /* run.json */
} journal;

/* UTC, as 2026-01-31T22:00:00.000Z. */
const char *time_now(void);
time_t seconds_of(const char *time);

/* Makes and locks the folder. The run counts from its first save_journal(). */
journal begin_journal(const plan *launch);
void save_journal(const journal *run);

/* The folder of a worktree's journals, and their ids, oldest first. */
const char *journals_folder(const char *state);
strings journal_ids(const char *state);

journal open_journal(const char *state, const char *id);

/* What can be seen of a run so far: its transcript and tokens, "files" and "refused". */
json_t *survey_run(const journal *run);

/* Once its processes have ended: passes on the run's commits, refusals and saved copies, and notes
 * the outcome. Returns whether the repository took its work. */
bool close_journal(const journal *run, const char *outcome);

/* Closes each run of a worktree whose keeper was killed. Fails if one's work cannot come back. */
bool close_killed_runs(const char *state);

#endif
