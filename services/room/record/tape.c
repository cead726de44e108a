#include "record/tape.h"

#include "record/state.h"
#include "wire/wire.h"

_Static_assert(RW_STORED_ARRIVAL(RW_ARRIVAL_COUNT - 1) ==
                   RW_STORE__ARRIVAL_KIND__ARRIVAL_KIND_RECEIPT,
               "arrivals are numbered as they are recorded");

void rw_tape_start(rw_tape *tape, const rw_room *room, RwStore__Opening opening) {
    const rw_scene *scene = &room->scene;
    *tape = (rw_tape){
        .at_us = *opening.migrated_pack ? opening.migrated_start_us : opening.start_us,
        .origin_us = scene->origin_us,
        .utc_offset_us = scene->env->port->utc_offset_us,
    };
    opening.utc_offset_us = tape->utc_offset_us;
    opening.tick = scene->tick;
    opening.hash = rw_state_hash(room, NULL);
    opening.hash_version = RW_STATE_HASH_VERSION;
    RwStore__RecordedPart part = RW_STORE__RECORDED_PART__INIT;
    part.opening = &opening;
    rw_wire_append(&tape->bytes, &part.base);
}

static void note_arrivals(RwStore__RecordedFlush *flush, const rw_scene *scene, rw_arena *arena) {
    flush->arrivals =
        rw_wire_array(&rw_store__arrival__descriptor, scene->queue.arrivals.count, arena);
    RW_EACH (arrival, scene->queue.arrivals) {
        if (arrival->kind == RW_ARRIVAL_JOB && rw_jobs_rearmed(scene, arrival->a))
            continue;
        RwStore__Arrival *noted = flush->arrivals[flush->n_arrivals++];
        noted->kind = RW_STORED_ARRIVAL(arrival->kind);
        noted->peer = arrival->peer;
        noted->a = arrival->a;
        noted->b = arrival->b;
        if (arrival->kind != RW_ARRIVAL_EFFECTS && arrival->payload.length)
            noted->payload = (ProtobufCBinaryData){
                arrival->payload.length,
                rw_arena_copy(arena, arrival->payload.data, arrival->payload.length)};
    }
}

static void note_hash(void *user, const rw_room *room) {
    RwStore__RecordedFlush *flush = user;
    flush->hashes[flush->n_hashes++] = rw_state_hash(room, NULL);
}

void rw_tape_flush(rw_tape *tape, rw_room *room, int64_t at_us) {
    const rw_scene *scene = &room->scene;
    const rw_room_kind *kind = scene->kind;
    rw_arena arena = {0};
    RwStore__RecordedFlush flush = RW_STORE__RECORDED_FLUSH__INIT;
    flush.skipped = (uint64_t)((at_us - tape->at_us) / (kind->flush_ms * RW_MS) - 1);
    flush.utc_step_us = scene->env->port->utc_offset_us - tape->utc_offset_us;
    flush.room_step_us = (uint64_t)(tape->origin_us - scene->origin_us);
    flush.checkpoints = (uint32_t)(scene->checkpoints_taken - tape->checkpoints);
    flush.hashes = RW_ARENA_NEW(&arena, uint64_t, (size_t)(kind->flush_ms / kind->tick_ms));
    note_arrivals(&flush, scene, &arena);
    *tape = (rw_tape){tape->bytes, at_us, scene->origin_us, scene->env->port->utc_offset_us,
                      scene->checkpoints_taken};

    rw_room_flush_watched(room, at_us, note_hash, &flush);

    flush.posts = rw_state_posts(scene);
    RwStore__RecordedPart part = RW_STORE__RECORDED_PART__INIT;
    part.flushes = (RwStore__RecordedFlush *[]){&flush};
    part.n_flushes = 1;
    rw_wire_append(&tape->bytes, &part.base);
    rw_arena_free(&arena);
}
