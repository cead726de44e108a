#include "sync/delta.h"

#include "base/assert.h"
#include "wire/wire.h"

#include <math.h>

enum {
    FRAME_DELTA_FIELD = 8,
    DELTA_ENTERED_FIELD = 7,
    /* Its header, four 64-bit fields and eight narrower ones. So its length takes one byte. */
    ENTERED_BYTES_MAX = 2 + 4 * 11 + 8 * 6,
};

/* Multipliers from metres and radians to steps. Both steps are powers of two. */
typedef struct {
    int64_t position_step, angle_step;
    double per_m, per_radian;
} scale;

static scale scale_of(const rw_scene *scene) {
    const RwClient__Schema *schema = scene->kind->schema;
    return (scale){schema->position_step, schema->angle_step, 1024.0 / schema->position_step,
                   65536 / (2 * M_PI) / schema->angle_step};
}

static inline rw_pose quantise(const scale *by, const rw_entity *entity) {
    return (rw_pose){
        llrint(entity->position.x * by->per_m) * by->position_step,
        llrint(entity->position.y * by->per_m) * by->position_step,
        llrint(entity->position.z * by->per_m) * by->position_step,
        (uint16_t)(llrint(entity->yaw * by->per_radian) * by->angle_step),
        (uint16_t)(llrint(entity->pitch * by->per_radian) * by->angle_step),
    };
}

void rw_baseline_advance(rw_baseline *baseline, const rw_scene *scene) {
    const rw_world *world = &scene->world;
    scale by = scale_of(scene);
    int position_shift = __builtin_ctzll((uint64_t)by.position_step);
    int angle_shift = __builtin_ctzll((uint64_t)by.angle_step);
    /* Slots that are new here may have been loaded, and so be in no change log. */
    for (size_t slot = baseline->slots.count; slot < world->slots.count; slot++)
        RW_PUSH(baseline->slots, (rw_sent){.pose = quantise(&by, world->slots.items[slot])});
    RW_EACH (slot, world->changed) {
        rw_sent *sent = &baseline->slots.items[*slot];
        rw_pose from = sent->pose, to = quantise(&by, world->slots.items[*slot]);
        sent->pose = to;
        sent->move = (rw_move){(to.x - from.x) >> position_shift, (to.y - from.y) >> position_shift,
                               (to.z - from.z) >> position_shift,
                               (int16_t)((int16_t)(to.yaw - from.yaw) >> angle_shift),
                               (int16_t)((int16_t)(to.pitch - from.pitch) >> angle_shift)};
    }
}

/* The list is in the arena, so that a warm room encodes without allocating. */
typedef struct {
    rw_arena *arena;
    RwClient__Changes *wire; /* NULL while it is empty */
    size_t capacity;
} change_list;

static void *enlarged(const change_list *changes, const void *column, size_t item_bytes) {
    void *larger = RW_ARENA_NEW(changes->arena, char, changes->capacity *item_bytes);
    return column ? memcpy(larger, column, changes->wire->n_slots * item_bytes) : larger;
}

static void add_change(change_list *changes, uint32_t slot, uint32_t property, rw_value value) {
    if (!changes->wire)
        changes->wire = rw_wire_new(&rw_client__changes__descriptor, changes->arena);
    RwClient__Changes *wire = changes->wire;
    if (wire->n_slots == changes->capacity) {
        changes->capacity = changes->capacity ? 4 * changes->capacity : 16;
        wire->slots = enlarged(changes, wire->slots, sizeof(uint32_t));
        wire->properties = enlarged(changes, wire->properties, sizeof(uint32_t));
        wire->values = enlarged(changes, wire->values, sizeof(RwClient__Value *));
    }
    wire->slots[wire->n_slots++] = slot;
    wire->properties[wire->n_properties++] = property;
    wire->values[wire->n_values++] = rw_value_to_wire(value, changes->arena);
}

