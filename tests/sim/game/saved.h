/* The rooms as Redis has them, followed through the scripts that it runs. It checks that each has
 * one writer, that its history only grows, and that its checkpoint holds all that is still owed. */
#pragma once
#include "sim.h"

void saved_script_ran(const sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                      const rw_reply *reply);

/* Rooms are named without their game. */
const char *saved_room_name(const char *id);
/* That of the room's latest claim, or 0 if nobody may run it. */
uint64_t saved_epoch(const char *room);
/* Whether a saved checkpoint has had that room finished with this result. */
bool saved_finished(const char *room, int64_t result);
/* Whether a saved checkpoint has had this entity. */
bool saved_entity(uint64_t id);
/* Some room that is in quarantine, or NULL. */
const char *saved_quarantined(void);

/* NULL, or else what is still to come of the deeds. With `at_rest`, every room must also have gone
 * to sleep or ended. */
const char *saved_awaited(bool at_rest);
void saved_free(void);
