#include "field.h"

static client *watcher;

void field_start(const char *prefabs, const char *wired) {
    rw_buffer game = {0}, graph = {0};
    rw_buffer_format(&game,
                     "format: 1\nname: test\n"
                     "rooms: {r: {teams: [red, blue], checkpoint: 50ms%s}}\n"
                     "prefabs:\n"
                     "  ear:\n"
                     "    tags: [listener]\n"
                     "    properties: {heard: int, last: float}\n"
                     "    inputs: {in: {type: float, do: [add: {heard: 1}, set: {last: $value}]}}\n"
                     "  dummy:\n"
                     "    properties: {hp: {type: int, initial: 10, max: 10}}\n"
                     "    behaviours: {health: {property: hp}, collider: {radius: 1}}\n%s",
                     wired ? ", graph: g" : "", prefabs);
    rw_buffer_format(&graph,
                     "format: 1\n"
                     "nodes: {from: {kind: object, tag: %s}, to: {kind: object, tag: listener}}\n"
                     "wires: [from.out -> to.in]\n",
                     wired ? wired : "");
    rig_start((const char *)game.data, wired ? (const char *)graph.data : NULL);
    rw_buffer_free(&game);
    rw_buffer_free(&graph);
    watcher = client_join("ann");
    rig_flush(2);
}

void field_restart(void) {
    int64_t writes = rig.redis.writes;
    rig_scene()->dirty = rig_scene()->urgent = true;
    for (int flushes = 0; rig.redis.writes == writes; flushes++) {
        ck_assert_int_lt(flushes, 10);
        rig_flush(1);
    }
    rig_restart(0);
    client_rejoin(watcher);
}

const rw_entity *field_put(const char *prefab, uint32_t team, double x, double z) {
    const rw_entity *entity = spawn(prefab, x, z);
    rw_world_assign(&rig_scene()->world, entity, 0, team);
    return entity;
}

const rw_entity *field_find(uint64_t id) {
    return rw_world_find(&rig_scene()->world, id);
}

size_t field_count(const char *prefab) {
    size_t count = 0;
    RW_EACH (slot, rig_scene()->world.slots)
        count += (*slot)->active && (*slot)->prefab == rig_prefab(prefab);
    return count;
}

const rw_entity *field_newest(const char *prefab) {
    const rw_entity *newest = NULL;
    RW_EACH (slot, rig_scene()->world.slots)
        if ((*slot)->active && (*slot)->prefab == rig_prefab(prefab) &&
            (!newest || (*slot)->id > newest->id))
            newest = *slot;
    ck_assert_msg(newest, "there is no %s", prefab);
    return newest;
}

double field_number(const rw_entity *entity, const char *property) {
    return rw_value_number(rig_value(entity, property));
}
