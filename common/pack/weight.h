/* What a room's entities may hold. It keeps a room within memory, and its checkpoint within what
 * Redis takes in one value and a takeover can decode. */
#pragma once
#include "pack/pack.h"

enum {
    RW_WORLD_BYTES_MAX = 128 << 20 /* of all live entities' values, as rw_value_bytes counts */
};

/* Of an entity that has its initial values. */
static inline size_t rw_prefab_bytes(const rw_prefab *prefab) {
    size_t bytes = 0;
    RW_EACH (property, prefab->properties)
        bytes += rw_value_bytes(property->initial);
    return bytes;
}
