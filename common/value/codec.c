/* Values to and from their protobuf messages. */
#include "value/value.h"

#include "base/text.h"
#include "wire/put.h"
#include "wire/wire.h"

#include <math.h>
#include <string.h>

/* An Item is a Value without the list, and its cases are numbered as the types are. So one
 * function serves both, and an Item is made by copying the members that they share. */
_Static_assert((int)RW_CLIENT__VALUE__KIND_LIST_VALUE == RW_TYPE_LIST, "cases follow the types");
_Static_assert(sizeof(RwClient__Item) == sizeof(RwClient__Value) &&
                   offsetof(RwClient__Item, text_value) == offsetof(RwClient__Value, text_value),
               "an Item is laid out as a Value");

static void write_item(rw_value value, RwClient__Value *wire, rw_arena *arena) {
    wire->kind_case = (RwClient__Value__KindCase)value.type;
    switch (value.type) {
    case RW_TYPE_BOOL:
        wire->bool_value = value.flag;
        break;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        wire->float_value = value.number;
        break;
    case RW_TYPE_INT:
        wire->int_value = value.integer;
        break;
    case RW_TYPE_VEC3:
        wire->vec3_value = rw_wire_new(&rw_client__vec3__descriptor, arena);
        wire->vec3_value->x = value.vec3.x;
        wire->vec3_value->y = value.vec3.y;
        wire->vec3_value->z = value.vec3.z;
        break;
    case RW_TYPE_COLOR:
        wire->color_value = value.color;
        break;
    case RW_TYPE_ENTITY:
        wire->entity_value = value.entity;
        break;
    case RW_TYPE_TEXT:
        wire->text_value = rw_wire_field(rw_bytes_of_text(value.text));
        break;
    default:
        break;
    }
}

RwClient__Value *rw_value_to_wire(rw_value value, rw_arena *arena) {
    RwClient__Value *wire = rw_wire_new(&rw_client__value__descriptor, arena);
    write_item(value, wire, arena);
    if (value.type != RW_TYPE_LIST)
        return wire;
    RwClient__List *list = wire->list_value = rw_wire_new(&rw_client__list__descriptor, arena);
    list->n_items = value.list.count;
    list->items = rw_wire_array(&rw_client__item__descriptor, list->n_items, arena);
    for (size_t i = 0; i < list->n_items; i++) {
        RwClient__Value item = {.base = list->items[i]->base};
        write_item(value.list.items[i], &item, arena);
        memcpy(list->items[i], &item, sizeof item);
    }
    return wire;
}

uint8_t *rw_value_put(uint8_t *at, uint32_t number, const rw_value *value, rw_arena *arena) {
    uint8_t *const contents = at = rw_wire_open(at, number);
    switch (value->type) {
    case RW_TYPE_BOOL:
        at = rw_wire_put_number(at, value->type, value->flag);
        break;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        at = rw_wire_put_bits(at, value->type, value->number);
        break;
    case RW_TYPE_INT:
        at = rw_wire_put_number(at, value->type, rw_wire_zigzag(value->integer));
        break;
    case RW_TYPE_ENTITY:
        at = rw_wire_put_number(at, value->type, value->entity);
        break;
    default:
        at += protobuf_c_message_pack(&rw_value_to_wire(*value, arena)->base, at);
    }
    return rw_wire_close(contents, at);
}

static const char *read_vec3(const RwClient__Vec3 *wire, rw_value *value) {
    value->vec3 = wire ? (rw_vec3){wire->x, wire->y, wire->z} : (rw_vec3){0};
    bool finite = isfinite(value->vec3.x) && isfinite(value->vec3.y) && isfinite(value->vec3.z);
    return finite ? NULL : "a vec3 must be finite";
}

static const char *read_text(rw_bytes text, rw_arena *arena, rw_value *value) {
    if (text.length > RW_TEXT_BYTES_MAX)
        return "text may have at most 16384 bytes";
    value->text = rw_arena_copy(arena, text.data, text.length);
    return rw_text_valid(text) ? NULL : "text must be UTF-8 with no NUL";
}

static const char *read_item(const RwClient__Value *wire, rw_arena *arena, rw_value *value) {
    *value = rw_value_zero((rw_type)wire->kind_case);
    switch (value->type) {
    case RW_TYPE_BOOL:
        value->flag = wire->bool_value;
        return NULL;
    case RW_TYPE_UNIT:
        value->number = wire->unit_value;
        return value->number >= 0 && value->number <= 1 ? NULL : "a unit must be from 0 to 1";
    case RW_TYPE_FLOAT:
        value->number = wire->float_value;
        return isfinite(value->number) ? NULL : "a float must be finite";
    case RW_TYPE_INT:
        value->integer = wire->int_value;
        return NULL;
    case RW_TYPE_VEC3:
        return read_vec3(wire->vec3_value, value);
    case RW_TYPE_COLOR:
        value->color = wire->color_value;
        return NULL;
    case RW_TYPE_ENTITY:
        value->entity = wire->entity_value;
        return NULL;
    case RW_TYPE_TEXT:
        return read_text(rw_wire_bytes(wire->text_value), arena, value);
    default:
        return NULL;
    }
}

static const char *read_list(const RwClient__List *list, rw_arena *arena, rw_value *value) {
    size_t count = list ? list->n_items : 0;
    if (count > RW_LIST_ITEMS_MAX)
        return "a list may have at most 4096 items";
    rw_value *items = RW_ARENA_NEW(arena, rw_value, count);
    *value = (rw_value){RW_TYPE_LIST, .list = {items, count}};
    for (size_t i = 0; i < count; i++) {
        RwClient__Value item;
        memcpy(&item, list->items[i], sizeof item);
        const char *problem = read_item(&item, arena, &items[i]);
        if (problem)
            return problem;
    }
    return NULL;
}

const char *rw_value_from_wire(const RwClient__Value *wire, rw_arena *arena, rw_value *value) {
    const char *problem = NULL;
    if (wire && wire->kind_case == RW_CLIENT__VALUE__KIND_LIST_VALUE)
        problem = read_list(wire->list_value, arena, value);
    else if (wire)
        problem = read_item(wire, arena, value);
    if (!wire || problem)
        *value = rw_value_zero(RW_TYPE_NONE);
    return problem;
}
