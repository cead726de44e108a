/* A room's beginning, its checkpoint and its end. */
#include "room/room.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"
#include "links/crowds.h"
#include "room/migrate.h"
#include "rules/rules.h"
#include "script/hooks.h"
#include "wire/put.h"
#include "wire/wire.h"

enum {
    CHECKPOINT_WORLD_FIELD = 8
};

static rw_room *create_empty(const rw_room_def *def) {
    rw_room *room = RW_NEW(rw_room);
    rw_scene *scene = &room->scene;
    *scene = (rw_scene){
        .env = def->env,
        .id = def->id,
        .epoch = def->epoch,
        .affinity = rw_bytes_hash(rw_bytes_of_text(def->id)),
        .pack = def->pack,
        .kind = def->kind,
        .utc_ms = (def->start_us + def->env->port->utc_offset_us) / RW_MS,
        .origin_us = def->start_us,
    };
    rw_world_init(&scene->world, def->pack, def->kind, def->epoch,
                  scene->affinity ^ rw_mix(def->epoch));
    rw_pools_init(scene);
    rw_wiring_init(scene);
    room->players = (rw_players){scene, def->spec, def->invite, &rw_rules_for_seats};
    return room;
}

rw_room *rw_room_create(const rw_room_def *def) {
    rw_room *room = create_empty(def);
    rw_scene *scene = &room->scene;
    for (uint32_t i = 0; i < def->kind->objects.count; i++) {
        const rw_placement *placement = &def->kind->objects.items[i];
        for (uint32_t placed = 0; placed < placement->count; placed++)
            rw_pools_place(scene, placement, 0, placement->name ? i + 1 : 0);
    }
    rw_rules_start(&room->players);
    rw_pools_ask(scene);
    scene->urgent = true;
    return room;
}

void rw_room_destroy(rw_room **destroyed) {
    rw_room *room = *destroyed;
    if (!room)
        return;
    rw_scene *scene = &room->scene;
    rw_hooks_free(scene);
    rw_sync_free(&room->sync, scene);
    rw_players_free(&room->players);
    rw_outbox_free(scene);
    rw_ledger_free(scene);
    rw_wiring_free(scene);
    rw_jobs_free(scene);
    rw_rosters_free(scene);
    rw_crowds_free(scene);
    rw_motion_free(&scene->motion);
    rw_pools_free(scene);
    rw_world_free(&scene->world);
    rw_queue_free(&scene->queue);
    RW_FREE(scene->news);
    RW_FREE(room->held);
    free(room);
    *destroyed = NULL;
}

bool rw_room_dirty(const rw_room *room) {
    return room->scene.dirty || room->scene.urgent || room->scene.world.dirty;
}

RwStore__Checkpoint rw_room_describe(const rw_room *room) {
    const rw_scene *scene = &room->scene;
    rw_arena *arena = &scene->env->scratch;
    RwStore__Checkpoint checkpoint = RW_STORE__CHECKPOINT__INIT;
    checkpoint.format = RW_CHECKPOINT_FORMAT;
    checkpoint.pack = scene->pack->hash;
    checkpoint.kind = scene->kind->name;
    checkpoint.tick = scene->tick;
    checkpoint.time_ms = scene->time_ms;
    checkpoint.utc_ms = scene->utc_ms;
    checkpoint.players = rw_players_save(&room->players, arena);
    checkpoint.jobs = rw_jobs_save(scene, arena);
    checkpoint.wiring = rw_wiring_save(scene, arena);
    checkpoint.outbox = rw_outbox_save(scene, arena);
    checkpoint.ledger = rw_ledger_save(scene, arena);
    rw_hooks_save(scene, &checkpoint);
    rw_pools_save(scene, &checkpoint, arena);
    return checkpoint;
}

void rw_room_note_checkpoint(rw_room *room) {
    rw_scene *scene = &room->scene;
    scene->dirty = scene->urgent = scene->world.dirty = false;
    scene->checkpoints_taken++;
    rw_outbox_note_checkpoint(scene);
}

