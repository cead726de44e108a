/* Tells the graph compiler what a pack's graphs may refer to. */
#include "pack/wiring.h"

#include "pack/loader.h"

/* Where a graph runs. With neither a kind nor a prefab, nothing uses it yet. */
typedef struct {
    rw_loader *loader;
    const rw_room_kind *kind;
    const rw_prefab *self;
    RW_LIST(rw_room_kind) kinds; /* whose objects and players it may reach */
} setting;

typedef RW_VEC(const char *) name_list;

static void add_inputs(const rw_prefab *prefab, rw_object_ports *ports) {
    RW_EACH (input, prefab->inputs)
        RW_PUSH(*ports, (rw_object_port){input->name, input->type, .trigger = input->trigger});
}

/* `object` is 0 for any object of the prefab. */
static void add_ports(const rw_prefab *prefab, uint32_t object, rw_object_ports *ports) {
    add_inputs(prefab, ports);
    for (uint32_t i = 0; i < prefab->outputs.count; i++) {
        const rw_output_def *output = &prefab->outputs.items[i];
        rw_source source = {prefab->index, i, object};
        RW_PUSH(*ports, (rw_object_port){output->name, output->type, true, source, output->pulse});
    }
}

/* Frees the list. */
static bool is_among(name_list *names, const char *name, const char *what, const rw_yaml *at,
                     rw_problems *problems) {
    bool found = RW_INDEX_OF(*names, name) != RW_NO_INDEX;
    if (!found)
        rw_problem_unknown(problems, at, what, names->items, names->count);
    RW_FREE(*names);
    return found;
}

static bool has_object(const setting *where, const char *name, const rw_yaml *at,
                       rw_problems *problems) {
    name_list names = {0};
    RW_EACH (kind, where->kinds)
        RW_EACH (object, kind->objects)
            if (object->name)
                RW_PUSH(names, object->name);
    return is_among(&names, name, "object", at, problems);
}

/* Each kind numbers its objects in its own way, so a prefab's graph, which serves them all, cannot
 * listen to one. */
