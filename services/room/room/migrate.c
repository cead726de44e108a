/* Rewrites a checkpoint in place. Sections and fields that it does not know of are carried over. */
#include "room/migrate.h"

#include "pack/compatibility.h"
#include "pack/webhooks.h"
#include "wire/wire.h"

/* What becomes of the entities of one layout. */
typedef struct {
    const rw_prefab *was, *is; /* either is NULL if its pack has no such prefab */
    uint32_t *sources;         /* for each property of `is`, its index in `was`, or RW_NO_INDEX */
} mapping;

typedef struct {
    rw_rules_version from, to;
    rw_arena *arena;
    rw_map kept;     /* the mapping of each entity that stays, by id */
    rw_map replaced; /* the entities of seats, if players are now of another prefab */
    rw_slots free_slots;
    rw_ids ended; /* the entities that go, and had graphs of their own */
    const char *loss;
} migration;

#define LOSE(m, ...) ((m)->loss = (m)->loss ? (m)->loss : rw_arena_format((m)->arena, __VA_ARGS__))

static const rw_prefab *prefab_named(const rw_pack *pack, const char *name) {
    uint32_t index = RW_INDEX_OF(pack->prefabs, name);
    return index == RW_NO_INDEX ? NULL : &pack->prefabs.items[index];
}

static mapping map_layout(const migration *m, RwStore__Layout *layout) {
    mapping map = {prefab_named(m->from.pack, layout->prefab),
                   prefab_named(m->to.pack, layout->prefab)};
    if (!map.was || !map.is)
        return map;
    size_t count = map.is->properties.count;
    map.sources = RW_ARENA_NEW(m->arena, uint32_t, count);
    layout->properties = RW_ARENA_NEW(m->arena, const char *, count);
    layout->n_properties = count;
    for (size_t i = 0; i < count; i++) {
        const rw_property_def *property = &map.is->properties.items[i];
        uint32_t source = RW_INDEX_OF(map.was->properties, property->name);
        bool fits = source != RW_NO_INDEX &&
                    rw_type_migrates(map.was->properties.items[source].type, property->type);
        map.sources[i] = fits ? source : RW_NO_INDEX;
        layout->properties[i] = property->name;
    }
    return map;
}

/* A value that equals its initial one is not stored, so it is written out if that has changed. */
static void migrate_values(migration *m, RwStore__Entity *entity, const mapping *map) {
    RwClient__Value *stored[RW_PROPERTIES_MAX] = {0};
    for (size_t i = 0; i < entity->n_values; i++)
        stored[entity->properties[i]] = entity->values[i];
    size_t count = map->is->properties.count;
    entity->properties = RW_ARENA_NEW(m->arena, uint32_t, count);
    entity->values = RW_ARENA_NEW(m->arena, RwClient__Value *, count);
    entity->n_properties = entity->n_values = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = map->sources[i];
        if (source == RW_NO_INDEX)
            continue;
        rw_value initial = map->was->properties.items[source].initial;
        if (!stored[source] && rw_value_equal(initial, map->is->properties.items[i].initial))
            continue;
        entity->properties[entity->n_properties++] = i;
        entity->values[entity->n_values++] =
            stored[source] ? stored[source] : rw_value_to_wire(initial, m->arena);
        stored[source] = NULL;
    }
    for (size_t i = 0; i < map->was->properties.count; i++)
        if (stored[i] && !rw_property_is_state(&map->was->properties.items[i]))
            LOSE(m, "a value of %s.%s", map->was->name, map->was->properties.items[i].name);
}

static void migrate_team(migration *m, const char **team) {
    if (!**team || RW_INDEX_OF(m->to.kind->teams, *team) != RW_NO_INDEX)
        return;
    LOSE(m, "the team %s", *team);
    *team = "";
}

static bool stays(migration *m, const RwStore__Entity *entity, const mapping *map) {
    if (!map->is)
        LOSE(m, "an entity of the prefab %s", map->was->name);
    else if (*entity->object && !rw_kind_object(m->to.kind, entity->object, map->is->name))
        LOSE(m, "the object %s", entity->object);
    else if (rw_map_get(&m->replaced, entity->id))
        LOSE(m, "a player's %s", map->is->name);
    else
        return true;
    return false;
}

