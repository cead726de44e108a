#include "links/recipients.h"

#include "base/memory.h"
#include "base/random.h"
#include "links/scene.h"

static void free_pulse(rw_pulse *pulse) {
    if (pulse)
        RW_FREE(pulse->recipients);
    free(pulse);
}

static void append(rw_ids *ids, const uint64_t *more, size_t count) {
    for (size_t i = 0; i < count; i++)
        RW_PUSH(*ids, more[i]);
}

void rw_pulses_add(rw_pulses *pulses, uint64_t key, int64_t begun_ms, const uint64_t *recipients,
                   size_t count) {
    rw_pulse *pulse = RW_NEW(rw_pulse);
    *pulse = (rw_pulse){key, begun_ms};
    append(&pulse->recipients, recipients, count);
    free_pulse(rw_map_remove(pulses, key));
    rw_map_put(pulses, key, pulse);
}

void rw_pulses_expire(rw_scene *scene, int64_t evaluated_ms) {
    rw_pulses *pulses = &scene->wiring.pulses;
    rw_ids expired = {0};
    size_t cursor = 0;
    for (const rw_pulse *pulse; pulses->count && (pulse = rw_map_next(pulses, &cursor));)
        if (pulse->begun_ms + scene->kind->tick_ms < evaluated_ms)
            RW_PUSH(expired, pulse->key);
    RW_EACH (key, expired)
        free_pulse(rw_map_remove(pulses, *key));
    RW_FREE(expired);
}

void rw_pulses_free(rw_pulses *pulses) {
    size_t cursor = 0;
    for (rw_pulse *pulse; (pulse = rw_map_next(pulses, &cursor));)
        free_pulse(pulse);
    rw_map_free(pulses);
}

static uint64_t pulse_key(const rw_effect *effect, uint64_t pulse) {
    const char *const names[] = {effect->prefab, effect->node, effect->name};
    for (size_t i = 0; i < 3; i++)
        pulse = rw_mix(pulse) ^ rw_bytes_hash(rw_bytes_of_text(names[i]));
    return pulse | 1;
}

static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void find_tagged(rw_scene *scene, const rw_effect *effect, rw_search *search) {
    rw_world *world = &scene->world;
    uint32_t tag = RW_INDEX_OF(scene->pack->tags, effect->address.name);
    if (tag == RW_NO_INDEX)
        return;
    rw_slots *slots = &world->near;
    slots->count = 0;
    if (effect->address.kind == RW_ADDRESS_NEARBY)
        slots = rw_world_near(world, effect->cause.position, effect->address.radius_m);
    else
        rw_roster_list(rw_roster_tagged(scene, tag), slots);
    search->looked_at += slots->count;
    RW_SORT(*slots, ascending);
    RW_EACH (slot, *slots) {
        const rw_entity *entity = world->slots.items[*slot];
        if (entity->active && rw_prefab_has_tag(entity->prefab, tag))
            RW_PUSH(search->found, entity->id);
    }
}

static bool find_group(rw_scene *scene, const rw_effect *effect, rw_search *search) {
    rw_pulses *pulses = &scene->wiring.pulses;
    const rw_cause *cause = &effect->cause;
    rw_pulse *ended = cause->ends ? rw_map_remove(pulses, pulse_key(effect, cause->ends)) : NULL;
    if (ended) {
        append(&search->found, ended->recipients.items, ended->recipients.count);
        free_pulse(ended);
        return true;
    }
    if (search->looked_at >= RW_RECIPIENTS_MAX)
        return false;
    find_tagged(scene, effect, search);
    if (cause->begins && effect->kind == RW_EFFECT_DELIVER)
        rw_pulses_add(pulses, pulse_key(effect, cause->begins), scene->time_ms, search->found.items,
                      search->found.count);
    return true;
}

bool rw_recipients_find(rw_scene *scene, const rw_effect *effect, rw_search *search) {
    const rw_world *world = &scene->world;
    search->found.count = 0;
    switch (effect->address.kind) {
    case RW_ADDRESS_OBJECT:
        RW_PUSH(search->found, world->objects[rw_world_object_named(world, effect->address.name)]);
        return true;
    case RW_ADDRESS_INSTIGATOR:
        RW_PUSH(search->found, effect->cause.instigator);
        return true;
    case RW_ADDRESS_ENTITY:
        RW_PUSH(search->found, effect->address.entity);
        return true;
    default:
        return find_group(scene, effect, search);
    }
}
