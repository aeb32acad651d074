/* Compiles XXH3 in, so that an embedder links no other library. */
#include "core/hash.h"

#define XXH_INLINE_ALL
#define XXH_NO_STREAM
#include <xxhash.h>

uint64_t pg_hash_text(pg_text text, uint64_t seed) {
    return XXH3_64bits_withSeed(text.bytes, text.length, seed);
}
