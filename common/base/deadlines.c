/* A hierarchical timing wheel that sorts ahead of time.
 *
 * A bucket of level 0 is one microsecond wide, and each level's are FAN_OUT times wider than the
 * last's. A heap would miss the cache at every layer of every removal; here an entry is 16 bytes
 * in a linked list, and is touched once a level.
 *
 * A classic wheel empties a wide bucket into the level below at the moment that it starts, and
 * stalls for as long as that takes. Here a level spans two groups of buckets of the level above,
 * so the next group is emptied a little at a time while the current one runs. A group's lists are
 * walked side by side, which lets their cache misses overlap.
 *
 * Invariants: no occupied bucket starts before the cursor; and of two equal deadlines the older is
 * on a lower level, or earlier in the same list. Deadlines set behind the cursor go to a heap. */
#include "base/deadlines.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/vec.h"

enum {
    LEVEL_BITS = 6,
    FAN_OUT = 1 << LEVEL_BITS,
    LEVELS = (63 + LEVEL_BITS - 1) / LEVEL_BITS,
    GROUP = 8, /* buckets that are emptied together */
    RING = 2 * GROUP * FAN_OUT,
    RING_WORDS = RING / 64,
    /* Entries moved by one pop; the rest wait for the next. */
    MOVES_MAX = 512,
    /* A bucket with no more than this is not worth a wake-up to sort ahead. */
    SPARSE_MAX = 16,
};

/* A link below END is an entry. Both ends of a list link to END + level * RING + position. */
#define END UINT32_C(0x80000000)
/* In `next`: the entry is in the heap, at position `previous`, or is not queued. */
#define LATE (UINT32_MAX - 1)
#define IDLE UINT32_MAX

typedef struct {
    int64_t due_us;
    uint32_t next, previous;
} node;

typedef struct {
    uint32_t first, last; /* meaningful only while occupied */
} bucket;

typedef struct {
    uint64_t occupied[RING_WORDS];
    bucket *buckets; /* RING of them, from first use */
} ring;

typedef struct {
    uint64_t order;
    uint32_t entry;
} late_entry;

struct rw_deadlines {
    RW_VEC(node) nodes;
    size_t count;
    int64_t cursor_us;
    int64_t unsorted_us; /* no bucket above level 0 starts before this */
    unsigned top;        /* the levels above are empty */
    ring levels[LEVELS];
    RW_VEC(late_entry) late;
    uint64_t late_order;
};

static bool late_before(const rw_deadlines *queue, late_entry a, late_entry b) {
    int64_t a_us = queue->nodes.items[a.entry].due_us;
    int64_t b_us = queue->nodes.items[b.entry].due_us;
    return a_us != b_us ? a_us < b_us : a.order < b.order;
}

static void late_put(rw_deadlines *queue, size_t at, late_entry item) {
    queue->late.items[at] = item;
    queue->nodes.items[item.entry].previous = (uint32_t)at;
}

/* Fills the hole at `at` with the item, moving the hole up or down first as the order demands. */
static void late_settle(rw_deadlines *queue, size_t at, late_entry item) {
    const late_entry *heap = queue->late.items;
    for (; at && late_before(queue, item, heap[(at - 1) / 2]); at = (at - 1) / 2)
        late_put(queue, at, heap[(at - 1) / 2]);
    for (size_t child; (child = 2 * at + 1) < queue->late.count; at = child) {
        if (child + 1 < queue->late.count && late_before(queue, heap[child + 1], heap[child]))
            child++;
        if (!late_before(queue, heap[child], item))
            break;
        late_put(queue, at, heap[child]);
    }
    late_put(queue, at, item);
}

static void late_add(rw_deadlines *queue, uint32_t entry) {
    late_entry item = {queue->late_order++, entry};
    queue->nodes.items[entry].next = LATE;
    RW_PUSH(queue->late, item);
    late_settle(queue, queue->late.count - 1, item);
}

static void late_remove(rw_deadlines *queue, size_t at) {
    late_entry last = RW_POP(queue->late);
    if (at < queue->late.count)
        late_settle(queue, at, last);
}

/* Which bucket of a level a time falls into, counting from time 0. */
static uint64_t slot_of(int64_t time_us, unsigned level) {
    return (uint64_t)time_us >> (level * LEVEL_BITS);
}

static int64_t start_of(uint64_t slot, unsigned level) {
    return (int64_t)(slot << (level * LEVEL_BITS));
}

/* The buckets before this slot fit into the level below. */
static uint64_t reach_of(const rw_deadlines *queue, unsigned level) {
    return (slot_of(queue->cursor_us, level) / GROUP + 2) * GROUP;
}

