/* Random graphs, with loops through waits and with subgraphs, run by the evaluator and by the
 * reference. The evaluator's state is saved and loaded at random points, which must not show. */
#include "nodes_rig.h"
#include "reference.h"

#include "base/assert.h"
#include "base/random.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    GRAPHS = 400,
    STEPS = 60,
    PORTS = 2,        /* inputs of each file */
    ENTRIES_MAX = 40, /* in a file */
    SUBGRAPHS = 2,    /* to choose from at each depth, so that some are used twice */
    DEPTH = 2,
};

typedef struct {
    uint64_t seed;
    ref_graph ref;
    const rw_yaml *files[DEPTH + 1][SUBGRAPHS];
    rw_buffer listing; /* of every file, for a failure's message */
    rw_arena arena;
} sample;

/* A port that a wire in this file may use. Wires lead up the ranks, or leave a waiting node. */
typedef struct {
    const char *text;
    size_t node, port;
    uint64_t rank;
} end;

typedef struct {
    sample *sample;
    unsigned depth;
    uint64_t random;
    rw_buffer text;
    RW_VEC(end) outputs, inputs;
    size_t own[2 * PORTS]; /* its input nodes, then its first output nodes */
} file;

static uint64_t below(uint64_t *random, uint64_t limit) {
    return rw_random(random) % limit;
}

static size_t add_node(file *f, const char *name, ref_kind kind, uint64_t rank) {
    static const char *const numbers[REF_KINDS] = {
        [REF_ADD] = "b",    [REF_CONSTANT] = "value", [REF_COUNTER] = "goal",
        [REF_DELAY] = "ms", [REF_HOLD] = "ms",        [REF_INTERVAL] = "ms",
    };
    const ref_shape *shape = &ref_shapes[kind];
    ref_graph *ref = &f->sample->ref;
    bool port = kind == REF_INPUT || kind == REF_OUTPUT;
    ref_node node = {port && f->depth ? REF_PORT : kind,
                     (rw_type)(RW_TYPE_BOOL + below(&f->random, 6) % 4),
                     (int64_t)below(&f->random, 4)};
    if (kind >= REF_DELAY) /* multiples of a tick's half, so that many fall due together */
        node.number = 25 * ((int64_t)below(&f->random, 8) + (kind == REF_INTERVAL));
    rw_buffer_format(&f->text, "  %s: {kind: %s", name, shape->name);
    if (port)
        rw_buffer_format(&f->text, ", type: %s", rw_type_names[node.type]);
    if (numbers[kind])
        rw_buffer_format(&f->text, ", %s: %" PRId64, numbers[kind], node.number);
    if (kind == REF_DELAY || (node.kind == REF_INPUT && node.type == RW_TYPE_BOOL))
        node.option = below(&f->random, 2);
    if (node.option)
        rw_buffer_format(&f->text, ", %s: true", port ? "pulse" : "retrigger");
    rw_buffer_format(&f->text, "}\n");

    size_t id = ref->nodes.count;
    RW_PUSH(ref->nodes, node);
    rw_arena *arena = &f->sample->arena;
    for (size_t i = 0; shape->takes[i]; i++)
        RW_PUSH(f->inputs,
                (end){rw_arena_format(arena, "%s.%s", name, shape->inputs[i]), id, i, rank});
    for (size_t i = 0; shape->gives[i]; i++)
        RW_PUSH(f->outputs, (end){rw_arena_format(arena, "%s.%s", name, shape->outputs[i]), id, i,
                                  shape->waits ? 0 : rank});
    return id;
}

static void add_wires(file *f) {
    rw_buffer_format(&f->text, "wires:\n");
    RW_EACH (to, f->inputs) {
        /* Resets and the like get fewer, or little would get through. */
        uint64_t wanted = to->port ? below(&f->random, 2) : 1 + below(&f->random, 2);
        size_t start = below(&f->random, f->outputs.count);
        for (size_t i = 0; i < f->outputs.count && wanted; i++) {
            const end *from = &f->outputs.items[(start + i) % f->outputs.count];
            if (from->rank >= to->rank)
                continue;
            rw_buffer_format(&f->text, "  - %s -> %s\n", from->text, to->text);
            RW_PUSH(f->sample->ref.wires, (ref_wire){from->node, from->port, to->node, to->port});
            wanted--;
        }
    }
}

