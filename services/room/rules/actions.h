/* Runs the lists of actions that pack/actions.h describes. */
#pragma once
#include "players/players.h"

typedef struct {
    rw_players *players;
    uint64_t self, instigator; /* entities, or 0 */
    uint32_t player;           /* on whose behalf, or 0 */
    const rw_value *arguments;
} rw_context;

/* Returns NULL, or else why none of the list may run. It changes nothing. */
const char *rw_actions_refusal(const rw_context *context, rw_actions actions);
/* Returns the reply, in the scratch arena, or none. */
rw_value rw_actions_apply(const rw_context *context, rw_actions actions);
