/* The call to the event-router, and what its answer changes. */
#include "links/wiring.h"

#include "base/assert.h"
#include "graph/evaluator.h"
#include "links/scene.h"
#include "pack/wiring.h"
#include "wire/wire.h"

enum {
    SIGNALS_PER_CALL = 2 * RW_EFFECTS_MAX
};

void rw_wiring_init(rw_scene *scene) {
    scene->wiring.due = true;
}

static void forget_signals(rw_wiring *wiring, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (wiring->signals.items[i].output)
            free((void *)wiring->signals.items[i].output);
    RW_ERASE(wiring->signals, 0, count);
}

void rw_wiring_free(rw_scene *scene) {
    rw_wiring *wiring = &scene->wiring;
    rw_call_cancel(scene->env->calls, &wiring->call);
    rw_buffer_free(&wiring->state);
    forget_signals(wiring, wiring->signals.count);
    RW_FREE(wiring->signals);
    RW_FREE(wiring->fires);
    rw_map_free(&wiring->unstarted);
    rw_pulses_free(&wiring->pulses);
    rw_trace_free(&wiring->trace);
}

void rw_wiring_wake(rw_scene *scene) {
    scene->wiring.wake_job = 0;
    scene->wiring.due = true;
}

static void answered(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    rw_scene *scene = user;
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_EFFECTS, .payload = payload});
}

static const rw_call_type router_call = {RW_SERVICE_EVENT_ROUTER, .answered = answered};

void rw_wiring_send(rw_scene *scene) {
    rw_wiring *wiring = &scene->wiring;
    if (wiring->asking || !(wiring->signals.count || wiring->due || wiring->flushes) ||
        !rw_pack_wired(scene->pack, scene->kind))
        return;
    size_t count = RW_MIN(wiring->signals.count, (size_t)SIGNALS_PER_CALL);
    RwBus__EvaluateRequest request = RW_BUS__EVALUATE_REQUEST__INIT;
    request.pack = scene->pack->hash;
    request.kind = scene->kind->index;
    request.room = scene->id;
    request.epoch = scene->epoch;
    request.seed = scene->affinity;
    request.trace = rw_trace_on(scene);
    request.state = rw_wire_field(rw_buffer_bytes(&wiring->state));
    request.time_ms =
        count < wiring->signals.count ? wiring->signals.items[count].time_ms : scene->time_ms;
    if (count)
        request.signals = rw_signals_write(wiring->signals.items, count, &scene->env->scratch);
    rw_call_def def = {&router_call, &request.base, .affinity = scene->affinity, .user = scene};
    wiring->call = rw_call_start(scene->env->calls, &def);
    wiring->asking = wiring->call != 0;
    wiring->in_flight = count;
    wiring->due = !wiring->asking;
}

/* One job stands for all of the graphs' waits, which are in their state. */
static void set_wake(rw_scene *scene, const RwBus__EvaluateAnswer *answer) {
    rw_wiring *wiring = &scene->wiring;
    const rw_job *job = rw_map_get(&scene->jobs.by_id, wiring->wake_job);
    int64_t wake_ms = RW_MIN(answer->wake_ms, RW_TIME_MS_MAX);
    bool later = answer->waits && wake_ms > scene->time_ms;
    wiring->waits = answer->waits;
    wiring->due = answer->waits && !later;
    if (!later) {
        rw_jobs_cancel(scene, wiring->wake_job);
        wiring->wake_job = 0;
    } else if (!job) {
        wiring->wake_job = rw_jobs_schedule(
            scene, &(rw_job_def){RW_STORE__JOB_KIND__JOB_KIND_WIRING, .due_ms = wake_ms});
    } else if (job->def.due_ms != wake_ms) {
        rw_jobs_reschedule(scene, job->id, wake_ms - scene->time_ms);
    }
}

static void start_unstarted(rw_scene *scene) {
    rw_map waiting = scene->wiring.unstarted;
    scene->wiring.unstarted = (rw_map){0};
    size_t cursor = 0;
    for (const rw_entity *entity; (entity = rw_map_next(&waiting, &cursor));)
        rw_wiring_start_instance(scene, entity);
    rw_map_free(&waiting);
}

static void keep_state(rw_scene *scene, rw_bytes state) {
    rw_buffer *kept = &scene->wiring.state;
    if (rw_bytes_equal(state, rw_buffer_bytes(kept)))
        return;
    kept->length = 0;
    rw_buffer_append(kept, state.data, state.length);
    scene->dirty = true;
}

static bool has_recipients(const rw_effect *effect) {
    return effect->kind == RW_EFFECT_DELIVER || effect->kind == RW_EFFECT_RELEASE ||
           effect->kind == RW_EFFECT_SET;
}

static void apply_all(rw_scene *scene, const rw_effect *effects, size_t count, rw_apply *apply,
                      void *user) {
    rw_search search = {0};
    for (size_t i = 0; i < count; i++) {
        rw_effect effect = effects[i];
        const rw_entity *source =
            effect.cause.at_source ? rw_world_find(&scene->world, effect.cause.source) : NULL;
        if (source)
            effect.cause.position = source->position;
        if (!has_recipients(&effect)) {
            apply(user, &effect, NULL);
            continue;
        }
        if (!rw_recipients_find(scene, &effect, &search))
            rw_trace_overflow(scene, effect.prefab, effect.node,
                              "one evaluation's effects reached too many entities", 1);
        RW_EACH (id, search.found) {
            const rw_entity *entity = rw_world_find(&scene->world, *id);
            if (entity)
                apply(user, &effect, entity);
        }
    }
    RW_FREE(search.found);
}

void rw_wiring_answered(rw_scene *scene, rw_bytes payload, rw_apply *apply, void *user) {
    rw_wiring *wiring = &scene->wiring;
    rw_arena *arena = &scene->env->scratch;
    const RwBus__EvaluateAnswer *answer =
        rw_wire_decode(&rw_bus__evaluate_answer__descriptor, payload, arena);
    const RwBus__Effects *wire = answer ? answer->effects : NULL;
    const rw_effect *effects = wire ? rw_effects_read(wire, arena) : NULL;
    wiring->asking = false;
    if (!answer || (wire && !effects) || answer->taken > wiring->in_flight) {
        wiring->due = true;
        return;
    }
    forget_signals(wiring, answer->taken);
    scene->dirty |= answer->taken > 0;
    keep_state(scene, rw_wire_bytes(answer->state));
    wiring->flushes = answer->flushes;
    set_wake(scene, answer);
    rw_trace_note(scene, answer);
    start_unstarted(scene);
    if (wire)
        apply_all(scene, effects, wire->n_target_indices, apply, user);
    /* While waits run late, the ends of pulses may be among them. */
    if (!answer->waits || answer->wake_ms > answer->time_ms)
        rw_pulses_expire(scene, answer->time_ms);
}
