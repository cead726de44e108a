#include "base/map.h"

#include "base/assert.h"
#include "base/memory.h"

#include <stdlib.h>

/* Most keys are ids that count up, and multiplying by the golden ratio spreads a run of those more
 * evenly than a random hash would, so that they seldom collide. */
static size_t home_of(const rw_map *map, uint64_t key) {
    return key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - __builtin_ctzll(map->capacity));
}

/* The entry with this key, or the empty one where it belongs. */
static rw_map_entry *probe(const rw_map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t at = home_of(map, key);
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

static void grow(rw_map *map) {
    rw_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = rw_alloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void *rw_map_get(const rw_map *map, uint64_t key) {
    return map->count ? probe(map, key)->value : NULL;
}

void rw_map_put(rw_map *map, uint64_t key, void *value) {
    RW_ASSERT(key && value);
    if (map->count * 2 >= map->capacity)
        grow(map);
    rw_map_entry *entry = probe(map, key);
    map->count += !entry->key;
    *entry = (rw_map_entry){key, value};
}

void *rw_map_remove(rw_map *map, uint64_t key) {
    if (!map->count)
        return NULL;
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(probe(map, key) - map->entries);
    void *value = map->entries[hole].value;
    if (!value)
        return NULL;
    /* Later entries of the run move back into the hole, so that no tombstones build up. */
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        size_t home = home_of(map, map->entries[at].key);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole] = (rw_map_entry){0};
    map->count--;
    return value;
}

void *rw_map_next(const rw_map *map, size_t *cursor) {
    while (*cursor < map->capacity) {
        void *value = map->entries[(*cursor)++].value;
        if (value)
            return value;
    }
    return NULL;
}

void rw_map_free(rw_map *map) {
    free(map->entries);
    *map = (rw_map){0};
}
