/* Saves files, links, trees and SQLite databases. */
#ifndef PG_SAVED_FILES_H
#define PG_SAVED_FILES_H

#include "store/saved/draft.h"

bool save_files(draft *d, target_list targets);

#endif
