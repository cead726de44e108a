#include "pack/batch.h"

#include "base/map.h"
#include "base/random.h"
#include "wire/wire.h"

#include <math.h>

_Static_assert((int)RW_ADDRESS_OBJECT == RW_BUS__ADDRESS__ADDRESS_OBJECT &&
                   (int)RW_ADDRESS_ENTITY == RW_BUS__ADDRESS__ADDRESS_ENTITY &&
                   (int)RW_EFFECT_DELIVER == RW_BUS__EFFECT_KIND__EFFECT_KIND_DELIVER &&
                   (int)RW_EFFECT_LOG == RW_BUS__EFFECT_KIND__EFFECT_KIND_LOG,
               "addresses and effects are numbered as on the bus");

#define COLUMN(message, name, count, arena)                                                        \
    ((message)->name = rw_arena_alloc(arena, count, sizeof *(message)->name))
#define APPEND(message, name, value) ((message)->name[(message)->n_##name++] = (value))

/* How far the columns whose rows differ in length have been read. */
typedef struct {
    size_t numbers, integers, texts;
} cursor;

static RwBus__Rows *start_rows(size_t count, rw_arena *arena) {
    RwBus__Rows *rows = rw_wire_new(&rw_bus__rows__descriptor, arena);
    COLUMN(rows, types, count, arena);
    COLUMN(rows, numbers, 3 * count, arena);
    COLUMN(rows, integers, count, arena);
    COLUMN(rows, texts, count, arena);
    COLUMN(rows, sources, count, arena);
    COLUMN(rows, instigators, count, arena);
    COLUMN(rows, positions, 3 * count, arena);
    return rows;
}

static void write_value(RwBus__Rows *rows, const rw_value *value) {
    APPEND(rows, types, value->type == RW_TYPE_LIST ? RW_TYPE_NONE : value->type);
    switch (value->type) {
    case RW_TYPE_BOOL:
        APPEND(rows, integers, value->flag);
        break;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        APPEND(rows, numbers, value->number);
        break;
    case RW_TYPE_INT:
        APPEND(rows, integers, (uint64_t)value->integer);
        break;
    case RW_TYPE_VEC3:
        APPEND(rows, numbers, value->vec3.x);
        APPEND(rows, numbers, value->vec3.y);
        APPEND(rows, numbers, value->vec3.z);
        break;
    case RW_TYPE_COLOR:
        APPEND(rows, integers, value->color);
        break;
    case RW_TYPE_ENTITY:
        APPEND(rows, integers, value->entity);
        break;
    case RW_TYPE_TEXT:
        APPEND(rows, texts, value->text);
        break;
    default:
        break;
    }
}

static void write_cause(RwBus__Rows *rows, uint64_t source, uint64_t instigator, rw_vec3 position) {
    APPEND(rows, sources, source);
    APPEND(rows, instigators, instigator);
    APPEND(rows, positions, position.x);
    APPEND(rows, positions, position.y);
    APPEND(rows, positions, position.z);
}

static bool all_finite(const double *numbers, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(numbers[i]) != 0;
    return finite;
}

static bool rows_fit(const RwBus__Rows *rows, size_t count) {
    return rows && rows->n_types == count && rows->n_sources == count &&
           rows->n_instigators == count && rows->n_positions == 3 * count &&
           all_finite(rows->positions, rows->n_positions) &&
           all_finite(rows->numbers, rows->n_numbers);
}

static rw_vec3 vec3_at(const double *numbers) {
    return (rw_vec3){numbers[0], numbers[1], numbers[2]};
}

static bool read_integer(const RwBus__Rows *rows, cursor *at, rw_value *value) {
    if (at->integers == rows->n_integers)
        return false;
    uint64_t integer = rows->integers[at->integers++];
    if (value->type == RW_TYPE_BOOL)
        value->flag = integer != 0;
    else if (value->type == RW_TYPE_COLOR)
        value->color = (uint32_t)integer;
    else if (value->type == RW_TYPE_INT)
        value->integer = (int64_t)integer;
    else
        value->entity = integer;
    return true;
}

static bool read_value(const RwBus__Rows *rows, size_t row, cursor *at, rw_value *value) {
    if (rows->types[row] >= RW_TYPE_LIST)
        return false;
    value->type = (rw_type)rows->types[row];
    switch (value->type) {
    case RW_TYPE_NONE:
        return true;
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        if (at->numbers == rows->n_numbers)
            return false;
        value->number = rows->numbers[at->numbers++];
        return value->type == RW_TYPE_FLOAT || (value->number >= 0 && value->number <= 1);
    case RW_TYPE_VEC3:
        if (rows->n_numbers - at->numbers < 3)
            return false;
        value->vec3 = vec3_at(&rows->numbers[at->numbers]);
        at->numbers += 3;
        return true;
    case RW_TYPE_TEXT:
        value->text = at->texts < rows->n_texts ? rows->texts[at->texts++] : NULL;
        return value->text != NULL;
    default:
        return read_integer(rows, at, value);
    }
}

RwBus__Signals *rw_signals_write(const rw_signal *signals, size_t count, rw_arena *arena) {
    RwBus__Signals *wire = rw_wire_new(&rw_bus__signals__descriptor, arena);
    wire->rows = start_rows(count, arena);
    COLUMN(wire, kinds, count, arena);
    COLUMN(wire, origins, 3 * count, arena);
    COLUMN(wire, times_ms, count, arena);
    COLUMN(wire, outputs, count, arena);
    for (size_t i = 0; i < count; i++) {
        const rw_signal *signal = &signals[i];
        APPEND(wire, kinds, signal->kind);
        APPEND(wire, origins, signal->from.prefab);
        APPEND(wire, origins, signal->from.output);
        APPEND(wire, origins, signal->from.object);
        APPEND(wire, times_ms, signal->time_ms);
        if (signal->kind == RW_SIGNAL_BY_HAND)
            APPEND(wire, outputs, signal->output);
        write_value(wire->rows, &signal->value);
        write_cause(wire->rows, signal->source, signal->instigator, signal->position);
    }
    return wire;
}

