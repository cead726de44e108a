#include "value/value.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const rw_type_names[RW_TYPE_COUNT] = {"none", "bool",  "unit",   "float", "int",
                                                  "vec3", "color", "entity", "text",  "list"};

rw_value rw_value_zero(rw_type type) {
    return type == RW_TYPE_TEXT ? RW_TEXT_VALUE("") : (rw_value){type, .vec3 = {0, 0, 0}};
}

static bool same_number(double a, double b) {
    return a == b && !signbit(a) == !signbit(b);
}

static bool same_item(rw_value a, rw_value b) {
    if (a.type != b.type)
        return false;
    switch (a.type) {
    case RW_TYPE_BOOL:
        return a.flag == b.flag;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        return same_number(a.number, b.number);
    case RW_TYPE_INT:
        return a.integer == b.integer;
    case RW_TYPE_VEC3:
        return same_number(a.vec3.x, b.vec3.x) && same_number(a.vec3.y, b.vec3.y) &&
               same_number(a.vec3.z, b.vec3.z);
    case RW_TYPE_COLOR:
        return a.color == b.color;
    case RW_TYPE_ENTITY:
        return a.entity == b.entity;
    case RW_TYPE_TEXT:
        return strcmp(a.text, b.text) == 0;
    default:
        return true;
    }
}

bool rw_value_equal(rw_value a, rw_value b) {
    if (a.type != RW_TYPE_LIST || b.type != RW_TYPE_LIST)
        return same_item(a, b);
    if (a.list.count != b.list.count)
        return false;
    for (size_t i = 0; i < a.list.count; i++)
        if (!same_item(a.list.items[i], b.list.items[i]))
            return false;
    return true;
}

static rw_value copy_item(rw_value value) {
    return value.type == RW_TYPE_TEXT ? RW_TEXT_VALUE(rw_strdup(value.text)) : value;
}

rw_value rw_value_copy(rw_value value) {
    if (value.type != RW_TYPE_LIST)
        return copy_item(value);
    rw_value *items = rw_alloc(value.list.count, sizeof *items);
    for (size_t i = 0; i < value.list.count; i++)
        items[i] = copy_item(value.list.items[i]);
    value.list.items = items;
    return value;
}

static void free_item(const rw_value *value) {
    if (value->type == RW_TYPE_TEXT)
        free((void *)value->text);
}

void rw_value_free(rw_value *value) {
    free_item(value);
    if (value->type == RW_TYPE_LIST) {
        for (size_t i = 0; i < value->list.count; i++)
            free_item(&value->list.items[i]);
        free((void *)value->list.items);
    }
    value->type = RW_TYPE_NONE;
}

static size_t item_bytes(rw_value value) {
    return sizeof value + (value.type == RW_TYPE_TEXT ? strlen(value.text) : 0);
}

size_t rw_value_bytes(rw_value value) {
    size_t bytes = item_bytes(value);
    for (size_t i = 0; value.type == RW_TYPE_LIST && i < value.list.count; i++)
        bytes += item_bytes(value.list.items[i]);
    return bytes;
}

bool rw_type_numeric(rw_type type) {
    return type >= RW_TYPE_BOOL && type <= RW_TYPE_INT;
}

bool rw_type_converts(rw_type from, rw_type to) {
    return from == to || (rw_type_numeric(from) && rw_type_numeric(to)) ||
           (from == RW_TYPE_ENTITY && to == RW_TYPE_BOOL);
}

rw_value rw_value_of_number(rw_type type, double number) {
    if (isnan(number))
        number = 0;
    switch (type) {
    case RW_TYPE_BOOL:
        return RW_BOOL_VALUE(number != 0);
    case RW_TYPE_UNIT:
        return RW_UNIT_VALUE(number > 0 ? fmin(number, 1) : 0);
    case RW_TYPE_FLOAT:
        return RW_FLOAT_VALUE(fmax(-DBL_MAX, fmin(number, DBL_MAX)));
    case RW_TYPE_INT:
        if (fabs(number) >= 0x1p63)
            return RW_INT_VALUE(number > 0 ? INT64_MAX : INT64_MIN);
        return RW_INT_VALUE(llround(number));
    default:
        return rw_value_zero(type);
    }
}

bool rw_color_parse(const char *text, uint32_t *out) {
    size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1])
        return false;
    uint32_t color = (uint32_t)strtoul(text + 1, NULL, 16);
    *out = digits == 6 ? color << 8 | 0xff : color;
    return true;
}
