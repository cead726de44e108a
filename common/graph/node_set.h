/* A set of nodes that gives up its lowest in constant time. All zeroes is empty. */
#pragma once
#include "graph/graph.h"

typedef struct {
    uint64_t used; /* bit n: words[n] is not 0 */
    uint64_t words[64];
} rw_node_set;

_Static_assert(RW_GRAPH_NODES_MAX <= 64 * 64, "a set has a bit for every node");

static inline void rw_node_set_add(rw_node_set *set, uint32_t node) {
    set->words[node / 64] |= UINT64_C(1) << node % 64;
    set->used |= UINT64_C(1) << node / 64;
}

/* False if it is empty. `node` comes in as the last one popped. Its successor is often the next,
 * and a processor that predicts so starts on it without waiting for the set's bits. */
static inline bool rw_node_set_pop(rw_node_set *set, uint32_t *node) {
    uint32_t guess = (*node + 1) % (64 * 64);
    uint64_t word_bit = UINT64_C(1) << guess / 64, node_bit = UINT64_C(1) << guess % 64;
    if (set->used == word_bit && set->words[guess / 64] == node_bit) {
        set->used = set->words[guess / 64] = 0;
        *node = guess;
        return true;
    }
    if (!set->used)
        return false;
    int word = __builtin_ctzll(set->used);
    *node = (uint32_t)(64 * word + __builtin_ctzll(set->words[word]));
    set->words[word] &= set->words[word] - 1;
    if (!set->words[word])
        set->used &= set->used - 1;
    return true;
}