const rw_signal *rw_signals_read(const RwBus__Signals *wire, rw_arena *arena) {
    size_t count = wire->n_kinds, outputs = 0;
    const RwBus__Rows *rows = wire->rows;
    if (!rows_fit(rows, count) || wire->n_origins != 3 * count || wire->n_times_ms != count)
        return NULL;
    rw_signal *signals = RW_ARENA_NEW(arena, rw_signal, count);
    cursor at = {0};
    for (size_t i = 0; i < count; i++) {
        rw_signal *signal = &signals[i];
        const uint32_t *origin = &wire->origins[3 * i];
        signal->kind = wire->kinds[i];
        signal->from = (rw_source){origin[0], origin[1], origin[2]};
        signal->time_ms = wire->times_ms[i];
        signal->source = rows->sources[i];
        signal->instigator = rows->instigators[i];
        signal->position = vec3_at(&rows->positions[3 * i]);
        if (signal->kind > RW_SIGNAL_BY_HAND || !read_value(rows, i, &at, &signal->value) ||
            (signal->kind == RW_SIGNAL_BY_HAND && outputs == wire->n_outputs))
            return NULL;
        if (signal->kind == RW_SIGNAL_BY_HAND)
            signal->output = wire->outputs[outputs++];
    }
    return signals;
}

/* An effect's text is borrowed from its graph, so the same pointers mean the same target. */
static bool is_target_of(const RwBus__Target *target, const rw_effect *effect) {
    return (int)target->kind == (int)effect->kind && target->node == effect->node &&
           target->prefab == effect->prefab && target->name == effect->name &&
           (int)target->address == (int)effect->address.kind &&
           target->addressee == effect->address.name && target->radius == effect->address.radius_m;
}

/* `known` points into the message's targets. */
static uint32_t target_of(const rw_effect *effect, RwBus__Effects *wire, rw_map *known,
                          rw_arena *arena) {
    uint64_t key = (rw_mix((uintptr_t)effect->node) ^ (uintptr_t)effect->name) | 1;
    RwBus__Target **slot = rw_map_get(known, key);
    if (!slot || !is_target_of(*slot, effect)) {
        slot = &wire->targets[wire->n_targets++];
        rw_map_put(known, key, (void *)slot);
        RwBus__Target *target = *slot = rw_wire_new(&rw_bus__target__descriptor, arena);
        target->kind = (RwBus__EffectKind)effect->kind;
        target->name = effect->name;
        target->address = (RwBus__Address)effect->address.kind;
        target->addressee = effect->address.name;
        target->radius = effect->address.radius_m;
        target->prefab = effect->prefab;
        target->node = effect->node;
    }
    return (uint32_t)(slot - wire->targets);
}

RwBus__Effects *rw_effects_write(const rw_effect *effects, size_t count, rw_arena *arena) {
    RwBus__Effects *wire = rw_wire_new(&rw_bus__effects__descriptor, arena);
    wire->rows = start_rows(count, arena);
    wire->targets = RW_ARENA_NEW(arena, RwBus__Target *, count);
    COLUMN(wire, target_indices, count, arena);
    COLUMN(wire, entities, count, arena);
    COLUMN(wire, at_source, count, arena);
    COLUMN(wire, pulses, 2 * count, arena);
    rw_map known = {0};
    for (size_t i = 0; i < count; i++) {
        const rw_effect *effect = &effects[i];
        const rw_cause *cause = &effect->cause;
        APPEND(wire, target_indices, target_of(effect, wire, &known, arena));
        APPEND(wire, entities, effect->address.entity);
        APPEND(wire, at_source, cause->at_source);
        APPEND(wire, pulses, cause->begins);
        APPEND(wire, pulses, cause->ends);
        write_value(wire->rows, &effect->value);
        write_cause(wire->rows, cause->source, cause->instigator, cause->position);
    }
    rw_map_free(&known);
    return wire;
}

const rw_effect *rw_effects_read(const RwBus__Effects *wire, rw_arena *arena) {
    size_t count = wire->n_target_indices;
    const RwBus__Rows *rows = wire->rows;
    if (!rows_fit(rows, count) || wire->n_entities != count || wire->n_at_source != count ||
        wire->n_pulses != 2 * count)
        return NULL;
    rw_effect *effects = RW_ARENA_NEW(arena, rw_effect, count);
    cursor at = {0};
    for (size_t i = 0; i < count; i++) {
        rw_effect *effect = &effects[i];
        if (wire->target_indices[i] >= wire->n_targets || !read_value(rows, i, &at, &effect->value))
            return NULL;
        const RwBus__Target *target = wire->targets[wire->target_indices[i]];
        effect->kind = (rw_effect_kind)target->kind;
        effect->address = (rw_address){(rw_address_kind)target->address, target->addressee,
                                       target->radius, wire->entities[i]};
        effect->name = target->name;
        effect->prefab = target->prefab;
        effect->node = target->node;
        effect->cause = (rw_cause){
            .source = rows->sources[i],
            .instigator = rows->instigators[i],
            .position = vec3_at(&rows->positions[3 * i]),
            .at_source = wire->at_source[i] != 0,
            .begins = wire->pulses[2 * i],
            .ends = wire->pulses[2 * i + 1],
        };
    }
    return effects;
}