static void migrate_world(migration *m, RwStore__World *world) {
    mapping *maps = RW_ARENA_NEW(m->arena, mapping, world->n_layouts);
    for (size_t i = 0; i < world->n_layouts; i++)
        maps[i] = map_layout(m, world->layouts[i]);
    size_t count = 0;
    for (size_t i = 0; i < world->n_entities; i++) {
        RwStore__Entity *entity = world->entities[i];
        mapping *map = &maps[entity->layout];
        if (!stays(m, entity, map)) {
            RW_PUSH(m->free_slots, entity->slot);
            if (map->was->graph)
                RW_PUSH(m->ended, entity->id);
            continue;
        }
        migrate_values(m, entity, map);
        migrate_team(m, &entity->team);
        rw_map_put(&m->kept, entity->id, map);
        world->entities[count++] = entity;
    }
    world->n_entities = count;
}

static void migrate_seats(migration *m, RwStore__Players *players) {
    const rw_placement *was = m->from.kind->player;
    const rw_placement *is = m->to.kind->player;
    bool replace = was && (!is || strcmp(was->prefab->name, is->prefab->name) != 0);
    for (size_t i = 0; i < players->n_players; i++) {
        RwStore__Seat *seat = players->players[i]->seat;
        if (!seat)
            continue;
        migrate_team(m, &seat->team);
        if (replace && seat->entity) {
            rw_map_put(&m->replaced, seat->entity, seat);
            seat->entity = 0;
        }
    }
}

static void migrate_pools(migration *m, RwStore__Checkpoint *checkpoint) {
    size_t count = 0;
    for (size_t i = 0; i < checkpoint->n_pools; i++) {
        RwStore__Pool *pool = checkpoint->pools[i];
        const rw_prefab *prefab = prefab_named(m->to.pack, pool->prefab);
        if (!prefab || !prefab->pool) {
            for (size_t at = 0; at < pool->n_free_slots; at++)
                RW_PUSH(m->free_slots, pool->free_slots[at]);
            continue;
        }
        size_t waiting = 0;
        for (size_t at = 0; at < pool->n_waiting; at++)
            if (rw_map_get(&m->kept, pool->waiting[at]))
                pool->waiting[waiting++] = pool->waiting[at];
        pool->n_waiting = waiting;
        checkpoint->pools[count++] = pool;
    }
    checkpoint->n_pools = count;
}

static RwClient__Value *migrate_argument(migration *m, const RwStore__Job *job,
                                         const rw_handler_def *was, const rw_argument_def *def) {
    uint32_t source = RW_INDEX_OF(was->arguments, def->name);
    rw_value value = def->fallback;
    if (source != RW_NO_INDEX && rw_type_migrates(was->arguments.items[source].type, def->type))
        rw_value_from_wire(job->arguments[source], m->arena, &value);
    else if (source != RW_NO_INDEX || !value.type)
        LOSE(m, "the argument %s of a pending job %s", def->name, job->handler);
    return rw_value_to_wire(rw_value_convert(value, def->type), m->arena);
}

static bool migrate_rule_job(migration *m, RwStore__Job *job) {
    uint32_t index = RW_INDEX_OF(m->to.kind->jobs, job->handler);
    if (index == RW_NO_INDEX) {
        LOSE(m, "a pending job %s", job->handler);
        return false;
    }
    const rw_handler_def *is = &m->to.kind->jobs.items[index];
    const rw_handler_def *was =
        &m->from.kind->jobs.items[RW_INDEX_OF(m->from.kind->jobs, job->handler)];
    RwClient__Value **arguments = RW_ARENA_NEW(m->arena, RwClient__Value *, is->arguments.count);
    for (size_t i = 0; i < is->arguments.count; i++)
        arguments[i] = migrate_argument(m, job, was, &is->arguments.items[i]);
    RW_EACH (argument, was->arguments)
        if (RW_INDEX_OF(is->arguments, argument->name) == RW_NO_INDEX)
            LOSE(m, "the argument %s of a pending job %s", argument->name, job->handler);
    job->arguments = arguments;
    job->n_arguments = is->arguments.count;
    return true;
}

