/* One moment of Redis, taken as a replica takes it.
 *
 * Reading key by key would catch a message in both of its rooms or in neither, and a script that
 * read everything would hold up every checkpoint meanwhile. For a replica Redis forks, so the
 * moment is exact, nobody waits, and it works when Redis is full. */
#pragma once
#include "backup/archive.h"

#include <hiredis/hiredis.h>

/* Both return NULL, or why they failed. */

/* Reads an RDB file. The connection is of no use afterwards. */
const char *rw_snapshot_fetch(redisContext *redis, rw_buffer *rdb, rw_arena *arena);
/* Adds a record, in the arena, for each of Roomwire's keys that outlasts its processes. Values are
 * measured and never decoded. */
const char *rw_snapshot_split(rw_bytes rdb, rw_archive *archive, rw_arena *arena);