static bool named_ports(const setting *where, const char *name, const rw_yaml *at,
                        rw_object_ports *ports, rw_problems *problems) {
    bool found = false;
    RW_EACH (kind, where->kinds) {
        uint32_t index = RW_INDEX_OF(kind->objects, name);
        if (index == RW_NO_INDEX)
            continue;
        found = true;
        if (where->self)
            add_inputs(kind->objects.items[index].prefab, ports);
        else
            add_ports(kind->objects.items[index].prefab, index + 1, ports);
    }
    return found || has_object(where, name, at, problems);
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

static bool instigator_ports(const setting *where, const rw_yaml *at, rw_object_ports *ports,
                             rw_problems *problems) {
    bool found = false;
    RW_EACH (prefab, where->loader->pack->prefabs) {
        bool played = false;
        RW_EACH (kind, where->kinds)
            played |= kind->player && kind->player->prefab == prefab;
        if (played)
            add_ports(prefab, 0, ports);
        found |= played;
    }
    if (!found)
        rw_problem_at(problems, at, "an instigator is a player's entity, and \"%s\" has no player",
                      where->kind ? where->kind->name : where->loader->pack->name);
    return found;
}

/* A graph that nothing uses may be meant for any prefab. */
static bool own_ports(const setting *where, rw_object_ports *ports) {
    RW_EACH (prefab, where->loader->pack->prefabs)
        if (!where->self || prefab == where->self)
            add_ports(prefab, 0, ports);
    return true;
}

static bool find_ports(const void *user, rw_address address, const rw_yaml *at,
                       rw_object_ports *ports, rw_problems *problems) {
    const setting *where = user;
    if (address.kind == RW_ADDRESS_OBJECT)
        return named_ports(where, address.name, at, ports, problems);
    if (address.kind == RW_ADDRESS_INSTIGATOR)
        return instigator_ports(where, at, ports, problems);
    if (address.kind == RW_ADDRESS_ENTITY)
        return own_ports(where, ports);
    return tagged_ports(where->loader->pack, address.name, at, ports, problems);
}

static bool has_property(const rw_pack *pack, const rw_yaml *at, rw_problems *problems) {
    name_list names = {0};
    RW_EACH (prefab, pack->prefabs)
        for (size_t i = 0; i < rw_load_declared(prefab); i++)
            RW_PUSH(names, prefab->properties.items[i].name);
    return is_among(&names, at->text, "property", at, problems);
}

/* The compiler is given the loader's own list of problems, so both report to the same place. */
static bool has(const void *user, rw_param_kind kind, const rw_yaml *at, rw_problems *problems) {
    const setting *where = user;
    rw_loader *loader = where->loader;
    switch (kind) {
    case RW_PARAM_PREFAB:
        return RW_LOAD_INDEX(loader, at, "prefab", loader->pack->prefabs) != RW_NO_INDEX;
    case RW_PARAM_EVENT:
        return RW_LOAD_INDEX(loader, at, "event", loader->pack->events) != RW_NO_INDEX;
    case RW_PARAM_TAG:
        return RW_LOAD_INDEX(loader, at, "tag", loader->pack->tags) != RW_NO_INDEX;
    case RW_PARAM_OBJECT:
        return has_object(where, at->text, at, problems);
    case RW_PARAM_PROPERTY:
        return has_property(loader->pack, at, problems);
    default:
        return true;
    }
}

const rw_graph_file *rw_load_graph_file(rw_loader *loader, const rw_yaml *node) {
    if (!rw_yaml_expect(node, RW_YAML_SCALAR, loader->problems))
        return NULL;
    if (strchr(node->text, '/') || strstr(node->text, ".yaml")) {
        rw_problem_at(loader->problems, node, "write NAME alone for the file graphs/NAME.yaml");
        return NULL;
    }
    if (!loader->graphs.count) {
        rw_problem_at(loader->problems, node, "there is no file graphs/%s.yaml", node->text);
        return NULL;
    }
    uint32_t index = RW_LOAD_INDEX(loader, node, "graph", loader->graphs);
    if (index == RW_NO_INDEX)
        return NULL;
    loader->graphs.items[index].used = true;
    return loader->graphs.items[index].root ? &loader->graphs.items[index] : NULL;
}

static const rw_yaml *subgraph(const void *user, const rw_yaml *at, rw_problems *problems) {
    const rw_graph_file *file = rw_load_graph_file(((const setting *)user)->loader, at);
    return file ? file->root : NULL;
}

static const rw_graph *compile(const setting *where, const rw_yaml *root, rw_arena *arena) {
    if (!rw_load_fits(where->loader, root))
        return NULL;
    rw_graph_def def = {root, {find_ports, where, has, subgraph}};
    if (!where->kind) {
        def.prefab_name = where->self ? where->self->name : "?";
        def.prefab = where->self ? where->self->index : 0;
    }
    return rw_graph_compile(&def, arena, where->loader->problems);
}

void rw_load_room_graph(rw_loader *loader, const rw_graph_file *file, rw_room_kind *kind) {
    kind->graph_name = file->name;
    kind->graph = compile(&(setting){loader, kind, .kinds = {kind, 1}}, file->root, loader->arena);
}

void rw_load_other_graphs(rw_loader *loader) {
    rw_pack *pack = loader->pack;
    setting where = {loader, .kinds = {pack->kinds.items, pack->kinds.count}};
    const rw_graph **attached = RW_ARENA_NEW(loader->arena, const rw_graph *, pack->prefabs.count);
    pack->attached_graphs.items = attached;
    RW_EACH (prefab, pack->prefabs) {
        if (!prefab->graph_name)
            continue;
        where.self = prefab;
        const rw_yaml *root =
            loader->graphs.items[RW_INDEX_OF(loader->graphs, prefab->graph_name)].root;
        attached[pack->attached_graphs.count] = compile(&where, root, loader->arena);
        ((rw_prefab *)prefab)->graph = attached[pack->attached_graphs.count++];
    }

    where.self = NULL;
    RW_EACH (file, loader->graphs) {
        rw_arena discarded = {0};
        if (!file->used && !loader->problems->count)
            compile(&where, file->root, &discarded);
        rw_arena_free(&discarded);
    }
}

const rw_graph *rw_pack_graph(const rw_pack *pack, const rw_room_kind *kind, const char *prefab) {
    if (!*prefab)
        return kind->graph;
    uint32_t index = RW_INDEX_OF(pack->prefabs, prefab);
    return index == RW_NO_INDEX ? NULL : pack->prefabs.items[index].graph;
}
