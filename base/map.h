/* A hash map from (scope, name) to a pointer. It starts zeroed and has no order, so nothing that
 * a program writes can depend on it. It keeps the names it is given and does not copy them. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>

typedef struct {
    size_t scope;
    const char *name; /* NULL in a free slot */
    void *value;
} map_entry;

typedef struct {
    map_entry *entries;
    size_t count, capacity;
} map;

/* NULL if absent. */
void *map_get(const map *table, size_t scope, const char *name);
void map_put(map *table, size_t scope, const char *name, void *value);

#endif
