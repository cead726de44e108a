#include "running.h"

#include "grants.h"
#include "host/hosted.h"
#include "saved.h"
#include "views.h"

#include <inttypes.h>

enum {
    PARKED_MAX = 4096,
};

static void check_queues(const sim_process *process, const rw_room *room) {
    const rw_scene *scene = &room->scene;
    running_check_cap(process, "bytes queued for a room", scene->queue.payloads.used_bytes,
                      RW_QUEUE_BYTES_MAX);
    running_check_cap(process, "signals", scene->wiring.signals.count, RW_SIGNALS_MAX);
    running_check_cap(process, "jobs", scene->jobs.rule_count, RW_JOBS_MAX);
    running_check_cap(process, "outbox entries", scene->outbox.count, RW_OUTBOX_ENTRIES_MAX);
    running_check_cap(process, "held answers", scene->ledger.held.count, RW_LEDGER_HELD_MAX);
    RW_EACH (seated, room->players.seated) {
        const rw_player *player = *seated;
        running_check_cap(process, "held replies", player->seat.held.count, RW_DURABLE_WINDOW);
        running_check_cap(process, "kept results", player->results.count, RW_DURABLE_WINDOW);
        if (player->seat.held.count == RW_DURABLE_WINDOW)
            sim_count("rooms' queues seen at their cap", 1);
    }
}

static void check_pool(const rw_scene *scene, const rw_prefab *prefab, uint8_t *holders) {
    const rw_pool *pool = &scene->pools.by_prefab[prefab->index];
    size_t active = 0, inactive = 0;
    RW_EACH (slot, scene->world.slots) {
        if ((*slot)->id && (*slot)->prefab == prefab)
            ++*((*slot)->active ? &active : &inactive);
    }
    RW_EACH (slot, pool->free)
        holders[*slot]++;
    if (active != pool->in_use || inactive != pool->waiting.count)
        sim_fail("slots", "%s has miscounted its entities of %s", scene->id, prefab->name);
    const char *room = saved_room_name(scene->id);
    /* A process that has lost the room may use what it likes, since none of that will last. */
    if (prefab->pool && scene->epoch == saved_epoch(room) &&
        (int64_t)(active + pool->free.count) > grants_held(room, prefab->name))
        sim_fail("slots", "%s has %zu slots of %s, and was granted %" PRId64, scene->id,
                 active + pool->free.count, prefab->name, grants_held(room, prefab->name));
    sim_count("entities seen waiting for a slot", inactive);
}

/* Each slot has an entity, or is free in one pool, or belongs to none. */
static void check_slots(const rw_scene *scene) {
    const rw_world *world = &scene->world;
    uint8_t *holders = calloc(world->slots.count + 1, 1);
    RW_EACH (prefab, scene->pack->prefabs)
        check_pool(scene, prefab, holders);
    RW_EACH (slot, world->unreserved)
        holders[*slot]++;
    for (size_t slot = 0; slot < world->slots.count; slot++) {
        int count = holders[slot] + (world->slots.items[slot]->id != 0);
        if (count != 1)
            sim_fail("slots", "slot %zu of %s is held %d times", slot, scene->id, count);
    }
    free(holders);
}

static view_entity describe(const rw_entity *entity) {
    view_entity seen = {entity->id,
                        entity->slot,
                        entity->prefab->index,
                        entity->owner,
                        .position = entity->position,
                        .global = entity->prefab->global};
    for (size_t i = 0; i < entity->prefab->properties.count; i++) {
        const rw_property_def *def = &entity->prefab->properties.items[i];
        if (def->visibility == RW_VISIBLE_SERVER)
            continue;
        uint32_t digest = rw_digest_property(0, def->wire_index, entity->values[i]);
        seen.owners_digest += digest;
        seen.others_digest += def->visibility == RW_VISIBLE_ALL ? digest : 0;
    }
    return seen;
}

static void record_view(view_truth *truth, const rw_room *room) {
    truth->interest_m = room->scene.kind->interest_m;
    RW_EACH (slot, room->scene.world.slots)
        if ((*slot)->active)
            RW_PUSH(truth->entities, describe(*slot));
    RW_EACH (player, room->players.seated)
        truth->roster += views_digest_player((*player)->number, (*player)->seat.away);
}

void running_check_rooms(const sim_process *process) {
    const rw_host *host = process->core;
    rw_dict cursor = host->rooms;
    for (const rw_hosted *hosted; (hosted = rw_dict_next(&cursor));) {
        running_check_cap(process, "parked requests", hosted->parked.count, PARKED_MAX);
        if (!hosted->room)
            continue;
        const rw_scene *scene = &hosted->room->scene;
        check_queues(process, hosted->room);
        view_truth *truth = views_add(scene->epoch, scene->tick);
        if (!truth)
            continue;
        record_view(truth, hosted->room);
        check_slots(scene);
        sim_count("flushes checked", 1);
    }
}
