/* A wiring graph, checked and compiled, with its subgraphs flattened into it. It never changes,
 * and evaluator.h runs it. It knows a game only through rw_graph_game. See docs/wiring.md. */
#pragma once
#include "graph/nodes.h"
#include "yaml/yaml.h"

/* A graph past one of these is refused. What is in a subgraph counts each time it is used, and each
 * wired port of an object counts as a node. */
enum {
    RW_GRAPH_NODES_MAX = 4096,
    RW_GRAPH_WIRES_MAX = 16384,
    RW_GRAPH_DEPTH_MAX = 16, /* subgraphs within subgraphs */
};

typedef struct rw_graph rw_graph;

/* Where a signal comes from, in the numbers of whoever supplies the objects. */
typedef struct {
    uint32_t prefab, output;
    uint32_t object; /* 0 in a port: any object of the prefab. 0 in a signal: one not placed */
} rw_source;

typedef struct {
    const char *name;
    rw_type type;
    bool is_output;
    rw_source source; /* outputs only */
    /* Both are bool, and the evaluator does their work. It takes any signal of true from a pulse
     * output as one pulse, and ignores false. It delivers only true to a trigger, on a rise. */
    bool pulse, trigger;
} rw_object_port;

typedef RW_VEC(rw_object_port) rw_object_ports;

/* What a graph may refer to. Each function returns false or NULL after reporting it at `at`.
 * Without `ports` or `subgraph`, nodes that need them are refused. */
typedef struct {
    /* Appends the ports of every prefab that the address can reach, so names may repeat.
     * RW_ADDRESS_ENTITY asks for those of `self`, the prefab that the graph is attached to. */
    bool (*ports)(const void *user, rw_address address, const rw_yaml *at, rw_object_ports *ports,
                  rw_problems *problems);
    const void *user;
    /* Whether the game has a prefab, event, object, tag or property called `at->text`.
     * Without it, any name passes. */
    bool (*has)(const void *user, rw_param_kind kind, const rw_yaml *at, rw_problems *problems);
    /* The graph file called `at->text`: the same tree each time, lasting until compiling ends. */
    const rw_yaml *(*subgraph)(const void *user, const rw_yaml *at, rw_problems *problems);
} rw_graph_game;

typedef struct {
    const rw_yaml *root;
    rw_graph_game game;
    /* The prefab that the graph is attached to, or NULL for a room's graph. */
    const char *prefab_name;
    uint32_t prefab;
    /* The kinds of node, if not those of rw_node_kind_at. */
    const rw_node_kind *(*kind_at)(size_t index);
} rw_graph_def;

/* The graph lives in the arena, and borrows nothing. NULL after reporting the problems. */
const rw_graph *rw_graph_compile(const rw_graph_def *def, rw_arena *arena, rw_problems *problems);

/* The part of a graph file that a problem in that file is about. It may be neither. */
typedef struct {
    const char *node; /* or NULL; borrowed from the tree */
    int wire;         /* its index under `wires`, or -1 */
} rw_blame;

rw_blame rw_graph_blame(const rw_yaml *root, const rw_problem *problem);

/* The graphs that run in one room. */
typedef struct {
    const rw_graph *room;            /* or NULL */
    const rw_graph *const *attached; /* at most one for a prefab */
    size_t attached_count;
} rw_graphs;

/* These two spare a room from sending what would do nothing. `prefab` is that of the entity that
 * was spawned or released, or of the zone; for a player's coming and going it is ignored. */
bool rw_graphs_hear(const rw_graphs *graphs, rw_source source);
bool rw_graphs_await(const rw_graphs *graphs, rw_happening_kind kind, uint32_t prefab);
/* Names the first node that hears the source, and the prefab whose graph it is in, or "" for the
 * room's. False if none does. */
bool rw_graphs_source_node(const rw_graphs *graphs, rw_source source, const char **prefab,
                           const char **node);

/* An output of a compiled graph, for rw_evaluator_fire. */
typedef struct {
    const rw_graph *graph;
    uint32_t index;
    rw_type type; /* none if it passes on any */
    bool pulse;
} rw_graph_output;

/* A node in a subgraph is "lock/latch". An `input` node is fed by firing its "out". False if there
 * is no such output, or it is an object's and has no wire. */
bool rw_graph_find_output(const rw_graph *graph, const char *node, const char *port,
                          rw_graph_output *output);
