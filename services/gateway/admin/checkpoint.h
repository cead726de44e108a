/* A room's checkpoint as JSON. Nothing in it is trusted: the room may be in quarantine for it. */
#pragma once
#include "call/port.h"
#include "pack/pack.h"
#include "roomwire/store/v1/room.pb-c.h"

#include <jansson.h>

enum {
    RW_PAGE_ITEMS = 1000, /* entities or jobs, unless the request has a `limit` */
    RW_PAGE_ITEMS_MAX = 5000,
};

typedef struct {
    const char *room;
    bool running;
    int64_t now_utc_ms;
    /* NULL if there is none yet, or if there is a problem. Entities and jobs are sorted by id. */
    const RwStore__Checkpoint *saved;
    const char *problem;
    rw_arena *arena;
} rw_checkpoint;

/* From the reply to "one" of admin_rooms.lua. It all lives in the arena. */
rw_checkpoint rw_checkpoint_read(const rw_reply *reply, rw_arena *arena);

/* The rest need `saved`. */
json_t *rw_checkpoint_summary(const rw_checkpoint *checkpoint, const rw_pack *pack);
json_t *rw_checkpoint_players(const rw_checkpoint *checkpoint);
json_t *rw_checkpoint_pools(const rw_checkpoint *checkpoint);

/* These append the items with ids above `after`, until the array has `limit` items, which must be
 * more than it has. They return the `after` of the next page, or 0 if nothing is left. */
uint64_t rw_checkpoint_jobs(const rw_checkpoint *checkpoint, uint64_t after, size_t limit,
                            json_t *array);
/* With no pack, properties that have their initial values are left out. */
uint64_t rw_checkpoint_entities(const rw_checkpoint *checkpoint, const rw_pack *pack,
                                uint64_t after, size_t limit, json_t *array);
