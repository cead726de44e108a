#include "record/state.h"

#include "base/random.h"
#include "links/outbox_entry.h"
#include "value/digest.h"
#include "wire/wire.h"

static uint64_t add(uint64_t hash, uint64_t word) {
    return rw_mix(hash + word + 1);
}

static uint64_t add_number(uint64_t hash, double number) {
    uint64_t word = 0;
    memcpy(&word, &number, sizeof word);
    return add(hash, word);
}

static uint64_t add_vec3(uint64_t hash, rw_vec3 v) {
    return add_number(add_number(add_number(hash, v.x), v.y), v.z);
}

static uint64_t add_value(uint64_t hash, rw_value value) {
    if (value.type == RW_TYPE_FLOAT || value.type == RW_TYPE_UNIT)
        return add_number(hash, value.number);
    if (value.type == RW_TYPE_INT)
        return add(hash, (uint64_t)value.integer);
    return add(hash, rw_digest_property(0, 0, value));
}

/* From the values themselves, since a checkpoint leaves out those that are as in the pack. */
static uint64_t hash_entity(const rw_entity *entity) {
    uint64_t hash = add(rw_bytes_hash(rw_bytes_of_text(entity->prefab->name)), entity->id);
    hash = add(add(add(add(hash, entity->active), entity->owner), entity->team), entity->parent);
    hash = add_number(add_number(add_vec3(hash, entity->position), entity->yaw), entity->pitch);
    if (entity->parent)
        hash = add_vec3(hash, entity->offset);
    for (size_t i = 0; i < entity->prefab->properties.count; i++)
        hash = add_value(hash, entity->values[i]);
    return hash;
}

static uint64_t hash_message(const ProtobufCMessage *message, rw_arena *arena) {
    return rw_bytes_hash(rw_wire_encode(message, arena));
}

static void hash_stored(RwStore__Checkpoint *saved, uint64_t *sections, rw_arena *arena) {
    sections[RW_SECTION_TIME] =
        add(add(saved->tick, (uint64_t)saved->time_ms), (uint64_t)saved->utc_ms);
    sections[RW_SECTION_PLAYERS] = hash_message(&saved->players->base, arena);
    sections[RW_SECTION_JOBS] = saved->jobs->last_id;
    for (size_t i = 0; i < saved->jobs->n_jobs; i++)
        sections[RW_SECTION_JOBS] += hash_message(&saved->jobs->jobs[i]->base, arena);
    for (size_t i = 0; i < saved->n_pools; i++)
        sections[RW_SECTION_POOLS] += hash_message(&saved->pools[i]->base, arena);
    while (saved->wiring->n_pulses)
        sections[RW_SECTION_WIRING] +=
            hash_message(&saved->wiring->pulses[--saved->wiring->n_pulses]->base, arena);
    sections[RW_SECTION_WIRING] += hash_message(&saved->wiring->base, arena);
    sections[RW_SECTION_OUTBOX] = hash_message(&saved->outbox->base, arena);
    sections[RW_SECTION_LEDGER] = hash_message(&saved->ledger->base, arena);
    for (size_t i = 0; i < saved->n_resting_hooks; i++)
        sections[RW_SECTION_HOOKS] += add((uint64_t)saved->rest_until_ms, saved->resting_hooks[i]);
}

uint64_t rw_state_hash(const rw_room *room, uint64_t sections[RW_SECTION_COUNT]) {
    const rw_scene *scene = &room->scene;
    uint64_t own[RW_SECTION_COUNT] = {[RW_SECTION_RANDOM] = scene->world.random};
    RW_EACH (slot, scene->world.slots)
        if ((*slot)->id)
            own[RW_SECTION_ENTITIES] += hash_entity(*slot);
    RwStore__Checkpoint saved = rw_room_describe(room);
    hash_stored(&saved, own, &scene->env->scratch);
    if (sections)
        memcpy(sections, own, sizeof own);
    uint64_t hash = 0;
    for (size_t i = 0; i < RW_SECTION_COUNT; i++)
        hash = add(hash, own[i]);
    return hash;
}

uint32_t rw_state_posts(const rw_scene *scene) {
    uint32_t count = 0;
    for (const rw_outbox_entry *entry = scene->outbox.oldest; entry; entry = entry->next)
        count += rw_outbox_is_webhook(entry) && entry->in_flight;
    return count;
}
