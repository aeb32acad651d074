/* Reads, hashes, copies and clones the bytes of files. A failure leaves its cause in errno. */
#ifndef PG_SAVED_CONTENTS_H
#define PG_SAVED_CONTENTS_H

#include "store/saved/store.h"

enum { HASH_LENGTH = 32, COPY_BUFFER = 256 << 10 };

/* XXH3-128, in hex. */
typedef struct {
    char text[HASH_LENGTH + 1];
} contents_hash;

typedef struct {
    int file;
    uint64_t offset, size;
} file_part;

/* Never waits, follows no last link, and takes only a regular file. -1 on failure. */
int open_regular(int folder, const char *name, struct stat *status);

/* A new private file, for reading and writing. -1 on failure. */
int create_private(int folder, const char *name);

/* Fewer than `size` only at the end of the file. -1 on failure. */
ssize_t read_at(int file, char *bytes, size_t size, uint64_t offset);
bool write_whole(int file, const char *bytes, size_t size);

/* Hashes a part, and writes it to `copy` too unless that is -1. If the file ends early, the part is
 * shortened. `buffer` has COPY_BUFFER bytes, and holds all of a part that fits. The cause is
 * ETIMEDOUT if the world's time ran out. */
bool pass_over(const world_access *world, file_part *part, int copy, char *buffer,
               contents_hash *hash);

/* As create_private. If the disk can, the new file is a clone of `original`: it holds the same, and
 * shares its blocks until either is written. Otherwise it is empty. */
int create_clone(int folder, const char *name, int original, bool *is_clone);

#endif
