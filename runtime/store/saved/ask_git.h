/* Asks git, and takes its answer apart. */
#ifndef PG_SAVED_ASK_GIT_H
#define PG_SAVED_ASK_GIT_H

#include "store/saved/contents.h"

#define GIT_WORDS(...) ((const char *const[]){"--literal-pathspecs", __VA_ARGS__, NULL})

/* What git printed, terminated, in the store's memory. Its bytes are NULL unless git exited 0. */
pg_text git_answer(const saved_store *store, pg_text folder, const char *const *arguments);

/* Takes the text before the next `end` off `rest`, and that byte too. */
pg_text take_until(pg_text *rest, char end);

/* Finds the next object in what `git cat-file --batch` wrote, and moves the offset of `blobs` past
 * it. False if git had no such blob. */
bool take_blob(file_part *blobs, file_part *blob);

/* The nearest folder at or above `start` that has a .git; else empty. */
pg_text repository_around(pg_text start);

/* For git in `repository`, the terminated pathspec of the part of it that is at or below `path`. */
const char *pathspec_of(pg_text path, pg_text repository, char spec[PG_MAX_PATH]);

#endif
