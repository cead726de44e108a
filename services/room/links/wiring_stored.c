/* The wiring's section of a checkpoint. */
#include "links/wiring.h"

#include "base/memory.h"
#include "graph/evaluator.h"
#include "links/scene.h"
#include "pack/wiring.h"
#include "wire/wire.h"

#include <math.h>

_Static_assert((int)RW_HAPPENING_PLAYER_JOINED ==
                       RW_STORE__SIGNAL_KIND__SIGNAL_KIND_PLAYER_JOINED &&
                   (int)RW_HAPPENING_ZONE_EXITED ==
                       RW_STORE__SIGNAL_KIND__SIGNAL_KIND_ZONE_EXITED &&
                   (int)RW_HAPPENING_RELEASED == RW_STORE__SIGNAL_KIND__SIGNAL_KIND_RELEASED &&
                   (int)RW_SIGNAL_BY_HAND == RW_STORE__SIGNAL_KIND__SIGNAL_KIND_BY_HAND,
               "signals are numbered as they are stored");

static bool is_visit(uint32_t kind) {
    return kind == RW_HAPPENING_ZONE_ENTERED || kind == RW_HAPPENING_ZONE_EXITED;
}

static const char *prefab_name(const rw_pack *pack, uint32_t index) {
    return index == RW_NO_INDEX ? "" : pack->prefabs.items[index].name;
}

static void save_signal(const rw_scene *scene, const rw_signal *signal, RwStore__Signal *saved,
                        rw_arena *arena) {
    const rw_pack *pack = scene->pack;
    rw_source from = signal->from;
    saved->kind = (RwStore__SignalKind)signal->kind;
    saved->time_ms = signal->time_ms;
    saved->prefab = prefab_name(pack, from.prefab);
    if (signal->kind == RW_SIGNAL_OUTPUT)
        saved->output = pack->prefabs.items[from.prefab].outputs.items[from.output].name;
    if (signal->kind == RW_SIGNAL_BY_HAND)
        saved->output = signal->output;
    if (is_visit(signal->kind))
        saved->visitor = prefab_name(pack, from.output);
    if (from.object)
        saved->object = scene->kind->objects.items[from.object - 1].name;
    saved->value = rw_value_to_wire(signal->value, arena);
    saved->source = signal->source;
    saved->instigator = signal->instigator;
    saved->position = rw_value_to_wire(RW_VEC3_VALUE(signal->position), arena)->vec3_value;
}

RwStore__Wiring *rw_wiring_save(const rw_scene *scene, rw_arena *arena) {
    const rw_wiring *wiring = &scene->wiring;
    RwStore__Wiring *saved = rw_wire_new(&rw_store__wiring__descriptor, arena);
    saved->state = rw_wire_field(rw_buffer_bytes(&wiring->state));
    saved->wake_job = wiring->wake_job;
    saved->fires = wiring->fires.items;
    saved->n_fires = wiring->fires.count;
    saved->signals = rw_wire_array(&rw_store__signal__descriptor, wiring->signals.count, arena);
    RW_EACH (signal, wiring->signals)
        save_signal(scene, signal, saved->signals[saved->n_signals++], arena);
    saved->pulses = rw_wire_array(&rw_store__pulse__descriptor, wiring->pulses.count, arena);
    size_t cursor = 0;
    for (const rw_pulse *pulse; (pulse = rw_map_next(&wiring->pulses, &cursor));) {
        RwStore__Pulse *kept = saved->pulses[saved->n_pulses++];
        kept->key = pulse->key;
        kept->begun_ms = pulse->begun_ms;
        kept->recipients = pulse->recipients.items;
        kept->n_recipients = pulse->recipients.count;
    }
    return saved;
}

