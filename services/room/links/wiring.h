/* The room's side of the event-router. The room keeps the graph's state and every signal that has
 * no answer yet, and has one call in flight. Evaluation is pure, so a router may die at any time.
 */
#pragma once
#include "call/call.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "world/world.h"

enum {
    RW_SIGNALS_MAX = 1 << 16 /* waiting in one room; later ones are dropped, and that is logged */
};

typedef struct rw_scene rw_scene;

typedef struct {
    uint64_t source, instigator;
    rw_vec3 position;
} rw_cause;

typedef struct {
    uint32_t prefab, output, object;
    rw_value value; /* of a port's type, so it borrows nothing */
    rw_cause cause;
} rw_signal;

typedef struct {
    rw_buffer state;
    RW_VEC(rw_signal) signals;
    size_t in_flight; /* the oldest signals, until their answer has been drained */
    rw_call call;
    bool overflowing;
} rw_wiring;

typedef void rw_deliver(void *user, const rw_entity *entity, uint32_t input, rw_value value,
                        const rw_cause *cause);

void rw_wiring_emit(rw_scene *scene, const rw_entity *entity, uint32_t output, rw_value value,
                    uint64_t instigator);
/* Sends the signals that wait, unless a call is in flight. Once a flush. */
void rw_wiring_send(rw_scene *scene);
/* Takes an RW_ARRIVAL_DELIVERIES, and calls `deliver` for each input that it reaches. */
void rw_wiring_answered(rw_scene *scene, rw_bytes answer, rw_deliver *deliver, void *user);

RwStore__Wiring *rw_wiring_save(const rw_scene *scene, rw_arena *arena);
/* Returns NULL, or else what is wrong with the message. */
const char *rw_wiring_load(rw_scene *scene, const RwStore__Wiring *saved, rw_arena *arena);
void rw_wiring_free(rw_scene *scene);
