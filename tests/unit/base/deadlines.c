#include "base/deadlines.h"

#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"

enum {
    ENTRIES = 1500
};

/* The reference: an array that is searched whole. */
typedef struct {
    rw_deadlines *queue;
    struct {
        int64_t due_us;
        uint64_t order; /* 0 is not queued */
    } entries[ENTRIES];
    uint64_t order, seed, random;
    size_t count;
    int64_t now_us;
} model;

/* Check's own assertions write to a pipe even when they pass. */
#define AGREE(m, condition)                                                                        \
    if (!(condition))                                                                              \
    ck_abort_msg("seed %d: %s", (int)(m)->seed, #condition)

static int earliest(const model *m) {
    int best = -1;
    for (int i = 0; i < ENTRIES; i++)
        if (m->entries[i].order && (best < 0 || m->entries[i].due_us < m->entries[best].due_us ||
                                    (m->entries[i].due_us == m->entries[best].due_us &&
                                     m->entries[i].order < m->entries[best].order)))
            best = i;
    return best;
}

/* Every magnitude up to 2^bits is as likely as any other. */
static int64_t any_span(model *m, unsigned bits) {
    uint64_t limit = UINT64_C(1) << rw_random(&m->random) % (bits + 1);
    return (int64_t)(rw_random(&m->random) % limit);
}

static void set(model *m, int64_t due_us) {
    uint32_t entry = (uint32_t)(rw_random(&m->random) % ENTRIES);
    m->count += !m->entries[entry].order;
    m->entries[entry].due_us = due_us;
    m->entries[entry].order = ++m->order;
    rw_deadlines_set(m->queue, entry, due_us);
}

static void cancel(model *m, uint32_t entry) {
    m->count -= m->entries[entry].order != 0;
    m->entries[entry].order = 0;
    rw_deadlines_cancel(m->queue, entry);
}

static void pop(model *m) {
    int expected = earliest(m);
    int64_t expected_us = expected < 0 ? RW_NEVER : m->entries[expected].due_us;
    AGREE(m, rw_deadlines_next(m->queue) <= expected_us);
    uint32_t entry;
    int64_t due_us;
    if (rw_deadlines_pop(m->queue, m->now_us, &entry, &due_us)) {
        AGREE(m, (int)entry == expected && due_us == expected_us && due_us <= m->now_us);
        cancel(m, entry);
    } else if (expected_us <= m->now_us) {
        AGREE(m, m->count > 40 && rw_deadlines_next(m->queue) <= m->now_us);
    }
}

static void act(model *m, unsigned bits) {
    uint64_t choice = rw_random(&m->random) % 1000;
    uint32_t other = (uint32_t)(rw_random(&m->random) % ENTRIES);
    if (choice < 2) {
        int64_t crowd_us = m->now_us + any_span(m, bits);
        for (int i = 0; i < ENTRIES; i++)
            set(m, crowd_us + any_span(m, 4));
    } else if (choice < 150) {
        set(m, m->now_us + any_span(m, bits));
    } else if (choice < 250) {
        set(m, m->entries[other].due_us);
    } else if (choice < 270) {
        set(m, m->now_us - any_span(m, bits));
    } else if (choice < 350) {
        cancel(m, other);
    } else if (choice < 450) {
        m->now_us += any_span(m, bits - 2);
    } else {
        pop(m);
    }
}

TEST(deadlines_agree_with_a_reference) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        model m = {.queue = rw_deadlines_create(), .seed = seed, .random = seed};
        for (int i = 0; i < 6000; i++) {
            act(&m, 6 + 2 * (unsigned)seed);
            AGREE(&m, rw_deadlines_count(m.queue) == m.count);
        }
        while (m.count) {
            int64_t next_us = rw_deadlines_next(m.queue);
            m.now_us = RW_MAX(m.now_us, next_us);
            pop(&m);
        }
        ck_assert_int_eq(rw_deadlines_next(m.queue), RW_NEVER);
        rw_deadlines_destroy(&m.queue);
    }
}

TEST(a_lone_deadline_needs_one_wake_up_however_far_it_is) {
    rw_deadlines *queue = rw_deadlines_create();
    for (int bits = 0; bits < 63; bits++) {
        int64_t wanted_us = (INT64_MAX - 1) >> (62 - bits);
        rw_deadlines_set(queue, 7, wanted_us);
        ck_assert_int_eq(rw_deadlines_next(queue), wanted_us);
        uint32_t entry;
        int64_t due_us;
        ck_assert(rw_deadlines_pop(queue, wanted_us, &entry, &due_us));
        ck_assert_int_eq(due_us, wanted_us);
    }
    rw_deadlines_destroy(&queue);
}

TEST(a_crowd_is_sorted_before_it_is_due_and_leaves_in_the_order_set) {
    const uint32_t crowd = 50000;
    const int64_t crowd_us = 60000000;
    rw_deadlines *queue = rw_deadlines_create();
    for (uint32_t i = 0; i < crowd; i++)
        rw_deadlines_set(queue, crowd - 1 - i, crowd_us);
    uint32_t entry;
    int64_t due_us;
    uint32_t wake_ups = 0;
    for (int64_t now_us = 0; now_us < crowd_us; wake_ups++) {
        ck_assert(!rw_deadlines_pop(queue, now_us, &entry, &due_us));
        int64_t next_us = rw_deadlines_next(queue);
        now_us = RW_MAX(now_us, next_us);
    }
    ck_assert_uint_lt(wake_ups, crowd / 50);
    uint32_t left = crowd;
    while (rw_deadlines_pop(queue, crowd_us, &entry, &due_us) && entry == left - 1)
        left--;
    ck_assert_uint_eq(left, 0);
    rw_deadlines_destroy(&queue);
}

/* Such a deadline shares its place in the ring with the buckets just behind the cursor. */
TEST(a_deadline_almost_a_whole_ring_away_holds_up_no_other) {
    for (int64_t bucket_us = 64; bucket_us < INT64_C(1) << 40; bucket_us *= 64) {
        for (int64_t ahead = 1010; ahead < 1030; ahead++) {
            rw_deadlines *queue = rw_deadlines_create();
            int64_t now_us = 7 * bucket_us, due_us = 0;
            uint32_t entry = 0;
            ck_assert(!rw_deadlines_pop(queue, now_us, &entry, &due_us));
            rw_deadlines_set(queue, 0, now_us + ahead * bucket_us);
            rw_deadlines_set(queue, 1, now_us + 900 * bucket_us);
            for (; !rw_deadlines_pop(queue, now_us, &entry, &due_us); now_us += bucket_us)
                ck_assert_int_gt(rw_deadlines_next(queue), now_us);
            ck_assert_uint_eq(entry, 1);
            ck_assert_int_eq(now_us, due_us);
            rw_deadlines_destroy(&queue);
        }
    }
}