/* With `whole`, those that differ from their initial values. Otherwise, those just written. */
static void note_changes(change_list *changes, const rw_entity *entity, rw_visibility visibility,
                         bool whole) {
    for (size_t i = 0; i < entity->prefab->properties.count; i++) {
        const rw_property_def *def = &entity->prefab->properties.items[i];
        if (def->visibility == visibility &&
            (whole ? !rw_value_equal(entity->values[i], def->initial) : entity->written[i]))
            add_change(changes, entity->slot, def->wire_index, entity->values[i]);
    }
}

typedef struct {
    const rw_world *world;
    const rw_baseline *baseline;
    rw_arena *arena;
    RwClient__Delta delta; /* all but `entered` and the moves */
    uint32_t *entered;     /* slots */
    size_t entered_count;
    rw_moves moves;
    change_list changes;
} encoder;

static void note_gone(encoder *e, rw_seen seen) {
    if (e->world->slots.items[seen.slot]->id == seen.id)
        e->delta.hidden[e->delta.n_hidden++] = seen.slot;
    else
        e->delta.released[e->delta.n_released++] = seen.slot;
}

static void note_entered(encoder *e, const rw_entity *entity) {
    e->entered[e->entered_count++] = entity->slot;
    note_changes(&e->changes, entity, RW_VISIBLE_ALL, true);
}

/* One Entity of Delta.entered. Through protobuf-c, these would be most of a snapshot's cost. */
static uint8_t *put_entered(const encoder *e, uint8_t *start, const rw_entity *entity) {
    const rw_pose *pose = &e->baseline->slots.items[entity->slot].pose;
    uint8_t *const fields = rw_wire_open(start, DELTA_ENTERED_FIELD);
    uint8_t *at = rw_wire_put_uint(fields, 1, entity->slot);
    at = rw_wire_put_uint(at, 2, entity->id);
    at = rw_wire_put_uint(at, 3, entity->prefab->index);
    at = rw_wire_put_uint(at, 4, entity->owner);
    at = rw_wire_put_uint(at, 5, entity->object);
    at = rw_wire_put_sint(at, 6, pose->x);
    at = rw_wire_put_sint(at, 7, pose->y);
    at = rw_wire_put_sint(at, 8, pose->z);
    at = rw_wire_put_uint(at, 9, pose->yaw);
    at = rw_wire_put_uint(at, 10, pose->pitch);
    at = rw_wire_put_uint(at, 11, e->delta.baseline && entity->marks & RW_MARK_ACTIVATED);
    at = rw_wire_put_uint(at, 12, entity->team);
    return rw_wire_close(fields, at);
}

static void note_assigned(encoder *e, const rw_entity *entity) {
    RwClient__Delta *delta = &e->delta;
    if (!delta->assigned)
        delta->assigned = RW_ARENA_NEW(e->arena, RwClient__Assignment *, e->world->changed.count);
    RwClient__Assignment *wire = rw_wire_new(&rw_client__assignment__descriptor, e->arena);
    wire->slot = entity->slot;
    wire->owner = entity->owner;
    wire->team = entity->team;
    delta->assigned[delta->n_assigned++] = wire;
}

static void size_lists(encoder *e, size_t before, size_t after) {
    e->delta.released = rw_arena_take(e->arena, before * sizeof(uint32_t));
    e->delta.hidden = rw_arena_take(e->arena, before * sizeof(uint32_t));
    e->entered = rw_arena_take(e->arena, after * sizeof(uint32_t));
    e->moves = rw_moves_create(RW_MIN(e->world->changed.count, before), e->arena);
}

static void compare_views(encoder *e, const rw_view *before, const rw_view *after) {
    size_t at = 0;
    RW_EACH (seen, *after) {
        while (at < before->count && before->items[at].slot <= seen->slot &&
               before->items[at].id != seen->id)
            note_gone(e, before->items[at++]);
        const rw_entity *entity = e->world->slots.items[seen->slot];
        if (at == before->count || before->items[at].id != seen->id) {
            note_entered(e, entity);
            continue;
        }
        at++;
        if (entity->marks & RW_MARK_ASSIGNED)
            note_assigned(e, entity);
        if (entity->marks & RW_MARK_MOVED)
            rw_moves_add(&e->moves, seen->slot, &e->baseline->slots.items[seen->slot].move);
        if (entity->marks & RW_MARK_WRITTEN)
            note_changes(&e->changes, entity, RW_VISIBLE_ALL, false);
    }
    while (at < before->count)
        note_gone(e, before->items[at++]);
}

