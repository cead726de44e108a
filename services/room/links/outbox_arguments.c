#include "links/outbox_arguments.h"

#include "links/arguments.h"
#include "wire/wire.h"

#include <jansson.h>

const char *rw_outbox_bind(const rw_room_kind *kind, const char *command,
                           const RwStore__Arguments *named, rw_arena *arena,
                           rw_bound_command *out) {
    uint32_t index = RW_INDEX_OF(kind->commands, command);
    if (index == RW_NO_INDEX)
        return rw_arena_format(arena, "a room of the kind %s has no command \"%s\"", kind->name,
                               command);
    const rw_handler_def *def = out->def = &kind->commands.items[index];
    if (def->by != RW_BY_SERVER)
        return rw_arena_format(arena, "%s is for players: it is not declared `by: server`",
                               command);
    RwClient__Value *given[RW_ARGUMENTS_MAX] = {0};
    for (size_t i = 0; i < named->n_arguments; i++) {
        const RwStore__Argument *argument = named->arguments[i];
        uint32_t at = RW_INDEX_OF(def->arguments, argument->name);
        if (at == RW_NO_INDEX)
            return rw_arena_format(arena, "%s has no argument \"%s\"", command, argument->name);
        given[at] = argument->value;
    }
    return rw_arguments_read(def, given, def->arguments.count, arena, out->arguments);
}

static bool read_vec3(const json_t *json, rw_value *out) {
    *out = (rw_value){RW_TYPE_VEC3};
    return json_unpack((json_t *)json, "{sF sF sF !}", "x", &out->vec3.x, "y", &out->vec3.y, "z",
                       &out->vec3.z) == 0;
}

/* JSON has no colours and no 64-bit ids, so they come as text. */
static rw_value read_text(const char *text, rw_type wanted) {
    size_t length = strlen(text);
    uint32_t color = 0;
    if (wanted == RW_TYPE_COLOR && rw_color_parse(text, &color))
        return (rw_value){RW_TYPE_COLOR, .color = color};
    if (wanted == RW_TYPE_ENTITY && length && strspn(text, "0123456789") == length)
        return RW_ENTITY_VALUE(strtoull(text, NULL, 10));
    return RW_TEXT_VALUE(text);
}

static bool read_item(const json_t *json, rw_type wanted, rw_value *out) {
    if (json_is_boolean(json))
        *out = RW_BOOL_VALUE(json_is_true(json));
    else if (json_is_integer(json))
        *out = RW_INT_VALUE(json_integer_value(json));
    else if (json_is_real(json))
        *out = RW_FLOAT_VALUE(json_real_value(json));
    else if (json_is_string(json))
        *out = read_text(json_string_value(json), wanted);
    else
        return read_vec3(json, out);
    return true;
}

/* The value borrows its text from the JSON. Null is none. */
static bool read_value(const json_t *json, rw_type wanted, rw_arena *arena, rw_value *out) {
    *out = (rw_value){0};
    if (!json_is_array(json))
        return json_is_null(json) || read_item(json, wanted, out);
    rw_value *items = RW_ARENA_NEW(arena, rw_value, json_array_size(json));
    *out = (rw_value){RW_TYPE_LIST, .list = {items, json_array_size(json)}};
    for (size_t i = 0; i < out->list.count; i++)
        if (!read_item(json_array_get(json, i), RW_TYPE_NONE, &items[i]))
            return false;
    return true;
}

static rw_type declared_type(const rw_room_kind *kind, const char *command, const char *name) {
    uint32_t index = RW_INDEX_OF(kind->commands, command);
    if (index == RW_NO_INDEX)
        return RW_TYPE_NONE;
    const rw_handler_def *def = &kind->commands.items[index];
    uint32_t at = RW_INDEX_OF(def->arguments, name);
    return at == RW_NO_INDEX ? RW_TYPE_NONE : def->arguments.items[at].type;
}

static const char *bind_object(const rw_room_kind *kind, const char *command, json_t *object,
                               rw_arena *arena, rw_bound_command *out) {
    RwStore__Arguments named = RW_STORE__ARGUMENTS__INIT;
    named.arguments =
        rw_wire_array(&rw_store__argument__descriptor, json_object_size(object), arena);
    const char *name;
    json_t *json;
    json_object_foreach (object, name, json) {
        rw_value value;
        if (!read_value(json, declared_type(kind, command, name), arena, &value))
            return rw_arena_format(arena,
                                   "the argument %s is wrong: an object must have the numbers x, y "
                                   "and z alone, and a list may hold no list and no null",
                                   name);
        named.arguments[named.n_arguments]->name = name;
        named.arguments[named.n_arguments++]->value = rw_value_to_wire(value, arena);
    }
    return rw_outbox_bind(kind, command, &named, arena, out);
}

const char *rw_outbox_bind_json(const rw_room_kind *kind, const char *command, const char *json,
                                rw_arena *arena, rw_bound_command *out) {
    json_t *object = json_loads(json, 0, NULL);
    const char *problem = json_is_object(object) ? bind_object(kind, command, object, arena, out)
                                                 : "the arguments are no JSON object";
    json_decref(object);
    return problem;
}
