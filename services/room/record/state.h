/* A room's state as hashes, by which a replay is held against its recording. They cover what a
 * checkpoint holds, and do not depend on the pack's hash or on the order of any hash table.
 *
 * Recordings keep these hashes, so a state must hash alike in every release. docs/compatibility.md
 * says what that means for a new field. */
#pragma once
#include "room/room.h"

enum {
    RW_STATE_HASH_VERSION = 0
};

typedef enum {
    RW_SECTION_ENTITIES,
    RW_SECTION_TIME,
    RW_SECTION_RANDOM,
    RW_SECTION_PLAYERS,
    RW_SECTION_JOBS,
    RW_SECTION_POOLS,
    RW_SECTION_WIRING,
    RW_SECTION_OUTBOX,
    RW_SECTION_LEDGER,
    RW_SECTION_HOOKS,
    RW_SECTION_COUNT,
} rw_section;

/* Returns the hash of the whole. `sections` may be NULL. It uses the scratch arena. */
uint64_t rw_state_hash(const rw_room *room, uint64_t sections[RW_SECTION_COUNT]);
/* How many of the room's webhooks are on their way. */
uint32_t rw_state_posts(const rw_scene *scene);
