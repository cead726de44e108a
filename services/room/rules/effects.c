/* What a graph's effects do to the room. */
#include "rules/rules.h"

#include "base/assert.h"
#include "pack/compatibility.h"

static void deliver(rw_players *players, const rw_effect *effect, const rw_entity *entity) {
    uint32_t input = RW_INDEX_OF(entity->prefab->inputs, effect->name);
    if (input == RW_NO_INDEX)
        return;
    rw_type type = entity->prefab->inputs.items[input].type;
    players->scene->env->counts.deliveries++;
    rw_rules_input(players, entity, input, rw_value_convert(effect->value, type), &effect->cause);
}

static void spawn(rw_players *players, const rw_effect *effect, const rw_entity *none) {
    rw_scene *scene = players->scene;
    uint32_t prefab = RW_INDEX_OF(scene->pack->prefabs, effect->name);
    if (prefab == RW_NO_INDEX)
        return;
    const rw_entity *made = rw_pools_acquire(scene, &scene->pack->prefabs.items[prefab], 0, 0);
    if (!made) {
        rw_trace_overflow(scene, effect->prefab, effect->node,
                          "a quota or the room has no place for another entity", 1);
        return;
    }
    bool placed = effect->value.type == RW_TYPE_VEC3;
    rw_world_move(&scene->world, made, placed ? effect->value.vec3 : effect->cause.position);
    rw_pools_activate(scene, made);
}

/* A player's entity goes only with their seat. */
static void release(rw_players *players, const rw_effect *effect, const rw_entity *entity) {
    const rw_player *owner = rw_players_seated(players, entity->owner);
    if (!owner || owner->seat.entity != entity->id)
        rw_news_retire(players->scene, entity);
}

static void set(rw_players *players, const rw_effect *effect, const rw_entity *entity) {
    uint32_t index = RW_INDEX_OF(entity->prefab->properties, effect->name);
    if (index == RW_NO_INDEX)
        return;
    const rw_property_def *property = &entity->prefab->properties.items[index];
    if (!rw_property_is_state(property) && rw_type_converts(effect->value.type, property->type))
        rw_world_set(&players->scene->world, entity, index, effect->value);
}

static void send_event(rw_players *players, const rw_effect *effect, const rw_entity *none) {
    uint32_t event = RW_INDEX_OF(players->scene->pack->events, effect->name);
    if (event != RW_NO_INDEX)
        rw_players_event(players, NULL, event, effect->value, effect->cause.source);
}

static void log_line(rw_players *players, const rw_effect *effect, const rw_entity *none) {
    rw_trace_log(players->scene, effect);
}

/* An `output` node of a graph that is no subgraph leads nowhere. */
static void (*const effects[])(rw_players *, const rw_effect *, const rw_entity *) = {
    [RW_EFFECT_DELIVER] = deliver, [RW_EFFECT_OUTPUT] = NULL, [RW_EFFECT_SPAWN] = spawn,
    [RW_EFFECT_RELEASE] = release, [RW_EFFECT_SET] = set,     [RW_EFFECT_EVENT] = send_event,
    [RW_EFFECT_LOG] = log_line,
};

void rw_rules_effect(void *user, const rw_effect *effect, const rw_entity *entity) {
    rw_players *players = user;
    if (players->finished || (size_t)effect->kind >= RW_COUNT_OF(effects) || !effects[effect->kind])
        return;
    effects[effect->kind](players, effect, entity);
    rw_rules_settle_scripts(players);
}
