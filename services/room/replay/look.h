/* A room's state as JSON, and how two such differ. */
#pragma once
#include "room/room.h"

#include <jansson.h>

/* The entities as the admin API shows them, by rising id. Unless `wanted` is NULL, only those whose
 * id, name or prefab it is. */
json_t *rw_look_entities(const rw_room *room, const char *wanted);

/* All that rw_look_compare needs. */
json_t *rw_look_state(const rw_room *room);
/* An array of {what, recorded, replayed}; the last two are absent where no values can be shown.
 * A property that only one of the packs has is no difference. */
json_t *rw_look_compare(const json_t *recorded, const json_t *replayed);
