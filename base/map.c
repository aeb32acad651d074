/* Open addressing, at most half full. */
#include "base/map.h"
#include "base/memory.h"
#include "tables/hash.h"
#include <string.h>

static map_entry *find_entry(const map *table, size_t scope, const char *name) {
    uint64_t hash = pg_hash_key(pg_hash_text(name, strlen(name)), (uint32_t)scope, PG_MULTIPLIER);
    size_t slot = pg_hash_bucket(hash, (uint32_t)table->capacity);
    for (;; slot = (slot + 1) % table->capacity) {
        map_entry *entry = &table->entries[slot];
        if (!entry->name || (entry->scope == scope && strcmp(entry->name, name) == 0))
            return entry;
    }
}

void *map_get(const map *table, size_t scope, const char *name) {
    return table->capacity ? find_entry(table, scope, name)->value : NULL;
}

static void grow(map *table) {
    map old = *table;
    table->capacity = 2 * old.capacity + 8;
    table->entries = allocate(table->capacity, sizeof(map_entry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].name)
            *find_entry(table, old.entries[i].scope, old.entries[i].name) = old.entries[i];
    release(old.entries);
}

void map_put(map *table, size_t scope, const char *name, void *value) {
    if (2 * table->count >= table->capacity)
        grow(table);
    map_entry *entry = find_entry(table, scope, name);
    table->count += !entry->name;
    *entry = (map_entry){scope, name, value};
}
