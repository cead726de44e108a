/* The slots that Redis has granted to each room, against the game's quota and the checkpoints. */
#pragma once
#include "roomwire/store/v1/room.pb-c.h"

/* After a script that may have changed a room's grants, with the checkpoint if it wrote one. */
void grants_check(const char *room, const RwStore__Checkpoint *checkpoint);
/* After the room has ended. */
void grants_check_none(const char *room);
/* As of the last check. */
int64_t grants_held(const char *room, const char *prefab);
/* That the game's sums are those of its rooms. The other checks do this after each change. */
void grants_check_sums(void);
void grants_free(void);
