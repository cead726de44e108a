/* A stand-in for Redis, which is too slow for a fuzzer, and for the reading of packs. */
#pragma once
#include "pack/pack.h"
#include "support/port.h"

/* Loads tests/fuzz/game in two versions, and Fortress. For fuzz_prepare. */
void store_load_games(void);
/* Makes this the only game, until it is called with NULL. */
void store_lend_game(const rw_pack *pack);
/* The current version. NULL past the last. */
const rw_pack *store_game(size_t index);
/* Makes the first game's other version the current one. */
void store_publish(void);

/* Adds a room that nobody runs. */
void store_put_room(const char *id, const rw_pack *pack, const char *kind, rw_bytes checkpoint);
/* Empty if it has none. */
rw_bytes store_checkpoint(const char *id);
/* The room process has gone. */
void store_orphan_rooms(void);
/* How many rooms have been put in quarantine. */
size_t store_quarantined(const char **last_reason);

/* Optional. Is shown each request before its reply. */
extern void (*store_asked)(const fake_stored *request);
/* Replies to the oldest request. */
void store_serve(fake_port *fake);
/* Forgets the rooms, which live in fuzz_arena. */
void store_reset(void);
