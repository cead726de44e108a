/* The kinds of node that the compiler knows, and lists of ports. */
#include "graph/draft.h"
#include "graph/run.h"

static void pass_on(rw_node_io *io) {
    io->out[0] = io->in[0];
}

/* A subgraph's `output` has no effect, and has an output instead. */
static void leave_graph(rw_node_io *io) {
    const rw_effect *pattern = rw_run_of(io)->node->effect;
    if (!pattern) {
        pass_on(io);
        return;
    }
    rw_effect effect = *pattern;
    effect.value = io->in[0];
    if (effect.address.kind == RW_ADDRESS_ENTITY)
        effect.address.entity = io->self;
    rw_node_effect(io, effect);
}

const rw_node_kind rw_structure_kinds[RW_STRUCTURE_KIND_COUNT] = {
    [RW_NODE_INPUT] =
        {"input", "Structure", "An input of this graph, when it serves as a subgraph.", pass_on,
         .outputs = {{"out", RW_TYPE_CHOSEN}},
         .params =
             {
                 [RW_INPUT_TYPE] = {"type", "What it carries.", RW_PARAM_TYPE, .required = true},
                 [RW_INPUT_PULSE] = {"pulse", "Each true is followed by false a tick later.",
                                     RW_PARAM_VALUE, RW_TYPE_BOOL, .fallback = {RW_TYPE_BOOL}},
                 [RW_INPUT_DEFAULT] = {"default",
                                       "What the inputs wired to it read before its first value.",
                                       RW_PARAM_VALUE, RW_TYPE_CHOSEN},
             }},
    [RW_NODE_OUTPUT] = {"output", "Structure",
                        "An output of this graph, when it serves as a subgraph.", leave_graph,
                        .inputs = {{"in", RW_TYPE_CHOSEN}},
                        .params = {{"type", "What it carries.", RW_PARAM_TYPE, .required = true}}},
    [RW_NODE_OBJECT] =
        {"object", "Structure", "The ports of a placed object, of a tag, or of the instigator.",
         leave_graph,
         .params =
             {
                 [RW_OBJECT_NAME] = {"name", "The placed object.", RW_PARAM_OBJECT},
                 [RW_OBJECT_TAG] = {"tag", "Every entity with this tag.", RW_PARAM_TAG},
                 [RW_OBJECT_WITHIN] = {"within",
                                       "With a tag: only this many metres around where the signal "
                                       "began.",
                                       RW_PARAM_VALUE, RW_TYPE_FLOAT, .min = 0.001, .max = 1e6},
                 [RW_OBJECT_INSTIGATOR] = {"instigator", "The player who caused the signal.",
                                           RW_PARAM_VALUE, RW_TYPE_BOOL,
                                           .fallback = {RW_TYPE_BOOL}},
             }},
    [RW_NODE_SELF] = {"self", "Structure",
                      "The ports of the entity whose prefab this graph is attached to.",
                      leave_graph},
    [RW_NODE_GRAPH] = {"graph", "Structure",
                       "Another graph, whose input and output nodes are its ports.",
                       .params = {{"file", "NAME, for graphs/NAME.yaml.", RW_PARAM_GRAPH,
                                   .required = true}}},
};

uint32_t rw_node_port_count(const rw_node_port *ports) {
    uint32_t count = 0;
    while (ports[count].name)
        count++;
    return count;
}

bool rw_node_port_find(const rw_node_port *ports, const char *name, uint32_t *index) {
    for (*index = 0; ports[*index].name; ++*index)
        if (strcmp(ports[*index].name, name) == 0)
            return true;
    return false;
}