static file make_file(sample *s, unsigned depth, uint64_t number);

// NOLINTNEXTLINE(misc-no-recursion): DEPTH bounds it
static void add_subgraph(file *f, const char *name, uint64_t rank) {
    uint64_t number = below(&f->random, SUBGRAPHS);
    rw_buffer_format(&f->text, "  %s: {kind: graph, file: f%u%" PRIu64 "}\n", name, f->depth + 1,
                     number);
    file inner = make_file(f->sample, f->depth + 1, number);
    rw_arena *arena = &f->sample->arena;
    for (size_t i = 0; i < PORTS; i++) {
        RW_PUSH(f->inputs,
                (end){rw_arena_format(arena, "%s.i%zu", name, i), inner.own[i], 0, rank});
        RW_PUSH(f->outputs,
                (end){rw_arena_format(arena, "%s.o%zu", name, i), inner.own[PORTS + i], 0, rank});
    }
}

/* Writes the file, and adds its nodes to the reference. A file comes out the same each time. */
// NOLINTNEXTLINE(misc-no-recursion): DEPTH bounds it
static file make_file(sample *s, unsigned depth, uint64_t number) {
    file f = {s, depth, rw_mix(s->seed * 64 + depth * 8ULL + number)};
    rw_buffer_format(&f.text, "# f%u%" PRIu64 "\nformat: 1\nnodes:\n", depth, number);
    for (size_t i = 0; i < PORTS; i++)
        f.own[i] = add_node(&f, rw_arena_format(&s->arena, "i%zu", i), REF_INPUT, 0);
    size_t entries = 1 + below(&f.random, depth ? 6 : ENTRIES_MAX);
    for (size_t i = 0; i < entries; i++) {
        const char *name = rw_arena_format(&s->arena, "n%zu", i);
        uint64_t rank = 1 + below(&f.random, 1000);
        if (depth < DEPTH && below(&f.random, 10) == 0)
            add_subgraph(&f, name, rank);
        else
            add_node(&f, name, (ref_kind)(REF_HUB + below(&f.random, REF_KINDS - REF_HUB)), rank);
    }
    for (size_t i = 0; i < PORTS + (depth ? 0 : entries / 2); i++) {
        size_t id = add_node(&f, rw_arena_format(&s->arena, "o%zu", i), REF_OUTPUT, UINT64_MAX);
        if (i < PORTS)
            f.own[PORTS + i] = id;
    }
    add_wires(&f);
    if (!s->files[depth][number]) {
        rw_problems problems = {0};
        s->files[depth][number] =
            rw_yaml_parse("random.yaml", rw_buffer_bytes(&f.text), &s->arena, &problems);
        ck_assert_uint_eq(problems.count, 0);
        rw_buffer_format(&s->listing, "%s", (char *)f.text.data);
    }
    rw_buffer_free(&f.text);
    RW_FREE(f.inputs);
    RW_FREE(f.outputs);
    return f;
}

static const rw_yaml *find_subgraph(const void *user, const rw_yaml *at, rw_problems *problems) {
    return ((const sample *)user)->files[at->text[1] - '0'][at->text[2] - '0'];
}

typedef struct {
    sample sample;
    file root;
    rw_evaluator *evaluator;
    rw_evaluation_def def;
    size_t seen, compared; /* effects of this evaluation, and of all */
} trial;

static void differ(const trial *t, const char *how) {
    fputs((char *)t->sample.listing.data, stderr);
    ck_abort_msg("seed %" PRIu64 " at %" PRId64 " ms: %s", t->sample.seed, t->sample.ref.now_ms,
                 how);
}