static const char *load_origin(const rw_scene *scene, const RwStore__Signal *saved,
                               rw_signal *signal, rw_arena *arena) {
    const rw_pack *pack = scene->pack;
    rw_source *from = &signal->from;
    from->prefab = RW_INDEX_OF(pack->prefabs, saved->prefab);
    const rw_prefab *prefab =
        from->prefab == RW_NO_INDEX ? NULL : &pack->prefabs.items[from->prefab];
    from->object = rw_world_object_named(&scene->world, saved->object);
    if (from->object && scene->kind->objects.items[from->object - 1].prefab != prefab)
        from->object = 0;
    if (is_visit(signal->kind))
        from->output = RW_INDEX_OF(pack->prefabs, saved->visitor);
    if (signal->kind != RW_SIGNAL_OUTPUT)
        return NULL;
    from->output = prefab ? RW_INDEX_OF(prefab->outputs, saved->output) : RW_NO_INDEX;
    if (!prefab || from->output == RW_NO_INDEX)
        return rw_arena_format(arena, "the pack has no output %s.%s", saved->prefab, saved->output);
    signal->value = rw_value_convert(signal->value, prefab->outputs.items[from->output].type);
    return NULL;
}

static const char *load_signal(rw_scene *scene, const RwStore__Signal *saved, rw_arena *arena) {
    rw_signal signal = {(uint32_t)saved->kind, .time_ms = saved->time_ms, .source = saved->source,
                        .instigator = saved->instigator};
    const RwClient__Vec3 *position = saved->position;
    if (position && !isfinite(position->x + position->y + position->z))
        return "a signal comes from no place";
    if (position)
        signal.position = (rw_vec3){position->x, position->y, position->z};
    if (signal.kind > RW_SIGNAL_BY_HAND || signal.time_ms < 0 || signal.time_ms > scene->time_ms)
        return "a signal's kind or time is out of range";
    const char *problem = rw_value_from_wire(saved->value, arena, &signal.value);
    if (!problem)
        problem = load_origin(scene, saved, &signal, arena);
    if (problem)
        return problem;
    if (signal.value.type == RW_TYPE_TEXT || signal.value.type == RW_TYPE_LIST)
        return "a signal's value is of no port's type";
    if (signal.kind == RW_SIGNAL_BY_HAND)
        signal.output = rw_strdup(saved->output);
    RW_PUSH(scene->wiring.signals, signal);
    return NULL;
}

/* The pack may be new, or the queue may have been full, so any instance may have yet to start. It
 * may also be running, so its end must not be held back as that of an unstarted one is. */
static void restart_instances(rw_scene *scene) {
    rw_map queued = {0};
    RW_EACH (signal, scene->wiring.signals)
        if (signal->kind == RW_HAPPENING_SPAWNED && signal->source)
            rw_map_put(&queued, signal->source, scene);
    RW_EACH (slot, scene->world.slots) {
        const rw_entity *entity = *slot;
        if (entity->active && entity->prefab->graph && !rw_map_get(&queued, entity->id))
            RW_PUSH(scene->wiring.signals, (rw_signal){RW_HAPPENING_SPAWNED,
                                                       {entity->prefab->index},
                                                       scene->time_ms,
                                                       .source = entity->id,
                                                       .position = entity->position});
    }
    rw_map_free(&queued);
}

const char *rw_wiring_load(rw_scene *scene, const RwStore__Wiring *saved, rw_arena *arena) {
    rw_wiring *wiring = &scene->wiring;
    if (!rw_pack_wired(scene->pack, scene->kind))
        return NULL;
    const char *problem = rw_graph_state_too_new(rw_wire_bytes(saved->state), arena);
    if (problem)
        return problem;
    rw_buffer_append(&wiring->state, saved->state.data, saved->state.len);
    const rw_job *job = rw_map_get(&scene->jobs.by_id, saved->wake_job);
    if (job && job->def.kind == RW_STORE__JOB_KIND__JOB_KIND_WIRING)
        wiring->wake_job = job->id;
    for (size_t i = 0; i < saved->n_fires; i++)
        RW_PUSH(wiring->fires, saved->fires[i]);
    for (size_t i = 0; i < saved->n_pulses; i++) {
        const RwStore__Pulse *pulse = saved->pulses[i];
        if (!pulse->key || pulse->begun_ms > scene->time_ms)
            return "a pulse has no key, or has yet to begin";
        rw_pulses_add(&wiring->pulses, pulse->key, pulse->begun_ms, pulse->recipients,
                      pulse->n_recipients);
    }
    for (size_t i = 0; i < saved->n_signals && !problem; i++)
        problem = load_signal(scene, saved->signals[i], arena);
    restart_instances(scene);
    return problem;
}
