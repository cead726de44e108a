/* What players send: inputs and commands, each applied once, and the replies to them. */
#pragma once
#include "players/players.h"

/* Runs a command by the game's rules. The result is borrowed until the next call. */
typedef rw_result rw_execute(rw_players *players, const rw_player *sender,
                             const RwClient__Command *command);

/* Takes an RW_ARRIVAL_TRAFFIC. */
void rw_traffic_apply(rw_players *players, rw_peer gateway, rw_bytes encoded, rw_execute *execute);
/* Lets go of the durable replies whose checkpoint has been saved. */
void rw_traffic_saved(rw_players *players);
