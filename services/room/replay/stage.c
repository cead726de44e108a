#include "replay/stage.h"

#include "base/assert.h"
#include "links/chunks.h"
#include "links/outbox_entry.h"
#include "pack/evaluate.h"
#include "record/state.h"
#include "wire/wire.h"

/* With room to add a few of them. */
#define CLOCK_US_MAX (RW_TIME_MS_MAX * RW_MS)

enum {
    EVENT_ROUTER = 1, /* the only peer, so no other call is ever sent */
    SKIPPED_MAX = 1 << 30,
};

static const rw_member members[] = {{EVENT_ROUTER, RW_SERVICE_EVENT_ROUTER}};

static bool send_message(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    rw_stage *stage = (rw_stage *)port;
    if (message->body_case == RW_BUS__MESSAGE__BODY_REQUEST) {
        stage->evaluation.length = 0;
        rw_buffer_append(&stage->evaluation, message->request->payload.data,
                         message->request->payload.len);
    }
    return true;
}

/* Nothing leaves. It takes as many as the process did. */
static rw_post post(rw_port *port, const rw_post_def *def) {
    const rw_stage *stage = (rw_stage *)port;
    return rw_state_posts(&stage->room->scene) < stage->posts_max;
}

static void cancel_post(rw_port *port, rw_post post) {
}

static bool within(int64_t us) {
    return us > -CLOCK_US_MAX && us < CLOCK_US_MAX;
}

static bool clock_valid(int64_t at_us, int64_t utc_offset_us) {
    return within(at_us) && within(utc_offset_us) && at_us + utc_offset_us >= 0 &&
           within(at_us + utc_offset_us);
}

static const char *define(rw_stage *stage, rw_room_def *def, const rw_pack *pack, int64_t at_us) {
    uint32_t kind = RW_INDEX_OF(pack->kinds, def->spec->kind);
    if (kind == RW_NO_INDEX)
        return rw_arena_format(&stage->env.scratch, "the game has no kind of room \"%s\"",
                               def->spec->kind);
    if (!clock_valid(at_us, stage->port.utc_offset_us))
        return "its time is out of range";
    def->pack = pack;
    def->kind = &pack->kinds.items[kind];
    def->start_us = stage->port.now_us = stage->at_us = at_us;
    return NULL;
}

const char *rw_stage_open(rw_stage *stage, const char *id, const RwStore__Opening *opening,
                          rw_stage_packs packs) {
    stage->port = (rw_port){.utc_offset_us = opening->utc_offset_us,
                            .members = members,
                            .member_count = RW_COUNT_OF(members),
                            .send = send_message,
                            .post = post,
                            .cancel_post = cancel_post};
    stage->env = (rw_env){&stage->port, rw_calls_create(&stage->port)};
    stage->env.chunks = rw_chunks_create(&stage->env);
    stage->evaluator = rw_evaluator_create();
    rw_room_def def = {&stage->env, id, opening->epoch, .spec = opening->spec,
                       .invite = opening->invite};
    const char *problem = define(stage, &def, packs.first, opening->start_us);
    if (problem)
        return problem;
    rw_bytes checkpoint = rw_wire_bytes(opening->checkpoint);
    stage->room =
        checkpoint.length ? rw_room_restore(&def, checkpoint, &problem) : rw_room_create(&def);
    if (!problem && packs.migrated)
        problem = define(stage, &def, packs.migrated, opening->migrated_start_us);
    if (!problem && packs.migrated) {
        rw_room *old = stage->room;
        stage->room = rw_room_migrate(old, &def, true, &problem);
        rw_room_destroy(&old);
    }
    if (!problem)
        stage->room->scene.outbox.newer_pack = packs.webhooks;
    return problem;
}

void rw_stage_close(rw_stage *stage) {
    if (!stage->evaluator)
        return;
    rw_room_destroy(&stage->room);
    rw_chunks_destroy(&stage->env.chunks);
    rw_calls_destroy(&stage->env.calls);
    rw_arena_free(&stage->env.scratch);
    rw_evaluator_destroy(&stage->evaluator);
    rw_buffer_free(&stage->evaluation);
    *stage = (rw_stage){0};
}

static void give_job(rw_scene *scene, uint64_t id, uint64_t order) {
    rw_job *job = rw_map_get(&scene->jobs.by_id, id);
    if (!job || job->order != order)
        return;
    rw_call_cancel(scene->env->calls, &job->call);
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_JOB, .a = id, .b = order});
}

static void give_grant(rw_scene *scene, uint32_t prefab, rw_bytes answer) {
    if (prefab == RW_NO_INDEX || !scene->pools.by_prefab[prefab].call)
        return;
    rw_call_cancel(scene->env->calls, &scene->pools.by_prefab[prefab].call);
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_GRANT, .a = prefab, .payload = answer});
}

