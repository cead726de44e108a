/* The instance for each slot: what the game has been told of it, and where to draw it. */
#include "base/memory.h"
#include "session/session.h"

#include <math.h>

enum {
    SAMPLES = 16,
    STEPS_PER_M = 1024,
    STEPS_PER_TURN = 65536,
    CLOCK_JUMP_MS = 500, /* a smaller error of the room's clock is eased away */
    CLOCK_EASING = 16,
};

typedef struct {
    double time_ms;
    rw_pose pose;
} sample;

struct roomwire_entity {
    const roomwire_client *client;
    uint32_t slot;
    void *user;
    const rw_replica_entity *source; /* NULL while inactive */
    bool spawned;                    /* what is about to take the slot is new */
    /* As last reported. A snapshot says what is, so changes are found by comparing. */
    uint32_t owner, team;
    RW_VEC(rw_value) values;
    sample samples[SAMPLES]; /* a ring */
    size_t sample_count;
};

static roomwire_entity *at_slot(const roomwire_client *client, uint32_t slot) {
    return rw_map_get(&client->instances, slot + 1ULL);
}

/* NULL after a failure. */
static roomwire_entity *make(roomwire_client *client, uint32_t slot) {
    roomwire_entity *entity = at_slot(client, slot);
    if (entity)
        return entity;
    if (client->instances.count == RW_SESSION_SLOTS_MAX) {
        rw_session_fail(client, "the server has used more than %d slots", RW_SESSION_SLOTS_MAX);
        return NULL;
    }
    entity = RW_NEW(roomwire_entity);
    entity->client = client;
    entity->slot = slot;
    rw_map_put(&client->instances, slot + 1ULL, entity);
    return entity;
}

static roomwire_entity *instance_of(const roomwire_client *client,
                                    const rw_replica_entity *source) {
    roomwire_entity *entity = source ? at_slot(client, source->slot) : NULL;
    return entity && entity->source == source ? entity : NULL;
}

static void forget(roomwire_entity *entity) {
    RW_EACH (value, entity->values)
        rw_value_free(value);
    RW_FREE(entity->values);
    entity->source = NULL;
}

static void deactivate(roomwire_client *client, roomwire_entity *entity, roomwire_cause cause) {
    if (!entity)
        return;
    rw_session_emit(
        client, (roomwire_event){ROOMWIRE_EVENT_DEACTIVATE, .code = (int)cause, .entity = entity});
    forget(entity);
}

void rw_entities_spawned(void *user, const rw_replica_entity *source) {
    roomwire_entity *entity = make(user, source->slot);
    if (entity)
        entity->spawned = true;
}

void rw_entities_released(void *user, const rw_replica_entity *source) {
    deactivate(user, instance_of(user, source), ROOMWIRE_CAUSE_LIFE);
}

void rw_entities_hidden(void *user, const rw_replica_entity *source) {
    deactivate(user, instance_of(user, source), ROOMWIRE_CAUSE_VIEW);
}

void rw_entities_outdate(roomwire_client *client) {
    size_t cursor = 0;
    for (roomwire_entity *entity; (entity = roomwire_next_entity(client, &cursor));)
        deactivate(client, entity, ROOMWIRE_CAUSE_UPDATE);
}

void rw_entities_before_snapshot(roomwire_client *client, const RwClient__Delta *snapshot) {
    for (size_t i = 0; i < snapshot->n_entered; i++) {
        const RwClient__Entity *wire = snapshot->entered[i];
        roomwire_entity *entity = roomwire_find_entity(client, wire->id);
        if (entity && (entity->slot != wire->slot || entity->source->prefab != wire->prefab))
            deactivate(client, entity, ROOMWIRE_CAUSE_VIEW);
    }
}

static const sample *older(const roomwire_entity *entity, size_t age) {
    return &entity->samples[(entity->sample_count - 1 - age) % SAMPLES];
}

static void add_sample(roomwire_entity *entity, double time_ms, rw_pose pose) {
    entity->samples[entity->sample_count++ % SAMPLES] = (sample){time_ms, pose};
}

