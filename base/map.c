/* Open addressing, at most half full. */
#include "base/map.h"
#include "base/memory.h"
#include <assert.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static map_entry *find_entry(const map *table, size_t scope, const char *name) {
    assert(table->count < table->capacity); /* a free slot ends the search */
    size_t slot = XXH3_64bits_withSeed(name, strlen(name), scope) % table->capacity;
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
