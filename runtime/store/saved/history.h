/* Saves what only git's own folder holds: staged files, and the commits of refs and stashes. It
 * changes nothing in the repository. */
#ifndef PG_SAVED_HISTORY_H
#define PG_SAVED_HISTORY_H

#include "store/saved/draft.h"

bool save_staged(draft *d, target_list targets);
bool save_commits(draft *d, target_list targets);

#endif
