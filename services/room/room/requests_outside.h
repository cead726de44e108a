/* The `by: server` commands that reach a room from other rooms, and from the team's backend. Each
 * is applied once, and answered after the checkpoint that has its effect. */
#pragma once
#include "players/players.h"

/* Takes an RW_ARRIVAL_REQUEST whose body is a Mail or a BackendCommand. */
void rw_requests_take_outside(rw_players *players, const rw_arrival *arrival,
                              const RwBus__RoomRequest *request);