static bool migrate_job(migration *m, RwStore__Job *job) {
    if (job->kind == RW_JOB_DECLARED)
        return migrate_rule_job(m, job);
    if (job->kind != RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR)
        return true;
    const mapping *map = rw_map_get(&m->kept, job->entity);
    for (size_t i = 0; map && i < map->is->behaviours.count; i++)
        if (strcmp(map->is->behaviours.items[i].name, job->handler) == 0)
            return true;
    return false;
}

static void migrate_jobs(migration *m, RwStore__Jobs *jobs) {
    size_t count = 0;
    for (size_t i = 0; i < jobs->n_jobs; i++)
        if (migrate_job(m, jobs->jobs[i]))
            jobs->jobs[count++] = jobs->jobs[i];
    jobs->n_jobs = count;
}

static bool migrate_signal(const migration *m, const RwStore__Signal *signal) {
    const rw_prefab *prefab = prefab_named(m->to.pack, signal->prefab);
    if (signal->kind == RW_STORE__SIGNAL_KIND__SIGNAL_KIND_UNSPECIFIED)
        return prefab && RW_INDEX_OF(prefab->outputs, signal->output) != RW_NO_INDEX;
    return prefab || !*signal->prefab;
}

/* A graph finds its own state by name. A signal that no port could emit now has nowhere to go. */
static void migrate_wiring(const migration *m, RwStore__Wiring *wiring, int64_t time_ms) {
    RwStore__Signal **signals =
        RW_ARENA_NEW(m->arena, RwStore__Signal *, wiring->n_signals + m->ended.count);
    size_t count = 0;
    for (size_t i = 0; i < wiring->n_signals; i++)
        if (migrate_signal(m, wiring->signals[i]))
            signals[count++] = wiring->signals[i];
    RW_EACH (id, m->ended) {
        RwStore__Signal *end = signals[count++] =
            rw_wire_new(&rw_store__signal__descriptor, m->arena);
        end->kind = RW_STORE__SIGNAL_KIND__SIGNAL_KIND_RELEASED;
        end->source = *id;
        end->time_ms = time_ms;
    }
    wiring->signals = signals;
    wiring->n_signals = count;
}

/* The entries stay, to be logged as abandoned when they are next due. */
static void check_outbox(migration *m, const RwStore__Outbox *outbox) {
    for (size_t i = 0; i < outbox->n_entries; i++) {
        const RwStore__OutboxEntry *entry = outbox->entries[i];
        if (*entry->key && !rw_pack_webhook(m->to.pack, entry->target))
            LOSE(m, "a pending webhook %s", entry->target);
    }
}

static void return_slots(migration *m, RwStore__World *world) {
    for (size_t i = 0; i < world->n_free_slots; i++)
        RW_PUSH(m->free_slots, world->free_slots[i]);
    world->n_free_slots = m->free_slots.count;
    world->free_slots = RW_ARENA_NEW(m->arena, uint32_t, m->free_slots.count);
    for (size_t i = 0; i < m->free_slots.count; i++)
        world->free_slots[i] = m->free_slots.items[i];
}

const char *rw_migrate_checkpoint(RwStore__Checkpoint *checkpoint, rw_rules_version from,
                                  rw_rules_version to, rw_arena *arena) {
    migration m = {from, to, arena};
    if (from.kind->persistent && !to.kind->persistent)
        m.loss = "its persistence";
    migrate_seats(&m, checkpoint->players);
    migrate_world(&m, checkpoint->world);
    migrate_pools(&m, checkpoint);
    migrate_jobs(&m, checkpoint->jobs);
    migrate_wiring(&m, checkpoint->wiring, checkpoint->time_ms);
    check_outbox(&m, checkpoint->outbox);
    return_slots(&m, checkpoint->world);
    rw_map_free(&m.kept);
    rw_map_free(&m.replaced);
    RW_FREE(m.free_slots);
    RW_FREE(m.ended);
    return m.loss;
}
