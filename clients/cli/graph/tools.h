/* The parts of `roomwire graph`. Each that returns false has said why on standard error. */
#pragma once
#include "graph/evaluator.h"

#include <jansson.h>
#include <stdio.h>

enum {
    RW_PLAY_TICK_MS = 50,
    RW_PLAY_TICK_MAX = 2000000000,
    RW_PLAY_LINE_BYTES_MAX = 64 << 10,
};

typedef struct {
    const char *name;
    rw_graph_output output;
} rw_graph_input;

typedef struct {
    const rw_graph *graph;
    struct {
        rw_graph_input *items;
        size_t count;
    } inputs;
} rw_playable;

/* file.c: compiles a graph, with the subgraphs that lie beside it, into the arena. */
bool rw_playable_load(const char *path, rw_playable *file, rw_arena *arena);

/* lines.c. Start with all zeroes. */
typedef struct {
    size_t number;
    int64_t tick;
    const rw_graph_input *input; /* NULL at the end */
    rw_value value;
} rw_input_line;

/* Moves on to the next line of standard input that is not blank. */
bool rw_input_line_next(rw_input_line *line, const rw_playable *file);
void rw_print_effect(int64_t tick, const rw_effect *effect);

/* play.c: feeds standard input to the graph, then runs on for at most `ticks_after`. */
bool rw_graph_play(const rw_playable *file, int64_t ticks_after, uint64_t seed);

/* reference.c */
void rw_print_node_list(const json_t *catalogue);
void rw_print_node_page(const json_t *catalogue);
