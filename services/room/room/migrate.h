/* Moving a stored room to another pack, by name. See docs/updating.md.
 *
 * The checkpoint is first rewritten so that it names only what the new pack has. It then goes
 * through the same strict load as any other, and what the new pack adds is put into the room. */
#pragma once
#include "room/room.h"

typedef struct {
    const rw_pack *pack;
    const rw_room_kind *kind;
} rw_rules_version;

/* migrate.c. Returns NULL, or else the first thing that the room has lost. The checkpoint is one
 * that rw_room_save wrote under `from`, so every index in it is sound. */
const char *rw_migrate_checkpoint(RwStore__Checkpoint *checkpoint, rw_rules_version from,
                                  rw_rules_version to, rw_arena *arena);
/* adapt.c. For a room that has just been loaded from such a checkpoint. Returns NULL, or else what
 * could not be added. */
const char *rw_migrate_adapt(rw_room *room, rw_rules_version from);
