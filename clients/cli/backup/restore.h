/* Putting a backup into Redis, whole or not at all. */
#pragma once
#include "backup/archive.h"

#include <hiredis/hiredis.h>

/* NULL, or why it failed. */
const char *rw_restore(redisContext *redis, const rw_archive *archive, bool replace,
                       rw_arena *arena);
/* NULL if Redis answered, and not with an error. `reply` may be NULL. */
const char *rw_reply_problem(const redisContext *redis, const redisReply *reply, rw_arena *arena);
