/* A graph file, and after a NUL the subgraph that it may use. If it compiles, it is run as a room's
 * graph or as a prefab's, whichever its length's parity picks. */
#include "support/mutate.h"

#include "graph/evaluator.h"

#include <float.h>

enum {
    TICK_MS = 50,
    ROUNDS = 8,
    PORT_TYPES = RW_TYPE_ENTITY,
};

static const rw_value values[] = {
    {RW_TYPE_BOOL, .flag = true},
    {RW_TYPE_UNIT, .number = 0.25},
    {RW_TYPE_FLOAT, .number = -DBL_MAX},
    {RW_TYPE_INT, .integer = INT64_MAX},
    {RW_TYPE_VEC3, .vec3 = {DBL_MAX, -1, DBL_MIN}},
    {RW_TYPE_COLOR, .color = UINT32_MAX},
    {RW_TYPE_ENTITY, .entity = 1},
    {RW_TYPE_INT, .integer = INT64_MIN},
    {RW_TYPE_FLOAT, .number = DBL_MAX},
    {RW_TYPE_BOOL, .flag = false},
};
static const char *const examples[] = {
    "examples/meadow/graphs/emp.yaml",
    "examples/meadow/graphs/lamp.yaml",
    "examples/meadow/graphs/puzzle.yaml",
    "tests/integration/games/switchboard/graphs/board.yaml",
};

/* Every object has an input and an output of each type, named as the type. */
static bool ports(const void *user, rw_address address, const rw_yaml *at, rw_object_ports *found,
                  rw_problems *problems) {
    for (uint32_t i = 0; i < PORT_TYPES; i++) {
        rw_type type = values[i].type;
        RW_PUSH(*found, (rw_object_port){rw_type_names[type], type});
        RW_PUSH(*found, (rw_object_port){rw_type_names[type], type, true, {0, i}});
    }
    RW_PUSH(*found, (rw_object_port){"pulse", RW_TYPE_BOOL, true, {1, 0}, .pulse = true});
    RW_PUSH(*found, (rw_object_port){"trigger", RW_TYPE_BOOL, .trigger = true});
    return true;
}

static const rw_yaml *subgraph(const void *user, const rw_yaml *at, rw_problems *problems) {
    if (!user)
        rw_problem_at(problems, at, "there is no subgraph");
    return user;
}

static void stimulate(rw_evaluator *evaluator, const rw_graph *graph, const rw_yaml *nodes,
                      size_t round) {
    const rw_cause cause = {.source = 1, .instigator = 2};
    const rw_tag_names tags = {(const char *[]){"thing"}, 1};
    for (rw_happening_kind kind = RW_HAPPENING_SPAWNED; round % 3 == 0 && kind; kind--)
        rw_evaluator_happen(evaluator,
                            &(rw_happening){kind, 1 + round % 2, .tags = tags, .zone = 1,
                                            .zone_name = "thing", .zone_tags = tags},
                            &cause);
    uint32_t output = (uint32_t)(round % PORT_TYPES);
    rw_evaluator_signal(evaluator, (rw_source){0, output}, values[output], &cause);
    rw_evaluator_signal(evaluator, (rw_source){1, 0}, values[0], &cause);
    for (size_t i = 0; nodes && i < nodes->count; i++) {
        rw_graph_output out;
        if (strcmp(rw_yaml_get(&nodes->items[i], "kind")->text, "input") != 0 ||
            !rw_graph_find_output(graph, nodes->items[i].key->text, "out", &out))
            continue;
        for (size_t k = 0; k < 2; k++)
            rw_evaluator_fire(evaluator, out, values[(i + round + 9 * k) % RW_COUNT_OF(values)],
                              &cause);
    }
    if (round == ROUNDS - 2)
        rw_evaluator_happen(evaluator, &(rw_happening){RW_HAPPENING_RELEASED, 1}, &cause);
}

static void play(const rw_graph *graph, const rw_yaml *root, bool attached) {
    rw_evaluator *evaluator = rw_evaluator_create();
    rw_evaluation_def def = {attached ? (rw_graphs){NULL, &graph, 1} : (rw_graphs){graph},
                             .tick_ms = TICK_MS, .trace = true};
    for (size_t round = 0; round < ROUNDS; round++) {
        const char *why = rw_evaluator_begin(evaluator, &def);
        FUZZ_CHECK(!why, "it cannot read its own state: %s", why);
        rw_evaluator_advance(evaluator, (int64_t)(round * round) * TICK_MS);
        stimulate(evaluator, graph, rw_yaml_get(root, "nodes"), round);
        rw_evaluator_flush(evaluator);
        const rw_outcome *outcome = rw_evaluator_end(evaluator);
        RW_EACH (effect, outcome->effects) {
            rw_value value;
            why = rw_value_from_wire(rw_value_to_wire(effect->value, &fuzz_arena), &fuzz_arena,
                                     &value);
            FUZZ_CHECK(!why, "%s gave a bad value: %s", effect->node, why);
        }
        def.state = outcome->state;
        /* A loop that runs into the limits has shown all that it will, and is slow. */
        if (outcome->overflows.count)
            break;
    }
    rw_evaluator_destroy(&evaluator);
}

