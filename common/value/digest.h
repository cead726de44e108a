/* The hash by which a client checks its copy of a room. See "The hash" in docs/protocol.md.
 *
 * A view's hash is the sum, modulo 2^32, of one digest for each entity and one for each property
 * that the client may see. Being a sum, it needs no order, and its parts can be shared. */
#pragma once
#include "value/value.h"

/* An entity's place, in the units of the wire. */
typedef struct {
    int64_t x, y, z;
    uint16_t yaw, pitch;
} rw_pose;

uint32_t rw_digest_entity(uint32_t slot, uint64_t id, uint32_t prefab, uint32_t owner,
                          uint32_t team, const rw_pose *pose);
/* `property` is the index in the schema. */
uint32_t rw_digest_property(uint32_t slot, uint32_t property, rw_value value);
