/* The chunk cache against simulated workers, whose ids are FIRST and up. A chunk is known by x. */
#include "links/chunks.h"

#include "base/random.h"
#include "links/workers.h"
#include "pack/fixture.h"
#include "support/port.h"
#include "support/test.h"
#include "wire/wire.h"

enum {
    FIRST = 10,
    WORKERS = 4,
    CHUNKS = 600,
};

typedef struct {
    uint64_t key;
    int64_t x;
} job;

typedef struct {
    int64_t cost_ms, spent_ms;
    bool frozen, refuses;
    size_t made;
    job busy; /* too late to cancel; its key is 0 if there is none */
    RW_VEC(job) queue;
} simulated;

static fake_port *fake;
static rw_env env;
static const rw_terrain *terrain;
static simulated workers[WORKERS];
static rw_cached_chunk *wanted[CHUNKS];
static RW_VEC(int64_t) asked;
static size_t chunk_bytes;

static void set_up(void) {
    const char *report;
    terrain =
        try_load(bundle_of("format: 1\nname: test\nterrain: {seed: 1}\nrooms: {r: {}}\n", NULL),
                 &report)
            ->terrain;
    fake = fake_port_create(RW_SERVICE_ROOM);
    env = (rw_env){&fake->port, rw_calls_create(&fake->port)};
    env.chunks = rw_chunks_create(&env);
    memset(workers, 0, sizeof workers);
    chunk_bytes = sizeof(int64_t);
}

static void tear_down(void) {
    for (size_t i = 0; i < CHUNKS; i++)
        rw_chunks_drop(env.chunks, &wanted[i]);
    ck_assert_uint_eq(rw_calls_take_counts(env.calls).pending, 0);
    rw_chunks_destroy(&env.chunks);
    rw_calls_destroy(&env.calls);
    rw_arena_free(&env.scratch);
    fake_port_destroy(&fake);
    for (size_t i = 0; i < WORKERS; i++)
        RW_FREE(workers[i].queue);
    RW_FREE(asked);
}

static void announce(rw_member member, rw_peer_event event) {
    rw_chunks_members_changed(env.chunks);
    rw_calls_peer(env.calls, &member, event);
}

static void join(size_t i, int64_t cost_ms) {
    RW_FREE(workers[i].queue);
    workers[i] = (simulated){cost_ms};
    announce(fake_port_join(fake, FIRST + i, RW_SERVICE_TERRAIN_GEN), RW_PEER_JOINED);
}

static void die(size_t i) {
    workers[i].frozen = true;
    announce(fake_port_leave(fake, FIRST + i), RW_PEER_LEFT);
}

static void want(int64_t i, uint32_t rank) {
    wanted[i] = rw_chunks_want(env.chunks, terrain, -i, -1, rank);
}

static void want_first(int64_t count) {
    for (int64_t i = 0; i < count; i++)
        want(i, 0);
}

static void take(simulated *worker, const RwBus__Message *message) {
    bool cancels = message->body_case == RW_BUS__MESSAGE__BODY_CANCEL;
    uint64_t key = cancels ? message->cancel->key : message->request->key;
    for (size_t i = 0; i < worker->queue.count; i++) {
        if (worker->queue.items[i].key != key)
            continue;
        RW_ERASE(worker->queue, i, (size_t)cancels);
        return;
    }
    if (cancels)
        return;
    const RwBus__ChunkRequest *request = rw_wire_decode(
        &rw_bus__chunk_request__descriptor, rw_wire_bytes(message->request->payload), &fake->arena);
    RW_PUSH(worker->queue, (job){key, -request->x});
    RW_PUSH(asked, -request->x);
}

