/* Signals a second through a chain of ten nodes, in the evaluator and in the tests' reference.
 *
 * Each signal enters at an input, runs all ten and reaches an output. The evaluator loads and saves
 * its state around every batch, as a router does. Prints one JSON object a line. */
#include "../unit/graph/reference.h"
#include "base/assert.h"
#include "graph/evaluator.h"

#include <stdio.h>
#include <time.h>

enum {
    LENGTH = 10,
    BATCH = 1000,
    BATCHES = 200,
    ROUNDS = 9,
};

typedef struct {
    const char *name;
    ref_kind kinds[LENGTH];
    int idle; /* further nodes, which no signal reaches */
} chain;

#define SIMPLE                                                                                     \
    {                                                                                              \
        REF_HUB, REF_INVERT, REF_HUB, REF_INVERT, REF_HUB, REF_INVERT, REF_HUB, REF_INVERT,        \
            REF_HUB, REF_INVERT                                                                    \
    }

static const chain chains[] = {
    {"hubs and inverts", SIMPLE},
    {"sums",
     {REF_ADD, REF_ADD, REF_ADD, REF_ADD, REF_ADD, REF_ADD, REF_ADD, REF_ADD, REF_ADD, REF_ADD}},
    {"mixed, with conversions",
     {REF_HUB, REF_INVERT, REF_XOR, REF_CHANGED, REF_ADD, REF_ADD, REF_HUB, REF_INVERT, REF_XOR,
      REF_ADD}},
    {"hubs and inverts, beside 500 idle nodes", SIMPLE, 500},
};

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static const rw_graph *build(const chain *c, ref_graph *ref, rw_arena *arena) {
    rw_buffer text = {0}, wires = {0};
    rw_buffer_format(&text, "format: 1\nnodes:\n");
    for (size_t i = 0; i < LENGTH + 2 + (size_t)c->idle; i++) {
        ref_kind kind = i == 0 ? REF_INPUT : REF_HUB;
        if (i >= 1 && i <= LENGTH + 1)
            kind = i <= LENGTH ? c->kinds[i - 1] : REF_OUTPUT;
        RW_PUSH(ref->nodes, (ref_node){kind, RW_TYPE_BOOL});
        rw_buffer_format(&text, "  n%zu: {kind: %s%s}\n", i, ref_shapes[kind].name,
                         kind <= REF_OUTPUT ? ", type: bool" : "");
        if (i == 0 || i > LENGTH + 1)
            continue;
        RW_PUSH(ref->wires, (ref_wire){i - 1, 0, i, 0});
        rw_buffer_format(&wires, "  - n%zu.out -> n%zu.%s\n", i - 1, i, ref_shapes[kind].inputs[0]);
    }
    rw_buffer_format(&text, "wires:\n%s", (char *)wires.data);
    ref_start(ref);
    rw_problems problems = {0};
    rw_graph_def def = {rw_yaml_parse("chain.yaml", rw_buffer_bytes(&text), arena, &problems)};
    const rw_graph *graph = rw_graph_compile(&def, arena, &problems);
    rw_problems_print(&problems);
    RW_ASSERT(graph != NULL);
    rw_buffer_free(&text);
    rw_buffer_free(&wires);
    return graph;
}

/* Both return signals a second, having checked that every one came through, and half as true. */
static double time_evaluator(const rw_graph *graph) {
    rw_evaluator *evaluator = rw_evaluator_create();
    rw_evaluation_def def = {{graph}, .tick_ms = REF_TICK_MS};
    rw_graph_output input;
    RW_ASSERT(rw_graph_find_output(graph, "n0", "out", &input));
    const rw_cause cause = {0};
    double start_s = now_s();
    for (int batch = 0; batch < BATCHES; batch++) {
        RW_ASSERT(!rw_evaluator_begin(evaluator, &def));
        rw_evaluator_advance(evaluator, (int64_t)batch * REF_TICK_MS);
        for (int i = 0; i < BATCH; i++)
            rw_evaluator_fire(evaluator, input, RW_BOOL_VALUE(i & 1), &cause);
        const rw_outcome *outcome = rw_evaluator_end(evaluator);
        int high = 0;
        RW_EACH (effect, outcome->effects)
            high += effect->value.flag;
        RW_ASSERT(outcome->effects.count == BATCH && high == BATCH / 2);
        def.state = outcome->state;
    }
    double rate = BATCH * BATCHES / (now_s() - start_s);
    rw_evaluator_destroy(&evaluator);
    return rate;
}

static double time_reference(ref_graph *ref) {
    const int batches = BATCHES / 10;
    double start_s = now_s();
    for (int batch = 0; batch < batches; batch++) {
        ref->results.count = 0;
        for (int i = 0; i < BATCH; i++)
            ref_fire(ref, 0, RW_BOOL_VALUE(i & 1));
        int high = 0;
        RW_EACH (result, ref->results)
            high += result->value.flag;
        RW_ASSERT(ref->results.count == BATCH && high == BATCH / 2);
    }
    return BATCH * batches / (now_s() - start_s);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *rates) {
    qsort(rates, ROUNDS, sizeof *rates, ascending);
    return rates[ROUNDS / 2];
}

int main(void) {
    for (size_t i = 0; i < RW_COUNT_OF(chains); i++) {
        rw_arena arena = {0};
        ref_graph ref = {0};
        const rw_graph *graph = build(&chains[i], &ref, &arena);
        double ours[ROUNDS], plain[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            ours[round] = time_evaluator(graph);
            plain[round] = time_reference(&ref);
        }
        printf("{\"ten_nodes\": \"%s\", \"signals_per_s\": %.0f, \"reference_per_s\": %.0f}\n",
               chains[i].name, median(ours), median(plain));
        ref_free(&ref);
        rw_arena_free(&arena);
    }
    return 0;
}