static void compare(trial *t) {
    size_t count;
    const rw_effect *effects = rw_evaluator_effects(t->evaluator, &count);
    ref_graph *ref = &t->sample.ref;
    RW_EACH (result, ref->results) {
        char name[24];
        snprintf(name, sizeof name, "o%zu", result->node - t->root.own[PORTS]);
        const rw_effect *got = t->seen < count ? &effects[t->seen++] : &(rw_effect){.name = "none"};
        if (strcmp(got->name, name) != 0 || !rw_value_equal(got->value, result->value))
            differ(t, rw_arena_format(&t->sample.arena, "expected %s=%s, not %s=%s", name,
                                      rig_show(result->value), got->name, rig_show(got->value)));
    }
    if (t->seen != count)
        differ(t, "the evaluator emitted more");
    t->compared += ref->results.count;
    ref->results.count = 0;
}

/* Carries on in a new evaluator, from the stored state alone. */
static void save_and_load(trial *t) {
    const rw_outcome *outcome = rw_evaluator_end(t->evaluator);
    if (outcome->overflows.count || outcome->wake_ms != ref_next_due(&t->sample.ref))
        differ(t, "the next wake-up differs, or a node overflowed");
    rw_bytes state = outcome->state;
    t->def.state =
        (rw_bytes){rw_arena_copy(&t->sample.arena, state.data, state.length), state.length};
    if (below(&t->root.random, 8) == 0) {
        rw_evaluator_destroy(&t->evaluator);
        t->evaluator = rw_evaluator_create();
    }
    ck_assert_ptr_null(rw_evaluator_begin(t->evaluator, &t->def));
    rw_evaluator_advance(t->evaluator, t->sample.ref.now_ms);
    t->seen = 0;
}

static void take_step(trial *t) {
    static const double numbers[] = {0, 0, 0, 1, 1, 1, 0.25, 0.5, -2, 7.5};
    uint64_t *random = &t->root.random, choice = below(random, 10);
    ref_graph *ref = &t->sample.ref;
    if (choice < 6) {
        rw_value value = RW_FLOAT_VALUE(numbers[below(random, RW_COUNT_OF(numbers))]);
        rw_graph_output output;
        rw_graph_find_output(t->def.graphs.room, choice % 2 ? "i1" : "i0", "out", &output);
        ref_fire(ref, t->root.own[choice % 2], value);
        rw_evaluator_fire(t->evaluator, output, value, &(rw_cause){0});
    } else if (choice < 9) {
        ref_advance(ref, ref->now_ms + 5 * (int64_t)below(random, 30));
        rw_evaluator_advance(t->evaluator, ref->now_ms);
    } else {
        ref_flush(ref);
        rw_evaluator_flush(t->evaluator);
    }
}

/* A loop that multiplies its signals ends the trial, short of the evaluator's limits. */
static bool run_trial(uint64_t seed, size_t *compared) {
    trial t = {{seed, {.signals_max = 1500}}, .def = {.tick_ms = REF_TICK_MS}};
    ref_graph *ref = &t.sample.ref;
    t.root = make_file(&t.sample, 0, 0);
    rw_problems problems = {0};
    rw_graph_def def = {t.sample.files[0][0], {.user = &t.sample, .subgraph = find_subgraph}};
    t.def.graphs.room = rw_graph_compile(&def, &t.sample.arena, &problems);
    if (!t.def.graphs.room)
        differ(&t, problems.items[0].message);
    t.evaluator = rw_evaluator_create();
    rw_evaluator_begin(t.evaluator, &t.def);
    rw_evaluator_advance(t.evaluator, 0);
    ref_start(ref);
    int steps = 0;
    for (; steps < STEPS && ref->signals < ref->signals_max &&
           t.seen + ref->results.count < RW_EFFECTS_MAX / 4;
         steps++) {
        compare(&t);
        if (below(&t.root.random, 3) == 0)
            save_and_load(&t);
        take_step(&t);
    }
    *compared += t.compared;
    rw_evaluator_destroy(&t.evaluator);
    ref_free(ref);
    rw_buffer_free(&t.sample.listing);
    rw_arena_free(&t.sample.arena);
    return steps == STEPS;
}

TEST(the_evaluator_agrees_with_the_reference_on_random_graphs) {
    size_t compared = 0, finished = 0;
    for (uint64_t seed = 1; seed <= GRAPHS; seed++)
        finished += run_trial(seed, &compared);
    ck_assert_uint_gt(finished, GRAPHS * 3 / 4);
    ck_assert_uint_gt(compared, (size_t)GRAPHS * STEPS);
}
