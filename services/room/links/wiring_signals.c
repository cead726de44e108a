/* What joins the queue of signals. */
#include "links/wiring.h"

#include "base/memory.h"
#include "links/scene.h"
#include "pack/wiring.h"

static bool is_full(const rw_scene *scene) {
    return scene->wiring.signals.count >= RW_SIGNALS_MAX;
}

static rw_signal signal_from(const rw_scene *scene, uint32_t kind, const rw_entity *entity,
                             uint64_t instigator) {
    rw_signal signal = {kind, .time_ms = scene->time_ms, .instigator = instigator};
    if (entity) {
        signal.from = (rw_source){entity->prefab->index, 0, entity->object};
        signal.source = entity->id;
        signal.position = entity->position;
    }
    return signal;
}

static void push(rw_scene *scene, const rw_signal *signal) {
    RW_PUSH(scene->wiring.signals, *signal);
    scene->env->counts.signals++;
    scene->dirty = true;
}

static void offer(rw_scene *scene, const rw_graphs *graphs, const rw_signal *signal) {
    if (!is_full(scene)) {
        push(scene, signal);
        return;
    }
    const char *prefab = "", *node = "";
    if (signal->kind == RW_SIGNAL_OUTPUT)
        rw_graphs_source_node(graphs, signal->from, &prefab, &node);
    scene->env->counts.signals_dropped++;
    rw_trace_overflow(scene, prefab, node, "65536 signals were waiting for the event-router", 1);
}

void rw_wiring_emit(rw_scene *scene, const rw_entity *entity, uint32_t output, rw_value value,
                    uint64_t instigator) {
    const rw_prefab *prefab = entity->prefab;
    const rw_graphs graphs = rw_pack_graphs(scene->pack, scene->kind);
    if (!rw_graphs_hear(&graphs, (rw_source){prefab->index, output, entity->object}))
        return;
    rw_signal signal = signal_from(scene, RW_SIGNAL_OUTPUT, entity, instigator);
    signal.from.output = output;
    signal.value = rw_value_convert(value, prefab->outputs.items[output].type);
    offer(scene, &graphs, &signal);
}

void rw_wiring_seat(rw_scene *scene, rw_happening_kind kind, uint64_t entity) {
    const rw_graphs graphs = rw_pack_graphs(scene->pack, scene->kind);
    if (!rw_graphs_await(&graphs, kind, 0))
        return;
    rw_signal signal = signal_from(scene, kind, rw_world_find(&scene->world, entity), entity);
    signal.from = (rw_source){RW_NO_INDEX};
    offer(scene, &graphs, &signal);
}

void rw_wiring_visit(rw_scene *scene, rw_happening_kind kind, const rw_entity *zone,
                     uint64_t visitor) {
    const rw_graphs graphs = rw_pack_graphs(scene->pack, scene->kind);
    if (!rw_graphs_await(&graphs, kind, zone->prefab->index))
        return;
    const rw_entity *entity = rw_world_find(&scene->world, visitor);
    rw_signal signal = signal_from(scene, kind, zone, visitor);
    signal.from.output = entity ? entity->prefab->index : RW_NO_INDEX;
    offer(scene, &graphs, &signal);
}

/* An instance's beginning and end are never dropped. While the queue is full a beginning waits
 * outside it, where the end cancels it, so ends cannot outnumber the instances that there were. */
void rw_wiring_start_instance(rw_scene *scene, const rw_entity *entity) {
    rw_signal signal = signal_from(scene, RW_HAPPENING_SPAWNED, entity, 0);
    if (is_full(scene))
        rw_map_put(&scene->wiring.unstarted, entity->id, (void *)entity);
    else
        push(scene, &signal);
}

void rw_wiring_end_instance(rw_scene *scene, const rw_entity *entity) {
    rw_signal signal = signal_from(scene, RW_HAPPENING_RELEASED, entity, 0);
    signal.from = (rw_source){RW_NO_INDEX};
    if (!rw_map_remove(&scene->wiring.unstarted, entity->id))
        push(scene, &signal);
}

/* Returns NULL, or else why the output cannot send the value. */
static const char *check_fire(const rw_scene *scene, const RwBus__Fire *fire, rw_value *value) {
    rw_arena *arena = &scene->env->scratch;
    const rw_graph *graph = rw_pack_graph(scene->pack, scene->kind, fire->prefab);
    rw_graph_output output;
    if (!graph)
        return *fire->prefab ? rw_arena_format(arena, "no prefab \"%s\" has a graph", fire->prefab)
                             : "the room has no graph";
    if (!rw_graph_find_output(graph, fire->node, fire->port, &output))
        return rw_arena_format(arena, "the room's graph has no wired output %s.%s", fire->node,
                               fire->port);
    const char *problem = rw_value_from_wire(fire->value, arena, value);
    if (problem)
        return problem;
    if (!value->type || value->type == RW_TYPE_TEXT || value->type == RW_TYPE_LIST)
        return "the value must be a bool, a number, a vec3, a color or an entity";
    if (output.type && !rw_type_converts(value->type, output.type))
        return rw_arena_format(arena, "%s.%s carries %s, to which %s does not convert", fire->node,
                               fire->port, rw_type_names[output.type], rw_type_names[value->type]);
    return is_full(scene) ? "too many signals are waiting in the room" : NULL;
}

const char *rw_wiring_fire(rw_scene *scene, const RwBus__Fire *fire, uint64_t by) {
    rw_ids *fires = &scene->wiring.fires;
    RW_EACH (id, *fires)
        if (*id == fire->id)
            return NULL;
    rw_signal signal = signal_from(scene, RW_SIGNAL_BY_HAND, rw_world_find(&scene->world, by), by);
    const char *problem = check_fire(scene, fire, &signal.value);
    if (problem)
        return problem;
    signal.from = (rw_source){RW_INDEX_OF(scene->pack->prefabs, fire->prefab)};
    signal.output =
        rw_strdup(rw_arena_format(&scene->env->scratch, "%s.%s", fire->node, fire->port));
    push(scene, &signal);
    if (fires->count >= RW_FIRES_KEPT)
        RW_ERASE(*fires, 0, 1);
    RW_PUSH(*fires, fire->id);
    return NULL;
}
