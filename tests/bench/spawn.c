/* Full spawn cycles a second in one room: acquire, configure, activate with a lifetime job,
 * release.
 *
 * The room is the real one, with a player who sees everything. Its flushes, its checkpoints and the
 * encoding of all that it sends are timed. Only the sockets and the other processes are left out.
 * Prints one JSON object a line. */
#include "base/assert.h"
#include "room/room.h"
#include "roomwire/bus/v1/calls.pb-c.h"
#include "rules/rules.h"
#include "wire/wire.h"

#include <stdio.h>
#include <time.h>

enum {
    SPAWNS_A_FLUSH = 1000,
    WARM_FLUSHES = 50,
    FLUSHES = 400,
    ROUNDS = 5,
    TIMER = 1,
    SPAWN_POOL = 2,
    GATEWAY = 3,
};

typedef enum {
    SAME_FLUSH, /* by hand, before any client or the timer hears of it */
    NEXT_FLUSH, /* by hand, once it has been sent to the player and its job to the timer */
    LIFETIME,   /* by its job, which the timer answers */
    ENDINGS,
} ending;

static const char *const ending_names[] = {"by hand, in the same flush", "by hand, a flush later",
                                           "by its lifetime"};

typedef RW_VEC(uint64_t) keys;

typedef struct {
    rw_port port;
    rw_env env;
    rw_room *room;
    rw_buffer sent;
    keys jobs, older_jobs; /* the timer's calls, from the last flush and the one before */
    rw_ids arrows;
} bench;

static void answer(bench *b, rw_peer from, uint64_t key, rw_bytes payload) {
    RwBus__Answer wire = RW_BUS__ANSWER__INIT;
    wire.key = key;
    wire.payload = rw_wire_field(payload);
    rw_calls_answer(b->env.calls, from, &wire);
}

static bool take_message(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    bench *b = (bench *)port;
    rw_wire_append_to_envelope(&b->sent, message);
    if (to == TIMER && message->body_case == RW_BUS__MESSAGE__BODY_REQUEST)
        RW_PUSH(b->jobs, message->request->key);
    return true;
}

static void grant_what_is_asked(bench *b) {
    rw_scene *scene = &b->room->scene;
    RW_EACH (prefab, scene->pack->prefabs) {
        const rw_pool *pool = &scene->pools.by_prefab[prefab->index];
        RwBus__PoolAnswer grant = RW_BUS__POOL_ANSWER__INIT;
        grant.granted = pool->asked_total;
        if (pool->asking)
            answer(b, SPAWN_POOL, pool->call, rw_wire_encode(&grant.base, &b->env.scratch));
    }
}

static void fire(bench *b, const rw_prefab *prefab) {
    rw_scene *scene = &b->room->scene;
    b->arrows.count = 0;
    for (int i = 0; i < SPAWNS_A_FLUSH; i++) {
        const rw_entity *arrow = rw_pools_acquire(scene, prefab, 0, 0);
        RW_ASSERT(arrow != NULL);
        rw_world_move(&scene->world, arrow, (rw_vec3){i, 1, i % 32});
        rw_world_set(&scene->world, arrow, 0, RW_INT_VALUE(1 + i % 9));
        rw_pools_activate(scene, arrow);
        RW_PUSH(b->arrows, arrow->id);
    }
    rw_rules_settle(&b->room->players);
}

static void release(bench *b) {
    RW_EACH (id, b->arrows)
        rw_news_retire(&b->room->scene, rw_world_find(&b->room->scene.world, *id));
    rw_rules_settle(&b->room->players);
}

static void end_lifetimes(bench *b) {
    RW_EACH (key, b->older_jobs)
        answer(b, TIMER, *key, (rw_bytes){0});
    keys spent = b->older_jobs;
    b->older_jobs = b->jobs;
    b->jobs = spent;
}

static void run_flush(bench *b, const rw_prefab *prefab, ending how) {
    const rw_scene *scene = &b->room->scene;
    b->port.now_us += scene->kind->flush_ms * RW_MS;
    if (how == LIFETIME)
        end_lifetimes(b);
    b->sent.length = b->jobs.count = 0;
    if (how == NEXT_FLUSH)
        release(b);
    fire(b, prefab);
    if (how == SAME_FLUSH)
        release(b);
    rw_room_flush(b->room, b->port.now_us);
    if (scene->time_ms % scene->kind->checkpoint_ms == 0)
        rw_room_save(b->room, false);
    grant_what_is_asked(b);
    rw_arena_reset(&b->env.scratch);
    while (rw_calls_next(b->env.calls) <= b->port.now_us)
        rw_calls_step(b->env.calls);
}

