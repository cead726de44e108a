#include "graph/spelled.h"

#include "base/vec.h"

static json_t *single_value(rw_value value) {
    switch (value.type) {
    case RW_TYPE_BOOL:
        return json_boolean(value.flag);
    case RW_TYPE_INT:
        return json_integer(value.integer);
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        return json_real(value.number);
    case RW_TYPE_VEC3:
        return json_pack("[fff]", value.vec3.x, value.vec3.y, value.vec3.z);
    case RW_TYPE_COLOR:
        return json_sprintf("#%08x", value.color);
    case RW_TYPE_ENTITY:
        return json_integer((json_int_t)value.entity);
    case RW_TYPE_TEXT:
        return json_string(value.text);
    default:
        return json_null();
    }
}

json_t *rw_value_spelled(rw_value value) {
    if (value.type != RW_TYPE_LIST)
        return single_value(value);
    json_t *out = json_array();
    RW_EACH (item, value.list)
        json_array_append_new(out, single_value(*item));
    return out;
}
