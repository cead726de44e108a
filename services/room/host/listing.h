/* The line about a room that matchmaking reads. See docs/redis.md. */
#pragma once
#include "players/players.h"

/* JSON, in the arena. */
rw_bytes rw_listing(const rw_players *players, rw_arena *arena);