static void work(size_t i) {
    simulated *worker = &workers[i];
    if (!worker->frozen && !worker->busy.key && worker->queue.count) {
        worker->busy = worker->queue.items[0];
        RW_ERASE(worker->queue, 0, (size_t)1);
    }
    if (worker->frozen || !worker->busy.key || ++worker->spent_ms < worker->cost_ms)
        return;
    uint8_t *data = rw_arena_alloc(&fake->arena, chunk_bytes, 1);
    memcpy(data, &worker->busy.x, sizeof worker->busy.x);
    RwBus__ChunkAnswer reply = RW_BUS__CHUNK_ANSWER__INIT;
    reply.data = rw_wire_field((rw_bytes){data, worker->refuses ? 0 : chunk_bytes});
    reply.error = worker->refuses ? "too new" : "";
    RwBus__Answer answer = {.key = worker->busy.key,
                            .payload = rw_wire_field(rw_wire_encode(&reply.base, &fake->arena))};
    worker->busy.key = 0;
    worker->spent_ms = 0;
    worker->made++;
    rw_calls_answer(env.calls, FIRST + i, &answer);
}

static void run(int64_t ms) {
    for (; ms > 0; ms--) {
        fake->port.now_us += RW_MS;
        rw_calls_step(env.calls);
        /* Otherwise the process would spin. */
        if (rw_chunks_step(env.chunks) <= fake->port.now_us)
            ck_abort_msg("it asks for another step at once");
        RW_EACH (sent, fake->sent)
            take(&workers[sent->to - FIRST], sent->message);
        fake->sent.count = 0;
        rw_arena_reset(&fake->arena);
        for (size_t i = 0; i < WORKERS; i++)
            work(i);
    }
}

static void assert_all_here(void) {
    for (int64_t i = 0; i < CHUNKS; i++) {
        if (!wanted[i])
            continue;
        ck_assert_uint_eq(rw_chunks_data(wanted[i]).length, chunk_bytes);
        ck_assert_mem_eq(rw_chunks_data(wanted[i]).data, &i, sizeof i);
    }
    ck_assert_uint_eq(rw_chunks_levels(env.chunks).pending, 0);
}

TEST(near_chunks_overtake_a_backlog_whoever_asked_first) {
    set_up();
    join(0, 200);
    for (int64_t i = 0; i < 10; i++)
        want(i, 2);
    run(1);
    want(10, 1);
    want(11, 0);
    rw_cached_chunk *again = rw_chunks_want(env.chunks, terrain, -9, -1, 0);
    run(2500);
    const int64_t order[] = {0, 1, 11, 9, 10, 2, 3, 4, 5, 6, 7, 8};
    ck_assert_uint_eq(asked.count, 12);
    ck_assert_mem_eq(asked.items, order, sizeof order);
    rw_chunks_drop(env.chunks, &again);
    assert_all_here();
    tear_down();
}

TEST(chunks_that_are_dropped_are_not_made_and_a_late_one_is_not_kept) {
    set_up();
    join(0, 50);
    want_first(10);
    run(10);
    for (size_t i = 0; i < 10; i++)
        rw_chunks_drop(env.chunks, &wanted[i]);
    run(1000);
    ck_assert_uint_eq(workers[0].made, 1);
    ck_assert_uint_eq(rw_calls_take_counts(env.calls).dropped_answers, 1);
    ck_assert_uint_eq(rw_chunks_levels(env.chunks).bytes, 0);
    tear_down();
}

TEST(a_long_backlog_is_asked_for_once_and_a_slow_worker_gets_less_of_it) {
    set_up();
    join(0, 20);
    join(1, 200);
    want_first(CHUNKS);
    run(11300);
    assert_all_here();
    ck_assert_uint_eq(asked.count, CHUNKS);
    ck_assert_uint_lt(workers[1].made * 8, workers[0].made);
    tear_down();
}

TEST(a_quick_worker_is_trusted_with_more_at_a_time) {
    set_up();
    join(0, 1);
    want_first(CHUNKS);
    run(300);
    rw_chunk_levels levels = rw_chunks_levels(env.chunks);
    ck_assert_uint_eq(levels.pending - levels.queued, RW_WORKER_LIMIT_MAX - 1);
    tear_down();
}

