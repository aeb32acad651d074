/* Gives saved commits, refs, stashes and staged files back to their repository. */
#ifndef POLICYC_SAVED_HISTORY_H
#define POLICYC_SAVED_HISTORY_H

#include "manage/saved/choose.h"

/* Says what it does. A ref that exists is never moved: the saved one gets another name. */
bool restore_history(const user_store *user, const item_vector *history, bool dry_run);

/* Writes the refs and stashes to new bundles in `folder` instead, and changes no repository. */
bool write_bundles(const user_store *user, const item_vector *history, const char *folder,
                   bool dry_run);

#endif