void fuzz_run(rw_bytes input) {
    bool attached = input.length % 2;
    rw_problems problems = {0};
    rw_bytes first = fuzz_take(&input, strnlen((const char *)input.data, input.length));
    fuzz_take_byte(&input);
    const rw_yaml *root = rw_yaml_parse("main.yaml", first, &fuzz_arena, &problems);
    const rw_yaml *inner =
        input.length ? rw_yaml_parse("inner.yaml", input, &fuzz_arena, &problems) : NULL;
    rw_graph_def def = {root, {ports, inner, NULL, subgraph}, attached ? "thing" : NULL};
    const rw_graph *graph = root ? rw_graph_compile(&def, &fuzz_arena, &problems) : NULL;
    FUZZ_CHECK(graph || problems.count, "it is refused for no reason");
    rw_problems_sort(&problems);
    if (root)
        RW_EACH (problem, problems)
            rw_graph_blame(root, problem);
    if (!problems.count)
        play(graph, root, attached);
    rw_problems_free(&problems);
}

static const char *example_of(const rw_node_param *param) {
    if (param->choices)
        return param->choices[0];
    if (param->kind == RW_PARAM_TYPE)
        return "float";
    if (param->kind != RW_PARAM_VALUE)
        return "thing";
    if (param->type == RW_TYPE_VEC3)
        return "[1, 2, 3]";
    if (param->type == RW_TYPE_COLOR)
        return "'#102030'";
    if (param->type == RW_TYPE_BOOL)
        return "true";
    return strstr(param->name, "ms") ? "100" : "1";
}

/* One node, with an `input` or an `output` on each port. */
static rw_bytes graph_round(const rw_node_kind *kind, bool every_param) {
    rw_buffer nodes = {0}, wires = {0};
    rw_buffer_format(&nodes, "format: 1\nnodes:\n  n:\n    kind: %s\n", kind->name);
    rw_buffer_format(&wires, "wires:\n");
    for (size_t i = 0; i < RW_NODE_PARAMS_MAX && kind->params[i].name; i++)
        if (every_param || kind->params[i].required)
            rw_buffer_format(&nodes, "    %s: %s\n", kind->params[i].name,
                             example_of(&kind->params[i]));
    for (size_t i = 0; i < 2 * (size_t)RW_NODE_PORTS_MAX; i++) {
        bool in = i < RW_NODE_PORTS_MAX;
        const rw_node_port *port = &(in ? kind->inputs : kind->outputs)[i % RW_NODE_PORTS_MAX];
        if (!port->name)
            continue;
        bool open = port->type == RW_TYPE_ANY || port->type == RW_TYPE_CHOSEN;
        rw_buffer_format(&nodes, "  p%zu: {kind: %s, type: %s}\n", i, in ? "input" : "output",
                         open ? "float" : rw_type_names[port->type]);
        if (in)
            rw_buffer_format(&wires, "  - p%zu.out -> n.%s\n", i, port->name);
        else
            rw_buffer_format(&wires, "  - n.%s -> p%zu.in\n", port->name, i);
    }
    rw_bytes text = FUZZ_JOIN(rw_buffer_bytes(&nodes), rw_buffer_bytes(&wires));
    rw_buffer_free(&nodes);
    rw_buffer_free(&wires);
    return text;
}

static void each_seed(void (*take)(rw_bytes)) {
    static const char nested[] = "format: 1\n"
                                 "nodes:\n"
                                 "  a: {kind: object, tag: thing}\n"
                                 "  b: {kind: object, name: door}\n"
                                 "  s: {kind: graph, file: inner}\n"
                                 "wires:\n"
                                 "  - a.pulse -> s.i\n"
                                 "  - s.o -> b.trigger\n"
                                 "  - a.float -> b.int\n"
                                 "\0format: 1\n"
                                 "nodes:\n"
                                 "  i: {kind: input, type: bool}\n"
                                 "  d: {kind: delay, ms: 60}\n"
                                 "  o: {kind: output, type: bool}\n"
                                 "wires: [i.out -> d.in, d.out -> o.in, d.out -> d.in]\n";
    take((rw_bytes){(const uint8_t *)nested, sizeof nested - 1});
    for (size_t i = 0; i < RW_COUNT_OF(examples); i++)
        take(fuzz_file(examples[i]));
    for (size_t i = 0; rw_node_kind_at(i); i++) {
        take(graph_round(rw_node_kind_at(i), false));
        take(graph_round(rw_node_kind_at(i), true));
    }
}

void fuzz_prepare(void) {
    each_seed(fuzz_learn);
}

void fuzz_make_seeds(void) {
    each_seed(fuzz_seed);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    return fuzz_mutation_end(fuzz_mutate_text((rw_bytes){data, size}), data, size, size_max);
}