static void record(const roomwire_client *client, roomwire_entity *entity) {
    double time_ms = (double)client->view->time_ms;
    double flush_ms = rw_room_schema(client)->flush_ms;
    if (entity->sample_count) {
        sample last = *older(entity, 0);
        if (time_ms == last.time_ms)
            entity->sample_count--;
        else if (time_ms < last.time_ms)
            entity->sample_count = 0;
        else if (time_ms - last.time_ms > 2 * flush_ms) /* it stood while the room had no news */
            add_sample(entity, time_ms - flush_ms, last.pose);
    }
    add_sample(entity, time_ms, entity->source->pose);
}

static void activate(roomwire_client *client, roomwire_entity *entity,
                     const rw_replica_entity *source, roomwire_cause cause) {
    entity->source = source;
    entity->owner = source->owner;
    entity->team = source->team;
    for (size_t i = 0; i < source->type->n_properties; i++)
        RW_PUSH(entity->values, rw_value_copy(source->values[i]));
    entity->sample_count = 0;
    record(client, entity);
    cause = entity->spawned ? ROOMWIRE_CAUSE_LIFE : cause;
    entity->spawned = false;
    rw_session_emit(
        client, (roomwire_event){ROOMWIRE_EVENT_ACTIVATE, .code = (int)cause, .entity = entity});
}

static bool may_see(const roomwire_entity *entity, size_t property, uint32_t owner) {
    return !entity->source->type->properties[property]->owner_only ||
           owner == entity->client->view->joined->player;
}

static void report_changes(roomwire_client *client, roomwire_entity *entity) {
    const rw_replica_entity *source = entity->source;
    uint32_t last_owner = entity->owner;
    if (entity->owner != source->owner || entity->team != source->team) {
        entity->owner = source->owner;
        entity->team = source->team;
        rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_ASSIGN, .entity = entity});
    }
    for (size_t i = 0; i < RW_MIN(entity->values.count, source->type->n_properties); i++) {
        rw_value old = entity->values.items[i];
        if (rw_value_equal(old, source->values[i]))
            continue;
        entity->values.items[i] = rw_value_copy(source->values[i]);
        if (may_see(entity, i, last_owner) && may_see(entity, i, source->owner))
            rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_CHANGE, .entity = entity,
                                                     .name = source->type->properties[i]->name,
                                                     .value = rw_value_lend(source->values[i]),
                                                     .old_value = rw_value_lend(old)});
        rw_value_free(&old);
    }
}

static void set_clock(roomwire_client *client) {
    double error_ms =
        (double)client->view->time_ms - (double)client->now_us / 1000 - client->room_offset_ms;
    bool jump = client->epoch != client->view->epoch || fabs(error_ms) > CLOCK_JUMP_MS;
    client->epoch = client->view->epoch;
    client->room_offset_ms += jump ? error_ms : error_ms / CLOCK_EASING;
    if (jump)
        client->shown_ms = -INFINITY;
}

void rw_entities_follow(roomwire_client *client, roomwire_cause cause) {
    if (client->view->synced)
        set_clock(client);
    size_t cursor = 0;
    for (const rw_replica_entity *source; (source = rw_replica_next(client->replica, &cursor));) {
        roomwire_entity *entity = make(client, source->slot);
        if (!entity)
            return;
        if (entity->source) {
            record(client, entity);
            report_changes(client, entity);
        } else {
            activate(client, entity, source, cause);
        }
    }
}

void rw_entities_step(roomwire_client *client) {
    const RwClient__Schema *schema = rw_room_schema(client);
    if (!schema)
        return;
    double behind_ms =
        client->interpolation_us ? (double)client->interpolation_us / 1000 : 2.0 * schema->flush_ms;
    client->shown_ms =
        fmax(client->shown_ms, (double)client->now_us / 1000 + client->room_offset_ms - behind_ms);
}

void rw_entities_free(roomwire_client *client) {
    size_t cursor = 0;
    for (roomwire_entity *entity; (entity = rw_map_next(&client->instances, &cursor));) {
        forget(entity);
        free(entity);
    }
    rw_map_free(&client->instances);
}

roomwire_entity *roomwire_own_entity(const roomwire_client *client) {
    return instance_of(client, rw_replica_own_entity(client->replica));
}

roomwire_entity *roomwire_find_entity(const roomwire_client *client, uint64_t id) {
    return instance_of(client, rw_replica_by_id(client->replica, id));
}

roomwire_entity *roomwire_find_object(const roomwire_client *client, const char *name) {
    return instance_of(client, rw_replica_by_name(client->replica, name));
}

