#include "pack/json.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/vec.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

json_t *rw_json_bytes(rw_bytes text) {
    if (!text.length)
        return json_string("");
    if (rw_text_valid(text))
        return json_stringn((const char *)text.data, text.length);
    char *plain = rw_strndup(text.data, text.length);
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == 0 || text.data[i] > 0x7f)
            plain[i] = '?';
    json_t *string = json_string(plain);
    free(plain);
    return string;
}

json_t *rw_json_text(const char *text) {
    return rw_json_bytes(rw_bytes_of_text(text));
}

json_t *rw_json_optional_text(const char *text) {
    return text && *text ? rw_json_text(text) : json_null();
}

json_t *rw_json_optional_int(int64_t number) {
    return number ? json_integer(number) : json_null();
}

json_t *rw_json_id(uint64_t id) {
    return id ? json_sprintf("%" PRIu64, id) : json_null();
}

json_t *rw_json_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *vec3_json(rw_vec3 vector) {
    return json_pack("{so so so}", "x", rw_json_number(vector.x), "y", rw_json_number(vector.y),
                     "z", rw_json_number(vector.z));
}

static json_t *item_of(rw_value value) {
    switch (value.type) {
    case RW_TYPE_BOOL:
        return json_boolean(value.flag);
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        return rw_json_number(value.number);
    case RW_TYPE_INT:
        return json_integer(value.integer);
    case RW_TYPE_VEC3:
        return vec3_json(value.vec3);
    case RW_TYPE_COLOR:
        return json_sprintf("#%08" PRIx32, value.color);
    case RW_TYPE_ENTITY:
        return rw_json_id(value.entity);
    case RW_TYPE_TEXT:
        return rw_json_text(value.text);
    default:
        return json_null();
    }
}

static json_t *value_json(rw_value value) {
    if (value.type != RW_TYPE_LIST)
        return item_of(value);
    json_t *items = json_array();
    RW_EACH (item, value.list)
        json_array_append_new(items, item_of(*item));
    return items;
}

json_t *rw_json_wire_value(const RwClient__Value *wire, rw_arena *arena) {
    rw_value value;
    return rw_value_from_wire(wire, arena, &value) ? json_null() : value_json(value);
}

static rw_value read_text_signal(const char *text) {
    size_t length = strlen(text);
    uint32_t color = 0;
    if (rw_color_parse(text, &color))
        return (rw_value){RW_TYPE_COLOR, .color = color};
    errno = 0;
    uint64_t id = strtoull(text, NULL, 10);
    return length && !text[strspn(text, "0123456789")] && !errno ? RW_ENTITY_VALUE(id)
                                                                 : (rw_value){0};
}

rw_value rw_json_read_signal(const json_t *json) {
    rw_vec3 v;
    if (json_is_boolean(json))
        return RW_BOOL_VALUE(json_is_true(json));
    if (json_is_integer(json))
        return RW_INT_VALUE(json_integer_value(json));
    if (json_is_real(json))
        return RW_FLOAT_VALUE(json_real_value(json));
    if (json_is_null(json))
        return RW_ENTITY_VALUE(0);
    if (json_is_string(json))
        return read_text_signal(json_string_value(json));
    if (json_unpack((json_t *)json, "[FFF!]", &v.x, &v.y, &v.z) == 0 ||
        json_unpack((json_t *)json, "{sF sF sF!}", "x", &v.x, "y", &v.y, "z", &v.z) == 0)
        return RW_VEC3_VALUE(v);
    return (rw_value){0};
}

void rw_json_put(json_t *object, rw_bytes key, json_t *value) {
    json_t *name = rw_json_bytes(key);
    json_object_set_new(object, json_string_value(name), value);
    json_decref(name);
}

static json_t *properties_json(const RwStore__Entity *entity, const RwStore__Layout *layout,
                               const rw_pack *pack, rw_arena *arena) {
    json_t *properties = json_object();
    uint32_t prefab = pack ? RW_INDEX_OF(pack->prefabs, layout->prefab) : RW_NO_INDEX;
    if (prefab != RW_NO_INDEX)
        RW_EACH (property, pack->prefabs.items[prefab].properties)
            json_object_set_new(properties, property->name, value_json(property->initial));
    for (size_t i = 0; i < entity->n_values; i++)
        rw_json_put(properties, rw_bytes_of_text(layout->properties[entity->properties[i]]),
                    rw_json_wire_value(entity->values[i], arena));
    return properties;
}

json_t *rw_json_entity(const RwStore__Entity *entity, const RwStore__Layout *layout,
                       const rw_pack *pack, rw_arena *arena) {
    return json_pack("{so so so so so so sb so so so so}", "id", rw_json_id(entity->id), "prefab",
                     rw_json_text(layout->prefab), "name", rw_json_optional_text(entity->object),
                     "owner", rw_json_optional_int(entity->owner), "team",
                     rw_json_optional_text(entity->team), "parent", rw_json_id(entity->parent),
                     "active", !entity->inactive, "position",
                     vec3_json((rw_vec3){entity->x, entity->y, entity->z}), "yaw",
                     rw_json_number(entity->yaw), "pitch", rw_json_number(entity->pitch),
                     "properties", properties_json(entity, layout, pack, arena));
}
