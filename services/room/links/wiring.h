/* The room's side of the event-router. The room keeps the graphs' state and every signal that has
 * no answer yet, and has one call in flight. Evaluation is pure, so a router may die at any time.
 *
 * A room calls only when a signal waits, a wait is due or a graph has time-driven nodes. */
#pragma once
#include "call/call.h"
#include "links/recipients.h"
#include "links/trace.h"
#include "pack/batch.h"

enum {
    RW_SIGNALS_MAX = 1 << 16, /* waiting in one room; later ones are dropped, and that is logged */
    RW_FIRES_KEPT = 64,       /* the ids of the latest signals by hand, to tell a repeat */
};

typedef struct {
    rw_buffer state;
    RW_VEC(rw_signal) signals; /* each owns its `output` */
    /* Entities whose graphs could not be started while `signals` was full, by id. */
    rw_map unstarted;
    rw_ids fires;
    rw_pulses pulses;
    uint64_t wake_job; /* or 0 */

    /* The rest starts afresh when a room is restored. */
    bool due;         /* to be evaluated, with or without signals */
    bool flushes;     /* and so in every flush */
    bool waits;       /* as of the last answer */
    bool asking;      /* until the answer has been drained */
    size_t in_flight; /* the oldest signals */
    rw_call call;
    rw_trace trace;
} rw_wiring;

void rw_wiring_init(rw_scene *scene);
void rw_wiring_free(rw_scene *scene);

/* Each of these does nothing unless a graph listens. */
void rw_wiring_emit(rw_scene *scene, const rw_entity *entity, uint32_t output, rw_value value,
                    uint64_t instigator);
/* A player has joined or is leaving. `entity` may be 0. */
void rw_wiring_seat(rw_scene *scene, rw_happening_kind kind, uint64_t entity);
void rw_wiring_visit(rw_scene *scene, rw_happening_kind kind, const rw_entity *zone,
                     uint64_t visitor);
/* For an entity whose prefab has a graph: it has become active, or is about to be released. */
void rw_wiring_start_instance(rw_scene *scene, const rw_entity *entity);
void rw_wiring_end_instance(rw_scene *scene, const rw_entity *entity);
/* Sends a value from an output by hand, as if from the entity `by`, which may be 0. Returns NULL,
 * or else why not, in the scratch arena. */
const char *rw_wiring_fire(rw_scene *scene, const RwBus__Fire *fire, uint64_t by);

/* The JOB_KIND_WIRING is due. */
void rw_wiring_wake(rw_scene *scene);
/* Asks for an evaluation if one is needed and no call is in flight. Once a flush. */
void rw_wiring_send(rw_scene *scene);

/* Carries out an effect on one of those that it addresses, or with NULL if it addresses none. */
typedef void rw_apply(void *user, const rw_effect *effect, const rw_entity *entity);
/* Takes an RW_ARRIVAL_EFFECTS. */
void rw_wiring_answered(rw_scene *scene, rw_bytes answer, rw_apply *apply, void *user);

RwStore__Wiring *rw_wiring_save(const rw_scene *scene, rw_arena *arena);
/* After the world and the jobs. Returns NULL, or else what is wrong with the message. */
const char *rw_wiring_load(rw_scene *scene, const RwStore__Wiring *saved, rw_arena *arena);
