/* Searches for the perfect hash of tables/hash.h, by "hash and displace": keys fall into
 * small buckets, and each bucket, the fullest first, gets the first displacement that sends all its
 * keys to free slots. If one finds none, the search starts again with another seed. */
#include "compiler/lower/image.h"
#include "core/text.h"
#include "tables/hash.h"
#include <stdlib.h>

enum { KEYS_PER_BUCKET = 4, KEYS_PER_SPARE_SLOT = 50, SEEDS = 64 };

typedef struct {
    uint32_t index;
    VECTOR(size_t) keys;
} bucket;

typedef struct {
    const image *out;
    uint64_t *hashes;
    const pending_key **slots;
    uint16_t *displacements;
} placement;

static int fullest_first(const void *left, const void *right) {
    const bucket *a = left, *b = right;
    if (a->keys.count != b->keys.count)
        return a->keys.count > b->keys.count ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static const pending_key **slot_of(const placement *state, size_t key, uint16_t displacement) {
    return &state->slots[pg_hash_slot(&state->out->head, state->hashes[key], displacement)];
}

static bool place_bucket(const placement *state, const bucket *group) {
    const size_t *keys = group->keys.items;
    for (uint32_t attempt = 0; attempt <= UINT16_MAX; attempt++) {
        uint16_t displacement = (uint16_t)attempt;
        size_t placed = 0;
        for (; placed < group->keys.count && !*slot_of(state, keys[placed], displacement); placed++)
            *slot_of(state, keys[placed], displacement) = &state->out->keys.items[keys[placed]];
        if (placed == group->keys.count) {
            state->displacements[group->index] = displacement;
            return true;
        }
        while (placed > 0)
            *slot_of(state, keys[--placed], displacement) = NULL;
    }
    return false;
}

static bool place_buckets(const placement *state) {
    const pg_policy *head = &state->out->head;
    bucket *buckets = allocate(head->bucket_count, sizeof *buckets);
    for (uint32_t i = 0; i < head->bucket_count; i++)
        buckets[i].index = i;
    for (size_t i = 0; i < state->out->keys.count; i++) {
        const pending_key *key = &state->out->keys.items[i];
        state->hashes[i] = pg_hash_key(head, key->key.space, text_of(key->name));
        PUSH(buckets[pg_hash_bucket(head, state->hashes[i])].keys, i);
    }
    qsort(buckets, head->bucket_count, sizeof *buckets, fullest_first);
    for (uint32_t i = 0; i < head->bucket_count; i++)
        if (!place_bucket(state, &buckets[i]))
            return false;
    return true;
}

bool place_keys(image *out) {
    pg_policy *head = &out->head;
    size_t count = out->keys.count;
    head->bucket_count = count / KEYS_PER_BUCKET + 1;
    head->key_count = count + count / KEYS_PER_SPARE_SLOT + 1;
    for (head->seed = 0; head->seed < SEEDS; head->seed++) {
        placement state = {out, allocate(count, sizeof(uint64_t)),
                           (const pending_key **)allocate(head->key_count, sizeof(pending_key *)),
                           allocate(head->bucket_count, sizeof(uint16_t))};
        if (!place_buckets(&state))
            continue;
        for (uint32_t i = 0; i < head->bucket_count; i++)
            add_row(out, TABLE_DISPLACEMENTS, &state.displacements[i], NULL);
        for (uint32_t i = 0; i < head->key_count; i++) {
            const pending_key *key = state.slots[i] ? state.slots[i] : &(pending_key){0};
            add_row(out, TABLE_KEYS, &key->key, key->note);
        }
        return true;
    }
    return complain("found no perfect hash for the policy's %zu names", count);
}
