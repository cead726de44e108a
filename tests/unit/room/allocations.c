/* The linker sends this program's own calls to the allocator through here. */
#include "script_rig.h"

#define COUNTED(name, parameters, arguments)                                                       \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *counted_##name parameters __asm__("__wrap_" #name);                                      \
    void *counted_##name parameters {                                                              \
        allocations++;                                                                             \
        return real_##name arguments;                                                              \
    }

static size_t allocations, pool_requests;

COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *memory, size_t size), (memory, size))
COUNTED(reallocarray, (void *memory, size_t count, size_t size), (memory, count, size))

static const char game[] = "format: 1\nname: test\n"
                           "prefabs:\n"
                           "  player: {}\n"
                           "  pooled:\n"
                           "    pool: {prewarm: 256}\n"
                           "    properties: {power: int, mark: {type: int, visible: owner}}\n"
                           "    behaviours: {homing: {speed: 5}, lifetime: {after: 200ms}}\n"
                           "  unpooled:\n"
                           "    properties: {power: int, mark: {type: int, visible: owner}}\n"
                           "    behaviours: {homing: {speed: 5}, lifetime: {after: 200ms}}\n"
                           "rooms: {r: {player: player, interest: 50}}\n";

static bool lose_message(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    pool_requests += to == PEER_OF(RW_SERVICE_SPAWN_POOL);
    return true;
}

/* It uses no ck_assert, since those allocate even when they pass. */
static uint64_t fire(const rw_prefab *prefab) {
    const rw_entity *arrow = rw_pools_acquire(rig_scene(), prefab, 1, 0);
    rw_world_move(&rig_scene()->world, arrow, (rw_vec3){1, 0, 2});
    set_property(arrow, "power", RW_INT_VALUE(3));
    set_property(arrow, "mark", RW_INT_VALUE(4));
    rw_pools_activate(rig_scene(), arrow);
    return arrow->id;
}

static void run_alone(int ms) {
    for (; ms > 0; ms--) {
        rig_stall(1);
        rw_room_core.step(rig.host);
    }
}

/* In each round, one arrow is left to its lifetime, and one is released by hand. */
static void play(const rw_prefab *prefab, int rounds) {
    for (int i = 0; i < rounds; i++) {
        fire(prefab);
        uint64_t id = fire(prefab);
        run_alone(50);
        rw_news_retire(rig_scene(), rw_world_find(&rig_scene()->world, id));
    }
}

/* No other process answers, and Redis is away, so the room runs its own flushes and jobs. */
static size_t allocations_once_warm(const char *name) {
    rig_start(game, NULL);
    client_join("ann");
    rig_flush(2);
    const rw_prefab *prefab = rig_prefab(name);
    rig.fake->port.send = lose_message;
    rig.fake->port.store_up = false;
    play(prefab, 200);
    const rw_room_counts before = rig.host->env.counts;
    allocations = pool_requests = 0;
    play(prefab, 200);
    size_t counted = allocations;
    const rw_room_counts *after = &rig.host->env.counts;
    ck_assert_uint_eq(after->jobs_scheduled - before.jobs_scheduled, 400);
    ck_assert_uint_eq(after->jobs_local - before.jobs_local, 200);
    ck_assert_uint_gt(after->output_bytes - before.output_bytes, 400 * 20);
    ck_assert_uint_eq(after->spawns_waited, before.spawns_waited);
    ck_assert_uint_eq(pool_requests, 0);
    rig_stop();
    return counted;
}

TEST(once_warm_an_arrows_whole_life_allocates_nothing_and_waits_for_nobody) {
    ck_assert_uint_eq(allocations_once_warm("pooled"), 0);
}

TEST(once_warm_a_script_spawns_and_releases_without_allocating) {
    rig_start_bundle(script_bundle(
        "  rare:", "  spark: {pool: {prewarm: 8}}\n  forge: {script: forge}\n  rare:"));
    client_join("ann");
    spawn("forge", 0, 0);
    rig_flush(2);
    rig.fake->port.send = lose_message;
    rig.fake->port.store_up = false;
    run_alone(5000);
    uint64_t spawns = rig.host->env.counts.spawns;
    allocations = 0;
    run_alone(5000);
    size_t counted = allocations;
    ck_assert_uint_eq(rig.host->env.counts.spawns - spawns, 100);
    ck_assert_uint_eq(counted, 0);
    rig_stop();
}

TEST(an_arrow_without_a_pool_allocates) {
    ck_assert_uint_ge(allocations_once_warm("unpooled"), 400);
}
