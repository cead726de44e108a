/* A hash map from non-zero 64-bit keys to pointers. All zeroes is empty.
 * It allocates only to grow, which keeps it off the hot paths' profiles. */
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value;
} rw_map_entry;

typedef struct {
    rw_map_entry *entries;
    size_t count, capacity;
} rw_map;

/* NULL if absent. */
void *rw_map_get(const rw_map *map, uint64_t key);
/* Adds or replaces. The value must not be NULL. */
void rw_map_put(rw_map *map, uint64_t key, void *value);
/* Returns what was there, or NULL. */
void *rw_map_remove(rw_map *map, uint64_t key);
/* Walks the values in no useful order, from a cursor of 0 until NULL. Change nothing meanwhile. */
void *rw_map_next(const rw_map *map, size_t *cursor);
void rw_map_free(rw_map *map);