/* When a bucket comes within reach. */
static int64_t reached_us(uint64_t slot, unsigned level) {
    return slot < GROUP ? 0 : start_of((slot / GROUP - 1) * GROUP, level);
}

static bool occupied(const rw_deadlines *queue, unsigned level, uint64_t slot) {
    return queue->levels[level].occupied[slot % RING / 64] >> (slot % 64) & 1;
}

static uint32_t first_in(const rw_deadlines *queue, unsigned level, uint64_t slot) {
    return queue->levels[level].buckets[slot % RING].first;
}

/* Finds a level's earliest occupied bucket. False if it has none. */
static inline bool earliest_slot(const rw_deadlines *queue, unsigned level, uint64_t *slot) {
    uint64_t from = slot_of(queue->cursor_us, level);
    for (unsigned i = 0; i <= RING_WORDS; i++, from = (from | 63) + 1) {
        uint64_t bits = queue->levels[level].occupied[from % RING / 64] >> (from % 64);
        if (bits) {
            *slot = from + (uint64_t)__builtin_ctzll(bits);
            return true;
        }
    }
    return false;
}

static inline void append(rw_deadlines *queue, uint32_t entry, unsigned level, uint64_t slot) {
    ring *home = &queue->levels[level];
    if (!home->buckets)
        home->buckets = rw_alloc(RING, sizeof(bucket));
    node *nodes = queue->nodes.items;
    bucket *list = &home->buckets[slot % RING];
    uint32_t end = END + level * RING + (uint32_t)(slot % RING);
    nodes[entry].next = end;
    if (occupied(queue, level, slot)) {
        nodes[entry].previous = list->last;
        nodes[list->last].next = entry;
    } else {
        nodes[entry].previous = end;
        list->first = entry;
        home->occupied[slot % RING / 64] |= UINT64_C(1) << (slot % 64);
        if (level)
            queue->unsorted_us = RW_MIN(queue->unsorted_us, start_of(slot, level));
    }
    list->last = entry;
}

/* Puts an entry as far down from `level` as it can go without overtaking an equal deadline. */
static inline void place(rw_deadlines *queue, uint32_t entry, unsigned level) {
    int64_t due_us = queue->nodes.items[entry].due_us;
    while (level && slot_of(due_us, level) < reach_of(queue, level) &&
           !occupied(queue, level, slot_of(due_us, level)))
        level--;
    append(queue, entry, level, slot_of(due_us, level));
}

static bucket *bucket_of(rw_deadlines *queue, uint32_t end) {
    return &queue->levels[(end - END) / RING].buckets[end % RING];
}

static inline void detach(rw_deadlines *queue, uint32_t entry) {
    node *nodes = queue->nodes.items;
    uint32_t next = nodes[entry].next;
    uint32_t previous = nodes[entry].previous;
    if (next == previous) {
        queue->levels[(next - END) / RING].occupied[next % RING / 64] &=
            ~(UINT64_C(1) << (next % 64));
        return;
    }
    *(previous < END ? &nodes[previous].next : &bucket_of(queue, previous)->first) = next;
    *(next < END ? &nodes[next].previous : &bucket_of(queue, next)->last) = previous;
}

/* Moves down the first entry of an occupied bucket that is within reach. */
static inline void demote(rw_deadlines *queue, unsigned level, uint64_t slot) {
    uint32_t entry = first_in(queue, level, slot);
    uint32_t next = queue->nodes.items[entry].next;
    __builtin_prefetch(&queue->nodes.items[next < END ? next : entry], 1);
    detach(queue, entry);
    place(queue, entry, level - 1);
}

/* Empties the buckets that start at the cursor, and finds the next start. Returns the moves left.
 */
static unsigned sort_current(rw_deadlines *queue, unsigned moves) {
    int64_t unsorted_us = RW_NEVER;
    for (unsigned level = queue->top; level; level--) {
        uint64_t slot = slot_of(queue->cursor_us, level);
        for (; moves && occupied(queue, level, slot); moves--)
            demote(queue, level, slot);
        if (earliest_slot(queue, level, &slot))
            unsorted_us = RW_MIN(unsorted_us, start_of(slot, level));
    }
    queue->unsorted_us = unsorted_us;
    return moves;
}

/* Empties the group that starts at slot `first`, an entry from each bucket in turn. */
static unsigned sort_group(rw_deadlines *queue, unsigned level, uint64_t first, unsigned moves) {
    const uint64_t *word = &queue->levels[level].occupied[first % RING / 64];
    for (uint64_t bits; moves && (bits = *word >> (first % 64) & ((1U << GROUP) - 1));)
        for (; bits && moves; bits &= bits - 1, moves--)
            demote(queue, level, first + (uint64_t)__builtin_ctzll(bits));
    return moves;
}