static void open_room(bench *b, const rw_pack *pack) {
    static const rw_member members[] = {{TIMER, RW_SERVICE_TIMER},
                                        {SPAWN_POOL, RW_SERVICE_SPAWN_POOL},
                                        {GATEWAY, RW_SERVICE_GATEWAY}};
    static const RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
    *b = (bench){{.members = members, .member_count = RW_COUNT_OF(members), .send = take_message}};
    b->env = (rw_env){.port = &b->port, .calls = rw_calls_create(&b->port)};
    b->room = rw_room_create(&(rw_room_def){.env = &b->env,
                                            .id = "spawn/bench",
                                            .epoch = 1,
                                            .pack = pack,
                                            .kind = pack->kinds.items,
                                            .spec = &spec,
                                            .invite = ""});
    RwBus__Attach attach = RW_BUS__ATTACH__INIT;
    attach.session = 1;
    attach.account = "watcher";
    RW_ASSERT(!rw_players_attach(&b->room->players, GATEWAY, &attach).code);
}

static void close_room(bench *b) {
    rw_room_destroy(&b->room);
    rw_calls_destroy(&b->env.calls);
    rw_arena_free(&b->env.scratch);
    rw_buffer_free(&b->sent);
    RW_FREE(b->jobs);
    RW_FREE(b->older_jobs);
    RW_FREE(b->arrows);
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double cycles_a_second(const rw_pack *pack, const char *name, ending how) {
    const rw_prefab *prefab = &pack->prefabs.items[RW_INDEX_OF(pack->prefabs, name)];
    bench b;
    open_room(&b, pack);
    for (int i = 0; i < WARM_FLUSHES; i++)
        run_flush(&b, prefab, how);
    size_t alive = b.room->scene.world.by_id.count;
    b.env.counts = (rw_room_counts){0};
    double start = cpu_seconds();
    for (int i = 0; i < FLUSHES; i++)
        run_flush(&b, prefab, how);
    double seconds = cpu_seconds() - start;
    /* Every cycle was whole: none waited, each had its job, and as many ended as began. */
    const uint64_t cycles = (uint64_t)FLUSHES * SPAWNS_A_FLUSH;
    RW_ASSERT(!b.env.counts.spawns_waited && b.env.counts.jobs_scheduled == cycles);
    RW_ASSERT(b.room->scene.world.by_id.count == alive && b.env.counts.output_bytes);
    close_room(&b);
    return (double)cycles / seconds;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double rounds[ROUNDS]) {
    qsort(rounds, ROUNDS, sizeof *rounds, by_size);
    return rounds[ROUNDS / 2];
}

static void compare(const rw_pack *pack, ending how) {
    double pooled[ROUNDS];
    double unpooled[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        pooled[round] = cycles_a_second(pack, "pooled", how);
        unpooled[round] = cycles_a_second(pack, "unpooled", how);
    }
    printf("{\"released\": \"%s\", \"pooled_per_s\": %.0f, \"unpooled_per_s\": %.0f}\n",
           ending_names[how], median(pooled), median(unpooled));
}

int main(int argc, char **argv) {
    rw_buffer bundle = {0};
    rw_problems problems = {0};
    rw_pack *pack = NULL;
    if (argc == 2 && rw_pack_bundle(argv[1], &bundle, &problems))
        pack = rw_pack_load(rw_buffer_bytes(&bundle), argv[1], &problems);
    RW_EACH (problem, problems)
        fprintf(stderr, "%s\n", problem->message);
    rw_problems_free(&problems);
    rw_buffer_free(&bundle);
    if (!pack) {
        fputs("Usage: bench-spawn tests/bench/games/spawn\n", stderr);
        return EXIT_FAILURE;
    }
    for (ending how = 0; how < ENDINGS; how++)
        compare(pack, how);
    rw_pack_destroy(&pack);
    return EXIT_SUCCESS;
}
