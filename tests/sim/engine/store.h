/* The real Redis, and the simulated connections to it. */
#pragma once
#include "engine/node.h"

#include <hiredis/hiredis.h>

/* redis.c */
/* Connects, and empties it. */
void sim_redis_open(const char *socket_path);
/* Runs a script at the simulated time. The caller frees the reply. */
redisReply *sim_redis_run(sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                          size_t count);
/* While it is full, Redis refuses the scripts that may write. */
void sim_redis_set_full(bool full);

/* store.c, the stand-in for hiredis. */
/* Going down breaks every connection, and keeps the data. */
void sim_store_set_down(bool down);
