/* Runs the lists of actions that pack/actions.h describes. */
#pragma once
#include "players/players.h"

typedef struct {
    rw_players *players;
    uint64_t self, instigator; /* entities, or 0 */
    uint32_t player;           /* on whose behalf, or 0 */
    const rw_value *arguments;
} rw_context;

/* DONE, with the reply if there is one, or REJECTED with nothing changed.
 * The result lives in the scratch arena. */
rw_result rw_actions_run(const rw_context *context, rw_actions actions);