static void give_effects(rw_stage *stage) {
    rw_scene *scene = &stage->room->scene;
    rw_arena *arena = &stage->env.scratch;
    if (!scene->wiring.call)
        return;
    rw_call_cancel(stage->env.calls, &scene->wiring.call);
    const RwBus__EvaluateRequest *request = rw_wire_decode(
        &rw_bus__evaluate_request__descriptor, rw_buffer_bytes(&stage->evaluation), arena);
    RW_ASSERT(request != NULL);
    rw_evaluation result = rw_evaluate(stage->evaluator, scene->pack, request, arena);
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_EFFECTS, .payload = rw_wire_encode(
                                                                      &result.answer.base, arena)});
}

static void give_outcome(rw_scene *scene, rw_arrival arrival) {
    rw_outbox_entry *entry = rw_map_get(&scene->outbox.by_sequence, arrival.a);
    if (!entry || rw_outbox_is_webhook(entry) != (arrival.kind == RW_ARRIVAL_POSTED))
        return;
    entry->post = 0;
    rw_call_cancel(scene->env->calls, &entry->call);
    rw_queue_push(&scene->queue, arrival);
}

/* An answer to something that this room has not asked is left out, as a process would drop it. */
static void give(rw_stage *stage, rw_arrival arrival, const rw_pack *recorded) {
    rw_scene *scene = &stage->room->scene;
    switch (arrival.kind) {
    case RW_ARRIVAL_JOB:
        if (!stage->adrift)
            give_job(scene, arrival.a, arrival.b);
        break;
    case RW_ARRIVAL_GRANT:
        if (!stage->adrift && arrival.a < recorded->prefabs.count)
            give_grant(scene,
                       RW_INDEX_OF(scene->pack->prefabs, recorded->prefabs.items[arrival.a].name),
                       arrival.payload);
        break;
    case RW_ARRIVAL_EFFECTS:
        give_effects(stage);
        break;
    case RW_ARRIVAL_POSTED:
    case RW_ARRIVAL_RECEIPT:
        give_outcome(scene, arrival);
        break;
    case RW_ARRIVAL_SAVED:
        if (arrival.a >= scene->checkpoints_saved && arrival.a <= scene->checkpoints_taken)
            rw_queue_push(&scene->queue, arrival);
        break;
    default:
        if (arrival.peer)
            rw_queue_push(&scene->queue, arrival);
    }
}

static void answer_for_services(rw_stage *stage) {
    rw_scene *scene = &stage->room->scene;
    size_t cursor = 0;
    for (const rw_job *job; (job = rw_map_next(&scene->jobs.by_id, &cursor));) {
        int64_t zero_us = job->def.utc ? -stage->port.utc_offset_us : scene->origin_us;
        if (zero_us + job->def.due_ms * RW_MS <= stage->at_us)
            give_job(scene, job->id, job->order);
    }
    RW_EACH (prefab, scene->pack->prefabs) {
        RwBus__PoolAnswer answer = RW_BUS__POOL_ANSWER__INIT;
        answer.granted = scene->pools.by_prefab[prefab->index].asked_total;
        give_grant(scene, prefab->index, rw_wire_encode(&answer.base, &stage->env.scratch));
    }
    give_effects(stage);
}

static bool move_clocks(rw_stage *stage, const RwStore__RecordedFlush *flush) {
    rw_scene *scene = &stage->room->scene;
    if (flush->skipped > SKIPPED_MAX || !within(flush->utc_step_us) ||
        flush->room_step_us > CLOCK_US_MAX)
        return false;
    stage->at_us += (int64_t)(flush->skipped + 1) * scene->kind->flush_ms * RW_MS;
    stage->port.now_us = stage->at_us;
    stage->port.utc_offset_us += flush->utc_step_us;
    scene->origin_us -= (int64_t)flush->room_step_us;
    return clock_valid(stage->at_us, stage->port.utc_offset_us) &&
           within(stage->at_us - scene->origin_us);
}

const char *rw_stage_flush(rw_stage *stage, const RwStore__RecordedFlush *flush,
                           const rw_pack *recorded, rw_room_watcher *ticked, void *user) {
    rw_scene *scene = &stage->room->scene;
    if (!move_clocks(stage, flush))
        return "its time is out of range";
    if (flush->checkpoints) {
        rw_room_note_checkpoint(stage->room);
        scene->checkpoints_taken += flush->checkpoints - 1;
    }
    /* What the last flush queued for itself is in the recording too. */
    rw_queue_clear(&scene->queue);
    for (size_t i = 0; i < flush->n_arrivals; i++) {
        const RwStore__Arrival *noted = flush->arrivals[i];
        uint32_t kind = (uint32_t)noted->kind - 1;
        if (kind >= RW_ARRIVAL_COUNT)
            return "a room is given something of an unknown kind";
        give(stage,
             (rw_arrival){kind, noted->peer, noted->a, noted->b, rw_wire_bytes(noted->payload)},
             recorded);
    }
    if (stage->adrift)
        answer_for_services(stage);
    stage->posts_max = stage->adrift ? UINT32_MAX : flush->posts;
    rw_room_flush_watched(stage->room, stage->at_us, ticked, user);
    return NULL;
}
