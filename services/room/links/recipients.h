/* Finds the entities that an effect addresses.
 *
 * A pulse's false goes to those who had its true, wherever they are by then. So the room remembers
 * whom a pulse reached by a tag, until its end has come. */
#pragma once
#include "graph/graph.h"
#include "links/pools.h"

enum {
    /* Entities that the tags of one evaluation's effects may look at. */
    RW_RECIPIENTS_MAX = 1 << 20
};

typedef struct {
    uint64_t key; /* of the pulse, the address and the input */
    int64_t begun_ms;
    rw_ids recipients;
} rw_pulse;

typedef rw_map rw_pulses; /* by key */

/* For the effects of one evaluation. */
typedef struct {
    /* Ids rather than slots, since an effect may release an entity and reuse its slot. */
    rw_ids found;
    size_t looked_at;
} rw_search;

/* Fills `found`, in the order of the slots. False, with none, once the search is past its limit. */
bool rw_recipients_find(rw_scene *scene, const rw_effect *effect, rw_search *search);

/* Remembers a pulse, and copies the ids. The key is not 0. */
void rw_pulses_add(rw_pulses *pulses, uint64_t key, int64_t begun_ms, const uint64_t *recipients,
                   size_t count);
/* Forgets those whose ends, which a node must have swallowed, were due well before this time. */
void rw_pulses_expire(rw_scene *scene, int64_t evaluated_ms);
void rw_pulses_free(rw_pulses *pulses);
