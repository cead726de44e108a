#include "fixture.h"

#include "support/test.h"

fixture_room room = {.def = {.tick_ms = FIXTURE_TICK_MS, .graphs = {.attached = &room.attached}}};

rw_evaluator *room_begin(void) {
    if (!room.evaluator)
        room.evaluator = rw_evaluator_create();
    ck_assert_pstr_eq(rw_evaluator_begin(room.evaluator, &room.def), NULL);
    rw_evaluator_advance(room.evaluator, room.now_ms);
    return room.evaluator;
}

static const char *words(rw_buffer *list) {
    const char *text = rw_arena_copy(&fixture_arena, list->data, list->length);
    rw_buffer_free(list);
    return *text ? text + 1 : text;
}

const char *room_end(void) {
    room.outcome = rw_evaluator_end(room.evaluator);
    room.def.state = room.outcome->state;
    rw_buffer list = {0};
    RW_EACH (effect, room.outcome->effects) {
        rw_buffer_format(&list, " %s=%g", effect->name, rw_value_number(effect->value));
        if (effect->address.kind == RW_ADDRESS_ENTITY)
            rw_buffer_format(&list, "@%d", (int)effect->address.entity);
    }
    return words(&list);
}

const char *room_overflows(void) {
    rw_buffer list = {0};
    RW_EACH (overflow, room.outcome->overflows)
        rw_buffer_format(&list, " %s:%d", overflow->node, (int)overflow->count);
    return words(&list);
}

const char *room_pass(int64_t ms) {
    room.now_ms += ms;
    room_begin();
    return room_end();
}

const char *room_wire(const char *nodes, const char *wires) {
    room.def.graphs.room = fixture_graph(nodes, wires);
    return room_pass(0);
}

const char *room_attach(const char *nodes, const char *wires) {
    room.attached = fixture_attached(nodes, wires);
    room.def.graphs.attached_count = 1;
    return room_pass(0);
}

const char *room_signal(uint32_t output, rw_value value) {
    ck_assert(rw_evaluator_signal(room_begin(), (rw_source){0, output, 1}, value, &room.cause));
    return room_end();
}

const char *room_set(uint32_t output, bool value) {
    return room_signal(output, RW_BOOL_VALUE(value));
}

const char *room_happen(rw_happening happening) {
    ck_assert(rw_evaluator_happen(room_begin(), &happening, &room.cause));
    return room_end();
}