TEST(a_new_worker_shares_the_backlog_at_once_and_one_that_stops_gets_no_more) {
    set_up();
    join(0, 10);
    want_first(CHUNKS);
    run(500);
    join(1, 10);
    run(100);
    ck_assert_uint_eq(workers[1].made, 10);
    rw_member *member = (rw_member *)rw_port_member(&fake->port, FIRST);
    member->draining = true;
    announce(*member, RW_PEER_DRAINING);
    size_t made = workers[0].made;
    run(5400);
    ck_assert_uint_le(workers[0].made, made + 1);
    assert_all_here();
    tear_down();
}

TEST(a_stalled_worker_is_relieved_and_later_tried_again) {
    set_up();
    join(0, 10);
    join(1, 10);
    workers[0].frozen = true;
    want_first(9);
    run(550);
    assert_all_here();
    for (int64_t i = 9; i < 18; i++)
        want(i, 0);
    run(100);
    assert_all_here();
    workers[0].frozen = false;
    run(3000);
    want(18, 0);
    want(19, 0);
    run(20);
    ck_assert_uint_eq(workers[0].made, 1);
    tear_down();
}

TEST(chunks_that_take_longer_than_any_patience_still_arrive) {
    set_up();
    join(0, 7000);
    join(1, 7000);
    want_first(20);
    run(100000);
    assert_all_here();
    /* Each is reminded of its first two, before its pace is known. */
    ck_assert_uint_le(workers[0].made + workers[1].made, 24);
    tear_down();
}

TEST(a_request_that_the_only_worker_lost_is_repeated) {
    set_up();
    join(0, 10);
    want_first(2);
    run(1);
    workers[0].queue.count = workers[0].busy.key = 0;
    run(5100);
    assert_all_here();
    tear_down();
}

TEST(a_refused_chunk_is_asked_of_another_worker) {
    set_up();
    join(0, 1);
    workers[0].refuses = true;
    want(0, 0);
    run(100);
    join(1, 50);
    run(2000);
    assert_all_here();
    ck_assert_uint_eq(asked.count, 2);
    tear_down();
}

TEST(the_cache_is_bounded_and_keeps_what_was_used_last) {
    set_up();
    chunk_bytes = 1 << 20;
    join(0, 60);
    want_first(80);
    run(6000);
    ck_assert_uint_gt(rw_chunks_levels(env.chunks).queued, 0);
    ck_assert_uint_gt(rw_chunks_levels(env.chunks).bytes, 64 << 20);
    ck_assert_uint_le(rw_chunks_levels(env.chunks).bytes, RW_CHUNK_UNSENT_BYTES + 4 * chunk_bytes);
    for (size_t i = 0; i < 80; i++) {
        run(60);
        ck_assert_uint_eq(rw_chunks_data(wanted[i]).length, chunk_bytes);
        rw_chunks_drop(env.chunks, &wanted[i]);
    }
    ck_assert_uint_le(rw_chunks_levels(env.chunks).bytes, 16 << 20);
    /* Each takes a little more than its data, so 15 fit and 16 do not. */
    want_first(80);
    for (size_t i = 0; i < 80; i++)
        ck_assert_uint_eq(rw_chunks_data(wanted[i]).length, i < 80 - 15 ? 0 : chunk_bytes);
    tear_down();
}

TEST(no_chunk_is_lost_whatever_the_workers_do) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        set_up();
        for (uint64_t turn = 0; turn < 3000; turn++) {
            uint64_t dice = rw_mix(seed << 32 | turn);
            size_t i = dice % WORKERS;
            int64_t chunk = (int64_t)((dice >> 8) % CHUNKS);
            uint64_t fate = (dice >> 32) % 60;
            bool alive = rw_port_member(&fake->port, FIRST + i);
            if (fate == 0 && alive)
                die(i);
            else if (fate == 1 && alive)
                workers[i].frozen = !workers[i].frozen;
            else if (fate <= 2 && !alive)
                join(i, 1 + chunk / 4);
            else if (wanted[chunk])
                rw_chunks_drop(env.chunks, &wanted[chunk]);
            else
                want(chunk, (uint32_t)fate * 3);
            run(5);
        }
        if (rw_port_member(&fake->port, FIRST))
            die(0);
        join(0, 1);
        run(5000);
        assert_all_here();
        tear_down();
    }
}
