/* The values of properties, ports, arguments and events. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"
#include "roomwire/client/v1/value.pb-c.h"

enum {
    RW_TEXT_BYTES_MAX = 16 << 10,
    RW_LIST_ITEMS_MAX = 4096,
};

/* Numbered as Type in value.proto. */
typedef enum {
    RW_TYPE_NONE,
    RW_TYPE_BOOL,
    RW_TYPE_UNIT,
    RW_TYPE_FLOAT,
    RW_TYPE_INT,
    RW_TYPE_VEC3,
    RW_TYPE_COLOR,
    RW_TYPE_ENTITY,
    RW_TYPE_TEXT,
    RW_TYPE_LIST,
    RW_TYPE_COUNT,
} rw_type;

typedef struct {
    double x, y, z;
} rw_vec3;

/* A value borrows its text or its items, unless it came from rw_value_copy.
 * Numbers are finite, a unit is within [0, 1], and a list holds no list. */
typedef struct rw_value {
    rw_type type;
    union {
        bool flag;
        double number; /* unit and float */
        int64_t integer;
        rw_vec3 vec3;
        uint32_t color; /* 0xRRGGBBAA */
        uint64_t entity;
        const char *text;
        struct {
            const struct rw_value *items;
            size_t count;
        } list;
    };
} rw_value;

#define RW_BOOL_VALUE(v) ((rw_value){RW_TYPE_BOOL, .flag = (v)})
#define RW_UNIT_VALUE(v) ((rw_value){RW_TYPE_UNIT, .number = (v)})
#define RW_FLOAT_VALUE(v) ((rw_value){RW_TYPE_FLOAT, .number = (v)})
#define RW_INT_VALUE(v) ((rw_value){RW_TYPE_INT, .integer = (v)})
#define RW_VEC3_VALUE(v) ((rw_value){RW_TYPE_VEC3, .vec3 = (v)})
#define RW_ENTITY_VALUE(v) ((rw_value){RW_TYPE_ENTITY, .entity = (v)})
#define RW_TEXT_VALUE(v) ((rw_value){RW_TYPE_TEXT, .text = (v)})

/* As packs spell them, indexed by type. */
extern const char *const rw_type_names[RW_TYPE_COUNT];

/* False, 0, empty: what a port or a property holds before anything sets it. */
rw_value rw_value_zero(rw_type type);
/* True if no client could tell them apart, so 0.0 and -0.0 differ. */
bool rw_value_equal(rw_value a, rw_value b);
/* A copy that owns its text or items, until rw_value_free. */
rw_value rw_value_copy(rw_value value);
void rw_value_free(rw_value *value);
/* The memory that a copy takes, its text and items included. */
size_t rw_value_bytes(rw_value value);

/* Bool, unit, float and int: the types that convert to one another. */
bool rw_type_numeric(rw_type type);
bool rw_type_converts(rw_type from, rw_type to);
/* The nearest value of a numeric type: ints round and saturate, units clamp, NaN is 0. */
rw_value rw_value_of_number(rw_type type, double number);

/* The message lives in the arena, and borrows the value's text. */
RwClient__Value *rw_value_to_wire(rw_value value, rw_arena *arena);
/* NULL reads as none. Returns NULL, or else why the message is no valid value.
 * Text and items are put in the arena. */
const char *rw_value_from_wire(const RwClient__Value *wire, rw_arena *arena, rw_value *value);

/* Writes it as field `number` of a message, and returns the end. That takes fewer than twice
 * rw_value_bytes. */
uint8_t *rw_value_put(uint8_t *at, uint32_t number, const rw_value *value, rw_arena *arena);

/* Reads "#rrggbbaa", or "#rrggbb" as opaque. */
bool rw_color_parse(const char *text, uint32_t *out);

/* 0 or 1 for a bool, and 0 for what is not numeric. */
static inline double rw_value_number(rw_value value) {
    switch (value.type) {
    case RW_TYPE_BOOL:
        return value.flag;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        return value.number;
    case RW_TYPE_INT:
        return (double)value.integer;
    default:
        return 0;
    }
}

/* Gives the type's zero where rw_type_converts is false. A unit is true from 0.5 up;
 * a float, an int or an entity is true unless it is 0. */
static inline rw_value rw_value_convert(rw_value value, rw_type to) {
    if (value.type == to)
        return value;
    if (to == RW_TYPE_BOOL && value.type == RW_TYPE_UNIT)
        return RW_BOOL_VALUE(value.number >= 0.5);
    if (to == RW_TYPE_BOOL && value.type == RW_TYPE_ENTITY)
        return RW_BOOL_VALUE(value.entity != 0);
    return rw_value_of_number(to, rw_value_number(value));
}
