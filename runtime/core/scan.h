/* Finds known secrets and private key blocks in any bytes, in one pass. */
#ifndef PG_SCAN_H
#define PG_SCAN_H

#include <stdint.h>

#include "core/text.h"

enum { MIN_SOUGHT = 6, SCAN_FILTER_BITS = 16, SCAN_BUCKET_BITS = 8 };

/* One spelling of a secret. */
typedef struct sought {
    struct sought *next;
    pg_text text; /* at least MIN_SOUGHT bytes */
    void *owner;  /* the caller's */
} sought;

/* Texts are filed under a hash of their first bytes. Nearly every place in an output fails the
 * filter, which has one bit for each hash. */
typedef struct {
    uint64_t filter[(1 << SCAN_FILTER_BITS) / 64];
    sought *buckets[1 << SCAN_BUCKET_BITS];
    sought key_block;
} scanner;

/* `key_owner` owns every private key block. */
void pg_scanner_open(scanner *s, void *key_owner);

/* `entry` must last as long as the scanner. */
void pg_scanner_add(scanner *s, sought *entry);

typedef struct {
    size_t start, end;
    void *owner;
} sighting;

/* The first secret at or after `from`, and there the longest. Most of a long one counts too, if
 * the word ends there, as after `cut` or `head -c`. */
bool pg_scan(const scanner *s, pg_text text, size_t from, sighting *found);

#endif
