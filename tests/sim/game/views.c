#include "views.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "sim.h"
#include "versions.h"

#include <inttypes.h>
#include <math.h>

#define FRESH_US (500 * RW_MS)
#define STEP_M (1.0 / 1024)
#define KEPT_WITHIN 1.1 /* times the radius of interest */

static rw_map truths;
static rw_arena arena;

/* No two rooms share an epoch. */
static uint64_t key_of(uint64_t epoch, uint64_t tick) {
    return epoch << 32 | tick;
}

view_truth *views_add(uint64_t epoch, uint64_t tick) {
    if (rw_map_get(&truths, key_of(epoch, tick)))
        return NULL;
    view_truth *truth = RW_NEW(view_truth);
    truth->at_us = sim_now_us();
    rw_map_put(&truths, key_of(epoch, tick), truth);
    return truth;
}

uint64_t views_digest_player(uint32_t number, bool away) {
    return rw_mix(2ULL * number + away);
}

static bool is_near(int64_t steps, double metres) {
    return fabs((double)steps * STEP_M - metres) <= STEP_M;
}

/* NULL, or else what is wrong with the copy of an entity. */
static const char *difference(const rw_replica_entity *copy, const view_entity *real, bool owned) {
    if (copy->slot != real->slot || copy->prefab != real->prefab || copy->owner != real->owner)
        return "has the wrong slot, prefab or owner for";
    if (!is_near(copy->pose.x, real->position.x) || !is_near(copy->pose.y, real->position.y) ||
        !is_near(copy->pose.z, real->position.z))
        return "has the wrong position for";
    uint32_t digest = 0;
    for (uint32_t i = 0; i < copy->type->n_properties; i++)
        if (owned || !copy->type->properties[i]->owner_only)
            digest += rw_digest_property(0, i, copy->values[i]);
    if (digest != (owned ? real->owners_digest : real->others_digest))
        return "has the wrong properties for";
    return NULL;
}

static rw_vec3 viewpoint(const view_truth *truth, const rw_replica_state *state) {
    RW_EACH (entity, truth->entities)
        if (entity->owner == state->joined->player &&
            strcmp(state->joined->schema->prefabs[entity->prefab]->name, "walker") == 0)
            return entity->position;
    return (rw_vec3){0};
}

void views_check(const char *client, const rw_replica *replica) {
    const rw_replica_state *state = rw_replica_state_of(replica);
    const view_truth *truth = rw_map_get(&truths, key_of(state->epoch, state->tick));
    if (!truth)
        sim_fail("copies", "%s is at tick %" PRIu64 " of epoch %" PRIu64 ", which never was",
                 client, state->tick, state->epoch);
    rw_vec3 centre = viewpoint(truth, state);
    size_t found = 0;
    RW_EACH (real, truth->entities) {
        const rw_replica_entity *copy = rw_replica_by_id(replica, real->id);
        bool owned = real->owner == state->joined->player;
        double away_m = hypot(real->position.x - centre.x, real->position.z - centre.z);
        double radius_m =
            owned || real->global || !truth->interest_m ? INFINITY : truth->interest_m;
        const char *wrong = NULL;
        if (!copy)
            wrong = away_m < radius_m - STEP_M ? "lacks" : NULL;
        else if (away_m > radius_m * KEPT_WITHIN + STEP_M)
            wrong = "sees too far, to";
        else
            wrong = difference(copy, real, owned);
        if (wrong)
            sim_fail("copies", "%s %s entity %" PRIu64 " at tick %" PRIu64 " of %s", client, wrong,
                     real->id, state->tick, state->joined->room);
        found += copy != NULL;
    }
    if (found != state->entity_count)
        sim_fail("copies", "%s has an entity that %s lacks at tick %" PRIu64, client,
                 state->joined->room, state->tick);
    sim_count("copies compared", 1);
}

void views_check_chunk(const char *client, const rw_replica *replica, int64_t x, int64_t z) {
    const rw_pack *pack = versions_find(rw_replica_state_of(replica)->joined->schema->pack);
    const rw_replica_chunk *copy = rw_replica_chunk_by_place(replica, x, z);
    rw_arena_reset(&arena);
    rw_chunk real = rw_terrain_chunk(pack->terrain, x, z, &arena);
    rw_chunk decoded = {0};
    if (!copy || rw_chunk_decode(rw_buffer_bytes(&copy->data), &arena, &decoded) ||
        decoded.grid != real.grid ||
        memcmp(decoded.samples, real.samples,
               sizeof *real.samples * (real.grid + 2) * (real.grid + 2)) != 0)
        sim_fail("copies", "%s has the wrong terrain at %" PRId64 ", %" PRId64, client, x, z);
    sim_count("chunks compared", 1);
}

const char *views_lacking(const rw_replica *replica) {
    const rw_replica_state *state = rw_replica_state_of(replica);
    const view_truth *truth = rw_map_get(&truths, key_of(state->epoch, state->tick));
    if (!state->synced || !truth || truth->at_us + FRESH_US < sim_now_us())
        return "a current view";
    uint64_t roster = 0;
    for (size_t i = 0; i < state->player_count; i++) {
        const rw_replica_player *player = rw_replica_player_at(replica, i);
        roster += views_digest_player(player->number,
                                      player->presence == RW_CLIENT__PRESENCE__PRESENCE_AWAY);
    }
    if (roster != truth->roster)
        return "the room's list of players";
    for (size_t i = 0; i < state->window_count; i++)
        if (!rw_replica_chunk_at(replica, i)->loaded)
            return "a chunk";
    return state->window_count ? NULL : "a window of terrain";
}

void views_free(void) {
    size_t cursor = 0;
    for (view_truth *truth; (truth = rw_map_next(&truths, &cursor));) {
        RW_FREE(truth->entities);
        free(truth);
    }
    rw_map_free(&truths);
    rw_arena_free(&arena);
}
