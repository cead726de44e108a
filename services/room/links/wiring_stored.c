/* The wiring's section of a checkpoint. */
#include "links/wiring.h"

#include "links/scene.h"
#include "wire/wire.h"

#include <math.h>

static void save_signal(const rw_scene *scene, const rw_signal *signal, RwStore__Signal *saved,
                        rw_arena *arena) {
    const rw_prefab *prefab = &scene->pack->prefabs.items[signal->prefab];
    saved->prefab = prefab->name;
    saved->output = prefab->outputs.items[signal->output].name;
    if (signal->object)
        saved->object = scene->kind->objects.items[signal->object - 1].name;
    saved->value = rw_value_to_wire(signal->value, arena);
    saved->source = signal->cause.source;
    saved->instigator = signal->cause.instigator;
    saved->position = rw_value_to_wire(RW_VEC3_VALUE(signal->cause.position), arena)->vec3_value;
}

RwStore__Wiring *rw_wiring_save(const rw_scene *scene, rw_arena *arena) {
    const rw_wiring *wiring = &scene->wiring;
    RwStore__Wiring *saved = rw_wire_new(&rw_store__wiring__descriptor, arena);
    saved->state = rw_wire_field(rw_buffer_bytes(&wiring->state));
    saved->signals = rw_wire_array(&rw_store__signal__descriptor, wiring->signals.count, arena);
    RW_EACH (signal, wiring->signals)
        save_signal(scene, signal, saved->signals[saved->n_signals++], arena);
    return saved;
}

static const char *load_signal(rw_scene *scene, const RwStore__Signal *saved, rw_arena *arena) {
    rw_signal signal = {
        .prefab = RW_INDEX_OF(scene->pack->prefabs, saved->prefab),
        .output = RW_NO_INDEX,
        .object = rw_world_object_named(&scene->world, saved->object),
        .cause = {saved->source, saved->instigator},
    };
    if (signal.prefab != RW_NO_INDEX)
        signal.output =
            RW_INDEX_OF(scene->pack->prefabs.items[signal.prefab].outputs, saved->output);
    if (signal.output == RW_NO_INDEX)
        return rw_arena_format(arena, "the pack has no output %s.%s", saved->prefab, saved->output);
    const RwClient__Vec3 *position = saved->position;
    if (position && !isfinite(position->x + position->y + position->z))
        return "a signal comes from no place";
    if (position)
        signal.cause.position = (rw_vec3){position->x, position->y, position->z};
    const char *problem = rw_value_from_wire(saved->value, arena, &signal.value);
    rw_type type = scene->pack->prefabs.items[signal.prefab].outputs.items[signal.output].type;
    signal.value = rw_value_convert(signal.value, type);
    RW_PUSH(scene->wiring.signals, signal);
    return problem;
}

const char *rw_wiring_load(rw_scene *scene, const RwStore__Wiring *saved, rw_arena *arena) {
    rw_buffer_append(&scene->wiring.state, saved->state.data, saved->state.len);
    const char *problem = NULL;
    for (size_t i = 0; i < saved->n_signals && !problem; i++)
        problem = load_signal(scene, saved->signals[i], arena);
    return problem;
}
