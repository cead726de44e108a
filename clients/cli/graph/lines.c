/* The JSON lines that `graph run` reads and prints. */
#include "graph/tools.h"

#include "graph/spelled.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

static bool read_vec3(json_t *json, rw_vec3 *v) {
    return json_unpack(json, "[FFF!]", &v->x, &v->y, &v->z) == 0 ||
           json_unpack(json, "{sF sF sF !}", "x", &v->x, "y", &v->y, "z", &v->z) == 0;
}

/* Returns NULL, or else what the type takes. Firing converts between the numeric types. */
static const char *read_value(json_t *json, rw_type type, rw_value *value) {
    *value = rw_value_zero(type);
    if (type == RW_TYPE_VEC3)
        return read_vec3(json, &value->vec3) ? NULL : "[x, y, z]";
    if (type == RW_TYPE_COLOR)
        return json_is_string(json) && rw_color_parse(json_string_value(json), &value->color)
                   ? NULL
                   : "\"#rrggbb\" or \"#rrggbbaa\"";
    if (type == RW_TYPE_ENTITY) {
        value->entity = (uint64_t)json_integer_value(json);
        return json_is_integer(json) && json_integer_value(json) >= 0 ? NULL
                                                                      : "a whole number from 0";
    }
    if (json_is_boolean(json))
        *value = RW_BOOL_VALUE(json_is_true(json));
    else if (json_is_integer(json))
        *value = RW_INT_VALUE(json_integer_value(json));
    else if (json_is_real(json))
        *value = RW_FLOAT_VALUE(json_real_value(json));
    else
        return "true, false or a number";
    return NULL;
}

static const char *find_input(rw_input_line *line, const char *name, const rw_playable *file,
                              rw_arena *arena) {
    RW_EACH (input, file->inputs)
        if (!strcmp(input->name, name)) {
            line->input = input;
            return NULL;
        }
    rw_buffer names = {0};
    RW_EACH (input, file->inputs)
        rw_buffer_format(&names, "%s%s", names.length ? ", " : "", input->name);
    const char *why = rw_arena_format(arena, "there is no input \"%s\"; the graph has %s", name,
                                      names.length ? (char *)names.data : "none");
    rw_buffer_free(&names);
    return why;
}

/* These return NULL, or else what is wrong with the line. */
static const char *read_fields(json_t *json, rw_input_line *line, const rw_playable *file,
                               rw_arena *arena) {
    json_t *tick = json_object_get(json, "tick"), *value = json_object_get(json, "value");
    const char *name = json_string_value(json_object_get(json, "input"));
    if (!tick || !value || !name || json_object_size(json) != 3)
        return "a line has \"tick\", \"input\" and \"value\", and nothing else, as in "
               "{\"tick\": 1, \"input\": \"power\", \"value\": 0.6}";
    double when = json_number_value(tick);
    if (!json_is_number(tick) || when != floor(when) || when < 0 || when > RW_PLAY_TICK_MAX)
        return rw_arena_format(arena, "\"tick\" must be a whole number from 0 to %d",
                               RW_PLAY_TICK_MAX);
    if ((int64_t)when < line->tick)
        return rw_arena_format(arena, "tick %.0f comes after tick %" PRId64 "; time cannot go back",
                               when, line->tick);
    line->tick = (int64_t)when;
    const char *why = find_input(line, name, file, arena);
    if (why)
        return why;
    rw_type type = line->input->output.type;
    const char *wanted = read_value(value, type, &line->value);
    return wanted ? rw_arena_format(arena, "the %s input \"%s\" takes %s", rw_type_names[type],
                                    name, wanted)
                  : NULL;
}

static const char *read_line(const char *text, size_t length, rw_input_line *line,
                             const rw_playable *file, rw_arena *arena) {
    if (length > RW_PLAY_LINE_BYTES_MAX)
        return rw_arena_format(arena, "a line may have %d bytes at most", RW_PLAY_LINE_BYTES_MAX);
    if (memchr(text, 0, length))
        return "this has a NUL byte; if it is UTF-16, save it as UTF-8";
    size_t start = strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
    if (start + strspn(text + start, " \t\r") == length)
        return NULL;
    json_error_t error;
    json_t *json = json_loads(text + start, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!json)
        return rw_arena_format(arena, "this is not JSON: %s", error.text);
    const char *why = read_fields(json, line, file, arena);
    json_decref(json);
    return why;
}

bool rw_input_line_next(rw_input_line *line, const rw_playable *file) {
    char text[RW_PLAY_LINE_BYTES_MAX + 2];
    rw_arena arena = {0};
    const char *why = NULL;
    for (line->input = NULL; !line->input && !why && !feof(stdin);) {
        size_t length = 0;
        for (int c; length <= RW_PLAY_LINE_BYTES_MAX && (c = getchar()) != EOF && c != '\n';)
            text[length++] = (char)c;
        text[length] = 0;
        line->number++;
        why = ferror(stdin) ? strerror(errno) : read_line(text, length, line, file, &arena);
    }
    if (why)
        rw_complain("input line %zu: %s", line->number, why);
    rw_arena_free(&arena);
    return !why;
}

/* The fewest digits that keep the number, so that 0.6 is not printed as 0.59999999999999998. */
static int digits_for(double number) {
    for (int digits = 15; digits < 17; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            return digits;
    }
    return 17;
}

static int precision_for(rw_value value) {
    if (value.type == RW_TYPE_VEC3)
        return (int)fmax(digits_for(value.vec3.x),
                         fmax(digits_for(value.vec3.y), digits_for(value.vec3.z)));
    return digits_for(rw_value_number(value));
}

static json_t *target_of(rw_address address) {
    if (address.kind == RW_ADDRESS_ENTITY)
        return json_pack("{so}", "entity", rw_value_spelled(RW_ENTITY_VALUE(address.entity)));
    return address.kind
               ? json_pack("{ss}", address.kind == RW_ADDRESS_TAG ? "tag" : "name", address.name)
               : NULL;
}

void rw_print_effect(int64_t tick, const rw_effect *effect) {
    static const char *const names[] = {
        [RW_EFFECT_DELIVER] = "deliver",  [RW_EFFECT_SPAWN] = "spawn",
        [RW_EFFECT_RELEASE] = "release",  [RW_EFFECT_SET] = "set_property",
        [RW_EFFECT_EVENT] = "send_event", [RW_EFFECT_LOG] = "log",
    };
    json_t *value = effect->value.type ? rw_value_spelled(effect->value) : NULL;
    json_t *line = effect->kind == RW_EFFECT_OUTPUT
                       ? json_pack("{sI ss so*}", "tick", (json_int_t)tick, "output", effect->name,
                                   "value", value)
                       : json_pack("{sI ss ss ss* so* so*}", "tick", (json_int_t)tick, "effect",
                                   names[effect->kind], "node", effect->node, "name",
                                   *effect->name ? effect->name : NULL, "target",
                                   target_of(effect->address), "value", value);
    json_dumpf(line, stdout, JSON_REAL_PRECISION((size_t)precision_for(effect->value)));
    putchar('\n');
    json_decref(line);
}
