#include "pack/wiring.h"

#include "graph/graph.h"

typedef struct {
    const rw_pack *pack;
    const rw_room_kind *kind;
} room_objects;

/* `object` is 0 for any object of the prefab. */
static void add_ports(const rw_prefab *prefab, uint32_t object, rw_object_ports *ports) {
    RW_EACH (input, prefab->inputs)
        RW_PUSH(*ports, (rw_object_port){input->name, input->type});
    for (uint32_t i = 0; i < prefab->outputs.count; i++) {
        const rw_output_def *output = &prefab->outputs.items[i];
        RW_PUSH(*ports,
                (rw_object_port){output->name, output->type, true, {prefab->index, i, object}});
    }
}

static bool named_ports(const rw_room_kind *kind, const char *name, const rw_yaml *at,
                        rw_object_ports *ports, rw_problems *problems) {
    for (uint32_t i = 0; i < kind->objects.count; i++) {
        const rw_placement *object = &kind->objects.items[i];
        if (!object->name || strcmp(object->name, name) != 0)
            continue;
        add_ports(object->prefab, i + 1, ports);
        return true;
    }
    RW_VEC(const char *) names = {0};
    RW_EACH (object, kind->objects)
        if (object->name)
            RW_PUSH(names, object->name);
    rw_problem_unknown(problems, at, "object", names.items, names.count);
    RW_FREE(names);
    return false;
}

static bool tagged_ports(const rw_pack *pack, const char *name, const rw_yaml *at,
                         rw_object_ports *ports, rw_problems *problems) {
    uint32_t tag = RW_INDEX_OF(pack->tags, name);
    if (tag == RW_NO_INDEX) {
        rw_problem_unknown(problems, at, "tag", pack->tags.items, pack->tags.count);
        return false;
    }
    RW_EACH (prefab, pack->prefabs)
        if (rw_prefab_has_tag(prefab, tag))
            add_ports(prefab, 0, ports);
    return true;
}

static bool instigator_ports(const rw_room_kind *kind, const rw_yaml *at, rw_object_ports *ports,
                             rw_problems *problems) {
    if (!kind->player) {
        rw_problem_at(problems, at, "an instigator is a player's entity, and \"%s\" has no player",
                      kind->name);
        return false;
    }
    add_ports(kind->player->prefab, 0, ports);
    return true;
}

static bool find_ports(const void *user, rw_address address, const rw_yaml *at,
                       rw_object_ports *ports, rw_problems *problems) {
    const room_objects *room = user;
    if (address.kind == RW_ADDRESS_OBJECT)
        return named_ports(room->kind, address.name, at, ports, problems);
    if (address.kind == RW_ADDRESS_INSTIGATOR)
        return instigator_ports(room->kind, at, ports, problems);
    return tagged_ports(room->pack, address.name, at, ports, problems);
}

const rw_graph *rw_pack_wire(const rw_pack *pack, const rw_room_kind *kind, const rw_yaml *root,
                             rw_arena *arena, rw_problems *problems) {
    room_objects room = {pack, kind};
    return rw_graph_compile(&(rw_graph_def){root, {find_ports, &room}}, arena, problems);
}

bool rw_pack_wired(const rw_room_kind *kind, uint32_t prefab, uint32_t object, uint32_t output) {
    return rw_graphs_hear(&(rw_graphs){kind->graph}, (rw_source){prefab, output, object});
}
