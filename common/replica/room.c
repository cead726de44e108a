/* The copy of a Joined, whose schema gives every later index its meaning. */
#include "replica/internal.h"

#include "wire/wire.h"

static const char *read_initial(const RwClient__Property *property, rw_arena *arena,
                                rw_value *value) {
    rw_type type = (rw_type)property->type;
    if (type == RW_TYPE_NONE || type >= RW_TYPE_COUNT)
        return "a property has an unknown type";
    const char *problem = rw_value_from_wire(property->initial, arena, value);
    if (problem)
        return problem;
    if (value->type == RW_TYPE_NONE)
        *value = rw_value_zero(type);
    return value->type == type ? NULL : "an initial value is not of its property's type";
}

static const char *read_prefabs(rw_replica_room *room, const RwClient__Schema *schema) {
    room->initial = RW_ARENA_NEW(&room->arena, rw_value *, schema->n_prefabs);
    room->initial_bytes = RW_ARENA_NEW(&room->arena, size_t, schema->n_prefabs);
    for (size_t i = 0; i < schema->n_prefabs; i++) {
        const RwClient__Prefab *prefab = schema->prefabs[i];
        room->initial[i] = RW_ARENA_NEW(&room->arena, rw_value, prefab->n_properties);
        for (size_t p = 0; p < prefab->n_properties; p++) {
            const char *problem =
                read_initial(prefab->properties[p], &room->arena, &room->initial[i][p]);
            if (problem)
                return problem;
            room->initial_bytes[i] += rw_value_bytes(room->initial[i][p]);
        }
    }
    return NULL;
}

const char *rw_replica_room_read(rw_replica_room *room, const RwClient__Joined *joined) {
    if (!joined->schema)
        return "a Joined has no schema";
    if (!joined->schema->position_step || !joined->schema->angle_step)
        return "a schema has a step of 0";
    /* protobuf-c has no deep copy. */
    rw_buffer encoded = {0};
    rw_wire_append(&encoded, &joined->base);
    room->joined =
        rw_wire_decode(&rw_client__joined__descriptor, rw_buffer_bytes(&encoded), &room->arena);
    rw_buffer_free(&encoded);
    return room->joined ? read_prefabs(room, room->joined->schema) : "a Joined is too large";
}
