/* Frames for a small room, and a replica that writes down what its hooks report. */
#pragma once
#include "base/assert.h"
#include "replica/replica.h"

enum {
    ME = 7,
    STEP = 4,
    ANGLE_STEP = 16,
    PILOT = 0, /* int hp = 100, owner-only int gold, text motto */
    ARROW = 1,
    HP = 0,
    GOLD = 1,
    MOTTO = 2,
};

/* Sets a repeated field. The items last to the end of the block. */
#define SET(message, field, ...)                                                                   \
    ((message)->field = (__typeof__(*(message)->field)[]){__VA_ARGS__},                            \
     (message)->n_##field = RW_COUNT_OF(((__typeof__(*(message)->field)[]){__VA_ARGS__})))

extern rw_replica *replica;
extern const rw_replica_state *view;
extern rw_arena arena;

/* Creates the replica, and joins at tick 10 with pilot 101 (mine) in slot 0, pilot 102 (named
 * "boss") in slot 1, and arrow 103 in slot 5. */
void start(void);
void finish(void);
/* What the hooks reported since the last call. */
const char *heard(void);

RwClient__ServerFrame *new_frame(void);
/* These two hold the view that `start` describes. */
RwClient__ServerFrame *new_snapshot(uint64_t epoch, uint64_t tick);
RwClient__ServerFrame *new_joined(const char *room, uint64_t epoch);
/* An empty delta that follows the view. */
RwClient__ServerFrame *new_delta(void);
RwClient__Entity *new_entity(uint32_t slot, uint64_t id, uint32_t prefab);
RwClient__Changes *new_change(uint32_t slot, uint32_t property, rw_value value);
RwClient__Own *new_check(uint32_t hash);