static void sort_ahead(rw_deadlines *queue, unsigned moves) {
    for (unsigned level = 1; level <= queue->top; level++) {
        uint64_t next_group = reach_of(queue, level) - GROUP;
        moves = sort_group(queue, level, next_group - GROUP, moves);
        moves = sort_group(queue, level, next_group, moves);
    }
}

/* Advances the cursor to the earliest entry of the wheel, and returns it if it is due. */
static uint32_t advance(rw_deadlines *queue, int64_t now_us) {
    for (unsigned moves = MOVES_MAX; moves;) {
        uint64_t slot;
        int64_t sorted_us = earliest_slot(queue, 0, &slot) ? (int64_t)slot : RW_NEVER;
        if (RW_MIN(sorted_us, queue->unsorted_us) > now_us) {
            queue->cursor_us = RW_MAX(queue->cursor_us, now_us);
            sort_ahead(queue, moves);
            break;
        }
        if (sorted_us < queue->unsorted_us) {
            queue->cursor_us = sorted_us;
            return first_in(queue, 0, (uint64_t)sorted_us);
        }
        queue->cursor_us = queue->unsorted_us;
        moves = sort_current(queue, moves);
    }
    return IDLE;
}

/* A sparse bucket's earliest deadline, or the time from which a crowded one can be emptied. */
static int64_t attention_us(const rw_deadlines *queue, unsigned level, uint64_t slot) {
    int64_t earliest_us = RW_NEVER;
    uint32_t entry = first_in(queue, level, slot);
    for (unsigned seen = 0; entry < END; entry = queue->nodes.items[entry].next) {
        if (++seen > SPARSE_MAX)
            return reached_us(slot, level);
        earliest_us = RW_MIN(earliest_us, queue->nodes.items[entry].due_us);
    }
    return earliest_us;
}

rw_deadlines *rw_deadlines_create(void) {
    rw_deadlines *queue = RW_NEW(rw_deadlines);
    queue->unsorted_us = RW_NEVER;
    return queue;
}

void rw_deadlines_destroy(rw_deadlines **queue) {
    if (!*queue)
        return;
    for (unsigned level = 0; level < LEVELS; level++)
        free((*queue)->levels[level].buckets);
    RW_FREE((*queue)->nodes);
    RW_FREE((*queue)->late);
    free(*queue);
    *queue = NULL;
}

void rw_deadlines_set(rw_deadlines *queue, uint32_t entry, int64_t due_us) {
    RW_ASSERT(entry < END);
    rw_deadlines_cancel(queue, entry);
    while (queue->nodes.count <= entry)
        RW_PUSH(queue->nodes, (node){.next = IDLE});
    queue->nodes.items[entry].due_us = due_us;
    queue->count++;
    if (due_us < queue->cursor_us) {
        late_add(queue, entry);
        return;
    }
    /* The cursor's group is emptied whole, so the ring must not come round to any part of it. */
    while (slot_of(due_us, queue->top) >= reach_of(queue, queue->top) - 2 * GROUP + RING)
        queue->top++;
    place(queue, entry, queue->top);
}

void rw_deadlines_cancel(rw_deadlines *queue, uint32_t entry) {
    if (entry >= queue->nodes.count || queue->nodes.items[entry].next == IDLE)
        return;
    if (queue->nodes.items[entry].next == LATE)
        late_remove(queue, queue->nodes.items[entry].previous);
    else
        detach(queue, entry);
    queue->nodes.items[entry].next = IDLE;
    queue->count--;
}

bool rw_deadlines_pop(rw_deadlines *queue, int64_t now_us, uint32_t *entry, int64_t *due_us) {
    RW_ASSERT(now_us < RW_NEVER);
    uint32_t earliest = queue->late.count ? queue->late.items[0].entry : advance(queue, now_us);
    if (earliest == IDLE || queue->nodes.items[earliest].due_us > now_us)
        return false;
    *entry = earliest;
    *due_us = queue->nodes.items[earliest].due_us;
    rw_deadlines_cancel(queue, earliest);
    return true;
}

int64_t rw_deadlines_next(rw_deadlines *queue) {
    if (queue->late.count)
        return queue->nodes.items[queue->late.items[0].entry].due_us;
    uint64_t slot;
    int64_t next_us = earliest_slot(queue, 0, &slot) ? (int64_t)slot : RW_NEVER;
    for (unsigned level = 1; level <= queue->top; level++) {
        if (!earliest_slot(queue, level, &slot) || reached_us(slot, level) >= next_us)
            continue;
        int64_t wanted_us = attention_us(queue, level, slot);
        next_us = RW_MIN(next_us, wanted_us);
    }
    return next_us;
}

size_t rw_deadlines_count(const rw_deadlines *queue) {
    return queue->count;
}
