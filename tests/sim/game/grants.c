#include "grants.h"

#include "base/dict.h"
#include "base/memory.h"
#include "sim.h"
#include "versions.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SPARK,
    MINE,
    POOLS,
    SPARK_QUOTA = 24, /* as in game.yaml */
};

static const char *const sum_keys[POOLS] = {"rw:pool:" GAME "/spark", "rw:pool:" GAME "/mine"};
static rw_dict rooms; /* of int64_t[POOLS] */

static int64_t number_of(const rw_reply *reply) {
    return strtoll(rw_reply_text(reply), NULL, 10);
}

void grants_check_sums(void) {
    for (size_t pool = 0; pool < POOLS; pool++) {
        int64_t sum = 0;
        rw_dict cursor = rooms;
        for (const int64_t *held; (held = rw_dict_next(&cursor));)
            sum += held[pool];
        int64_t counted =
            number_of(rw_reply_at(sim_redis("HMGET", sum_keys[pool], "granted", NULL), 0));
        if (counted != sum)
            sim_fail("slots", "%s counts %" PRId64 " slots, and the rooms hold %" PRId64,
                     sum_keys[pool], counted, sum);
        if (pool == SPARK && sum > SPARK_QUOTA)
            sim_fail("slots", "the rooms hold %" PRId64 " sparks, past the game's quota", sum);
        sim_count("grants at the game's quota", pool == SPARK && sum == SPARK_QUOTA);
    }
}

static const int64_t *read_grants(const char *room) {
    int64_t *held = rw_dict_get(&rooms, room);
    if (!held) {
        held = rw_alloc(POOLS, sizeof *held);
        rw_dict_put(&rooms, room, held);
    }
    char key[128];
    snprintf(key, sizeof key, "rw:grants:" GAME "/%s", room);
    const rw_reply *reply = sim_redis("HMGET", key, "spark:granted", "mine:granted", NULL);
    bool changed = false;
    for (size_t pool = 0; pool < POOLS; pool++) {
        int64_t granted = number_of(rw_reply_at(reply, pool));
        changed |= granted != held[pool];
        held[pool] = granted;
    }
    if (changed)
        grants_check_sums();
    return held;
}

int64_t grants_held(const char *room, const char *prefab) {
    const int64_t *held = rw_dict_get(&rooms, room);
    return held ? held[strcmp(prefab, "spark") == 0 ? SPARK : MINE] : 0;
}

static int64_t count_active(const RwStore__World *world, const char *prefab) {
    int64_t count = 0;
    for (size_t i = 0; i < world->n_entities; i++)
        count += !world->entities[i]->inactive &&
                 strcmp(world->layouts[world->entities[i]->layout]->prefab, prefab) == 0;
    return count;
}

void grants_check(const char *room, const RwStore__Checkpoint *checkpoint) {
    read_grants(room);
    for (size_t i = 0; checkpoint && i < checkpoint->n_pools; i++) {
        const RwStore__Pool *pool = checkpoint->pools[i];
        int64_t held = grants_held(room, pool->prefab);
        int64_t active = count_active(checkpoint->world, pool->prefab);
        if (active + (int64_t)pool->n_free_slots > held)
            sim_fail("slots", "the checkpoint of %s has more slots of %s than its %" PRId64, room,
                     pool->prefab, held);
        if (checkpoint->hibernating && held != active)
            sim_fail("slots", "%s sleeps with %" PRId64 " slots of %s, and uses %" PRId64, room,
                     held, pool->prefab, active);
    }
}

void grants_check_none(const char *room) {
    const int64_t *held = read_grants(room);
    if (held[SPARK] || held[MINE])
        sim_fail("slots", "%s has ended, and still holds slots", room);
}

void grants_free(void) {
    rw_dict cursor = rooms;
    for (int64_t *held; (held = rw_dict_next(&cursor));)
        free(held);
    rw_dict_free(&rooms);
}