roomwire_entity *roomwire_next_entity(const roomwire_client *client, size_t *cursor) {
    for (const rw_replica_entity *source; (source = rw_replica_next(client->replica, cursor));)
        if (instance_of(client, source))
            return instance_of(client, source);
    return NULL;
}

bool roomwire_entity_active(const roomwire_entity *entity) {
    return entity && entity->source;
}

uint64_t roomwire_entity_id(const roomwire_entity *entity) {
    return roomwire_entity_active(entity) ? entity->source->id : 0;
}

const char *roomwire_entity_prefab(const roomwire_entity *entity) {
    return roomwire_entity_active(entity) ? entity->source->type->name : NULL;
}

const char *roomwire_entity_name(const roomwire_entity *entity) {
    uint32_t object = roomwire_entity_active(entity) ? entity->source->object : 0;
    return object ? rw_room_schema(entity->client)->objects[object - 1] : NULL;
}

uint32_t roomwire_entity_owner(const roomwire_entity *entity) {
    return roomwire_entity_active(entity) ? entity->source->owner : 0;
}

const char *roomwire_entity_team(const roomwire_entity *entity) {
    return roomwire_entity_active(entity) ? rw_room_team(entity->client, entity->source->team)
                                          : NULL;
}

static double place_between(int64_t from, int64_t to, double part) {
    return ((double)from + ((double)to - (double)from) * part) / STEPS_PER_M;
}

/* The short way round, and then within half a turn of 0. */
static double angle_between(uint16_t from, uint16_t to, double part) {
    double steps = from + (int16_t)(to - from) * part;
    return remainder(steps, STEPS_PER_TURN) * (2 * M_PI / STEPS_PER_TURN);
}

static roomwire_pose between(const rw_pose *from, const rw_pose *to, double part) {
    return (roomwire_pose){place_between(from->x, to->x, part), place_between(from->y, to->y, part),
                           place_between(from->z, to->z, part),
                           angle_between(from->yaw, to->yaw, part),
                           angle_between(from->pitch, to->pitch, part)};
}

static roomwire_pose on_the_way(const sample *from, const sample *to,
                                const roomwire_client *client) {
    roomwire_pose start = between(&from->pose, &to->pose, 0);
    roomwire_pose end = between(&from->pose, &to->pose, 1);
    double span_ms = to->time_ms - from->time_ms;
    double way_m = hypot(hypot(end.x - start.x, end.y - start.y), end.z - start.z);
    if (way_m > client->teleport_speed * span_ms / 1000)
        return start;
    return between(&from->pose, &to->pose, (client->shown_ms - from->time_ms) / span_ms);
}

roomwire_pose roomwire_entity_pose(const roomwire_entity *entity) {
    if (!roomwire_entity_active(entity))
        return (roomwire_pose){0};
    double time_ms = entity->client->shown_ms;
    const sample *to = older(entity, 0);
    for (size_t age = 1; age < RW_MIN(entity->sample_count, SAMPLES) && time_ms < to->time_ms;
         age++) {
        const sample *from = older(entity, age);
        if (from->time_ms <= time_ms)
            return on_the_way(from, to, entity->client);
        to = from;
    }
    return between(&to->pose, &to->pose, 0);
}

roomwire_pose roomwire_entity_latest_pose(const roomwire_entity *entity) {
    if (!roomwire_entity_active(entity))
        return (roomwire_pose){0};
    return between(&entity->source->pose, &entity->source->pose, 0);
}

roomwire_value roomwire_entity_property(const roomwire_entity *entity, const char *name) {
    const rw_value *value = rw_replica_property(entity ? entity->source : NULL, name);
    bool known =
        value && may_see(entity, (size_t)(value - entity->source->values), entity->source->owner);
    return known ? rw_value_lend(*value) : (roomwire_value){0};
}

const char *roomwire_entity_property_name(const roomwire_entity *entity, size_t index) {
    if (!roomwire_entity_active(entity) || index >= entity->source->type->n_properties)
        return NULL;
    return entity->source->type->properties[index]->name;
}

uint32_t roomwire_entity_slot(const roomwire_entity *entity) {
    return entity ? entity->slot : 0;
}

void *roomwire_entity_user(const roomwire_entity *entity) {
    return entity ? entity->user : NULL;
}

void roomwire_entity_set_user(roomwire_entity *entity, void *user) {
    if (entity)
        entity->user = user;
}