rw_bytes rw_room_save(rw_room *room, bool hibernating) {
    rw_arena *arena = &room->scene.env->scratch;
    if (hibernating)
        rw_pools_rest(&room->scene);
    RwStore__Checkpoint checkpoint = rw_room_describe(room);
    checkpoint.hibernating = hibernating;
    rw_bytes world = rw_world_save(&room->scene.world, arena);
    rw_room_note_checkpoint(room);
    size_t most = protobuf_c_message_get_packed_size(&checkpoint.base) + RW_WIRE_FIELD_BYTES_MAX +
                  world.length;
    uint8_t *start = rw_arena_take(arena, most);
    uint8_t *end = start + protobuf_c_message_pack(&checkpoint.base, start);
    end = rw_wire_put_bytes(end, CHECKPOINT_WORLD_FIELD, world);
    return (rw_bytes){start, (size_t)(end - start)};
}

/* Room time has run on since the checkpoint, unless the room was asleep. So a takeover moves no
 * deadline. */
static const char *load_time(rw_scene *scene, const RwStore__Checkpoint *checkpoint) {
    if (checkpoint->time_ms < 0 || checkpoint->time_ms > RW_TIME_MS_MAX || checkpoint->utc_ms < 0 ||
        checkpoint->tick > RW_SERIAL_MAX)
        return "its time is out of range";
    int64_t since_ms = checkpoint->hibernating ? 0 : scene->utc_ms - checkpoint->utc_ms;
    scene->tick = checkpoint->tick;
    scene->time_ms = checkpoint->time_ms + RW_MAX(since_ms, 0);
    scene->origin_us -= scene->time_ms * RW_MS;
    return NULL;
}

static const char *load(rw_room *room, const RwStore__Checkpoint *checkpoint, rw_arena *arena) {
    rw_scene *scene = &room->scene;
    const char *problem = rw_checkpoint_unreadable(checkpoint, arena);
    if (!problem)
        problem = load_time(scene, checkpoint);
    if (!problem)
        problem = rw_world_load(&scene->world, checkpoint->world, arena);
    if (!problem)
        problem = rw_pools_load(scene, checkpoint);
    if (!problem)
        problem = rw_jobs_load(scene, checkpoint->jobs, arena);
    if (!problem)
        problem = rw_wiring_load(scene, checkpoint->wiring, arena);
    if (!problem)
        problem = rw_outbox_load(scene, checkpoint->outbox);
    if (!problem)
        problem = rw_ledger_load(scene, checkpoint->ledger);
    if (!problem)
        rw_hooks_load(scene, checkpoint);
    return problem ? problem : rw_players_load(&room->players, checkpoint->players, arena);
}

rw_room *rw_room_restore(const rw_room_def *def, rw_bytes checkpoint, const char **problem) {
    rw_arena *arena = &def->env->scratch;
    rw_room *room = create_empty(def);
    *problem =
        load(room, rw_wire_decode(&rw_store__checkpoint__descriptor, checkpoint, arena), arena);
    if (*problem)
        rw_room_destroy(&room);
    return room;
}

static const char *load_migrated(rw_room *room, rw_room *old, bool forced) {
    const rw_rules_version from = {old->scene.pack, old->scene.kind};
    const rw_rules_version to = {room->scene.pack, room->scene.kind};
    rw_arena *arena = &room->scene.env->scratch;
    /* One copy is rewritten, and the hook reads the other. */
    rw_bytes saved = rw_room_save(old, false);
    RwStore__Checkpoint *copy = rw_wire_decode(&rw_store__checkpoint__descriptor, saved, arena);
    const RwStore__Checkpoint *original =
        rw_wire_decode(&rw_store__checkpoint__descriptor, saved, arena);
    if (!copy || !original)
        return "its checkpoint is too large to be read back";
    const char *loss = rw_migrate_checkpoint(copy, from, to, arena);
    if (loss && !forced && !rw_kind_has_hook(to.pack, to.kind, RW_HOOK_MIGRATE))
        return rw_arena_format(arena, "it would lose %s, and there is no `migrate` hook", loss);
    const char *problem = load(room, copy, arena);
    if (!problem)
        problem = rw_migrate_adapt(room, from);
    return problem ? problem : rw_rules_reloaded(&room->players, original, from.pack);
}

rw_room *rw_room_migrate(rw_room *old, const rw_room_def *def, bool forced, const char **problem) {
    rw_room *room = create_empty(def);
    *problem = load_migrated(room, old, forced);
    if (*problem)
        rw_room_destroy(&room);
    return room;
}