/* A ServerFrame that holds the delta alone. Its header goes in last, once the size is known. */
static rw_bytes pack_frame(const encoder *e) {
    size_t most = RW_WIRE_FIELD_BYTES_MAX + protobuf_c_message_get_packed_size(&e->delta.base) +
                  rw_moves_bytes_max(&e->moves) + e->entered_count * ENTERED_BYTES_MAX;
    uint8_t *body = (uint8_t *)rw_arena_take(e->arena, most) + RW_WIRE_FIELD_BYTES_MAX;
    uint8_t *end = rw_moves_put(&e->moves, body + protobuf_c_message_pack(&e->delta.base, body));
    for (size_t i = 0; i < e->entered_count; i++)
        end = put_entered(e, end, e->world->slots.items[e->entered[i]]);
    size_t size = (size_t)(end - body);
    uint8_t header[RW_WIRE_FIELD_BYTES_MAX];
    size_t header_size = (size_t)(rw_wire_put_header(header, FRAME_DELTA_FIELD, size) - header);
    return (rw_bytes){memcpy(body - header_size, header, header_size), header_size + size};
}

rw_bytes rw_delta_encode(rw_scene *scene, const rw_baseline *baseline, const rw_view *before,
                         const rw_view *after) {
    static const rw_view nothing;
    encoder e = {&scene->world, baseline, &scene->env->scratch, RW_CLIENT__DELTA__INIT,
                 .changes.arena = &scene->env->scratch};
    e.delta.epoch = scene->epoch;
    e.delta.tick = scene->tick;
    e.delta.baseline = before ? baseline->tick : 0;
    e.delta.time_ms = (uint64_t)scene->time_ms;
    before = before ? before : &nothing;
    size_lists(&e, before->count, after->count);
    compare_views(&e, before, after);
    e.delta.changes = e.changes.wire;
    return pack_frame(&e);
}

RwClient__Changes *rw_delta_own(rw_scene *scene, const rw_entities *owned, bool snapshot) {
    change_list changes = {&scene->env->scratch};
    RW_EACH (entity, *owned) {
        bool whole = snapshot || (*entity)->marks & (RW_MARK_ACTIVATED | RW_MARK_ASSIGNED);
        if (whole || (*entity)->marks & RW_MARK_WRITTEN)
            note_changes(&changes, *entity, RW_VISIBLE_OWNER, whole);
    }
    return changes.wire;
}

static uint32_t hash_properties(const rw_entity *entity, rw_visibility visibility) {
    uint32_t hash = 0;
    for (size_t i = 0; i < entity->prefab->properties.count; i++) {
        const rw_property_def *def = &entity->prefab->properties.items[i];
        if (def->visibility == visibility)
            hash += rw_digest_property(entity->slot, def->wire_index, entity->values[i]);
    }
    return hash;
}

uint32_t rw_delta_hash_view(const rw_scene *scene, rw_baseline *baseline, const rw_view *view) {
    scale by = scale_of(scene);
    uint32_t hash = 0;
    RW_EACH (seen, *view) {
        rw_sent *sent = &baseline->slots.items[seen->slot];
        if (sent->digest_tick != scene->tick) {
            const rw_entity *entity = scene->world.slots.items[seen->slot];
            rw_pose pose = quantise(&by, entity);
            sent->digest = rw_digest_entity(entity->slot, entity->id, entity->prefab->index,
                                            entity->owner, entity->team, &pose) +
                           hash_properties(entity, RW_VISIBLE_ALL);
            sent->digest_tick = scene->tick;
        }
        hash += sent->digest;
    }
    return hash;
}

uint32_t rw_delta_hash_own(const rw_entities *owned) {
    uint32_t hash = 0;
    RW_EACH (entity, *owned)
        hash += hash_properties(*entity, RW_VISIBLE_OWNER);
    return hash;
}
