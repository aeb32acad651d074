/* How a run found its worktree. The contents are an entry in the guard's store of saved copies,
 * and the journal has the list of files, by which what is new or changed is told. */
#ifndef LAUNCH_SNAPSHOT_H
#define LAUNCH_SNAPSHOT_H

#include "launcher/inventory.h"
#include "launcher/journal.h"

typedef struct {
    pid_t saver;
    int result; /* a pipe that brings the entry's id */
} pending_snapshot;

/* In the keeper: another process saves, while the launch is prepared. The second waits for it, and
 * refuses if the worktree was not saved whole. */
pending_snapshot begin_snapshot(const journal *run, inventory files);
void finish_snapshot(const journal *run, pending_snapshot pending);

/* {"added", "changed", "deleted"}: lists of paths. A folder stands for all that it holds. */
json_t *changed_files(const journal *run);

/* Saves what is new or changed as another entry, and puts the files back. Refuses, having changed
 * no contents, if either entry fails. Returns whether every file came back. */
bool restore_snapshot(const journal *run);

/* Moves the entries that the guard made in the sandbox to the user's store. */
void collect_saved_copies(const journal *run);

#endif
