/* look.yaml: what the page shows and offers in each kind of room. */
#include "pack/look.h"

#include "base/assert.h"
#include "graph/spelled.h"

/* KeyboardEvent.code, apart from the numbered and lettered runs. */
static const char *const named_keys[] = {"Space",
                                         "Enter",
                                         "Tab",
                                         "Escape",
                                         "Backspace",
                                         "Delete",
                                         "Insert",
                                         "Home",
                                         "End",
                                         "PageUp",
                                         "PageDown",
                                         "ArrowUp",
                                         "ArrowDown",
                                         "ArrowLeft",
                                         "ArrowRight",
                                         "ShiftLeft",
                                         "ShiftRight",
                                         "ControlLeft",
                                         "ControlRight",
                                         "AltLeft",
                                         "AltRight",
                                         "CapsLock",
                                         "Backquote",
                                         "Minus",
                                         "Equal",
                                         "BracketLeft",
                                         "BracketRight",
                                         "Backslash",
                                         "Semicolon",
                                         "Quote",
                                         "Comma",
                                         "Period",
                                         "Slash",
                                         "IntlBackslash",
                                         "IntlRo",
                                         "IntlYen",
                                         "NumpadAdd",
                                         "NumpadSubtract",
                                         "NumpadMultiply",
                                         "NumpadDivide",
                                         "NumpadDecimal",
                                         "NumpadEnter",
                                         NULL};

static bool is_key_code(const char *code) {
    static const struct {
        const char *prefix, *last;
    } runs[] = {
        {"Key", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
        {"Digit", "0123456789"},
        {"Numpad", "0123456789"},
        {"F", "123456789"},
        {"F1", "012"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(runs); i++) {
        size_t length = strlen(runs[i].prefix);
        if (strlen(code) == length + 1 && strncmp(code, runs[i].prefix, length) == 0 &&
            strchr(runs[i].last, code[length]))
            return true;
    }
    return rw_pack_index_of(named_keys, RW_COUNT_OF(named_keys), sizeof *named_keys, code) !=
           RW_NO_INDEX;
}

static json_t *read_key(const rw_look_scope *scope, const rw_yaml *node) {
    if (is_key_code(node->text))
        return json_string(node->text);
    rw_problem_at(scope->loader->problems, node,
                  "key must be a KeyboardEvent.code, such as KeyR, Digit1, Space, ArrowUp or F2");
    return NULL;
}

/* NULL if there is none that a player may send. */
static const rw_handler_def *find_command(const rw_look_scope *scope, const rw_yaml *name) {
    uint32_t index = RW_LOAD_INDEX(scope->loader, name, "command", scope->kind->commands);
    if (index == RW_NO_INDEX)
        return NULL;
    if (scope->kind->commands.items[index].by != RW_BY_SERVER)
        return &scope->kind->commands.items[index];
    rw_problem_at(scope->loader->problems, name,
                  "command \"%s\" has `by: server`, so no player can send it", name->text);
    return NULL;
}

/* The command, as if the argument that the pointer gives had a default. */
static rw_handler_def with_point(rw_loader *loader, const rw_yaml *action, rw_handler_def command) {
    const rw_yaml *name = rw_yaml_get(action, "point");
    uint32_t index = RW_LOAD_INDEX(loader, name, "argument", command.arguments);
    if (index == RW_NO_INDEX)
        return command;
    rw_argument_def *arguments = rw_arena_copy(loader->arena, command.arguments.items,
                                               command.arguments.count * sizeof *arguments);
    if (arguments[index].type != RW_TYPE_VEC3)
        rw_problem_at(loader->problems, name, "point needs a vec3, and \"%s\" has type %s",
                      name->text, rw_type_names[arguments[index].type]);
    else if (rw_yaml_get(rw_yaml_get(action, "with"), name->text))
        rw_problem_at(loader->problems, name, "\"%s\" is also given under `with`", name->text);
    arguments[index].fallback = rw_value_zero(arguments[index].type);
    command.arguments.items = arguments;
    return command;
}

static json_t *read_arguments(rw_loader *loader, const rw_yaml *action, rw_handler_def command) {
    const rw_yaml **given = rw_load_with(loader, action, &command);
    json_t *out = json_object();
    for (size_t i = 0; i < command.arguments.count; i++) {
        const rw_argument_def *argument = &command.arguments.items[i];
        rw_value value = {0};
        if (rw_load_value(loader, given[i], argument->type, argument->min, argument->max, &value))
            json_object_set_new(out, argument->name,
                                value.type == RW_TYPE_ENTITY ? json_null()
                                                             : rw_value_spelled(value));
    }
    return out;
}

static json_t *read_action(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"command", rw_look_text, true}, {"key", read_key}, {"label", rw_look_text},
        {"point", rw_look_text},         {"with"},          {0},
    };
    json_t *out = rw_look_map(scope, node, keys);
    const rw_handler_def *command = scope->sound && json_object_get(out, "command")
                                        ? find_command(scope, rw_yaml_get(node, "command"))
                                        : NULL;
    if (!command)
        return out;
    json_t *with = read_arguments(scope->loader, node, with_point(scope->loader, node, *command));
    if (rw_yaml_get(node, "with"))
        json_object_set(out, "with", with);
    json_decref(with);
    return out;
}

static json_t *read_actions(const rw_look_scope *scope, const rw_yaml *node) {
    json_t *out = rw_look_list(scope, node, read_action);
    for (size_t i = 0; i < node->count && json_array_size(out); i++) {
        const rw_yaml *key = rw_yaml_get(&node->items[i], "key");
        for (size_t j = 0; key && j < i; j++) {
            const rw_yaml *earlier = rw_yaml_get(&node->items[j], "key");
            if (earlier && strcmp(earlier->text, key->text) == 0) {
                rw_problem_at(scope->loader->problems, key, "%s is already the key on line %u",
                              key->text, earlier->line);
                break;
            }
        }
    }
    return out;
}

/* Where players have no entity, the page reads the named object that the player owns. */
static void check_owned(const rw_look_scope *scope, const rw_yaml *name) {
    RW_VEC(const char *) visible = {0};
    RW_EACH (object, scope->kind->objects) {
        if (!object->name)
            break;
        RW_EACH (property, object->prefab->properties) {
            if (property->visibility == RW_VISIBLE_SERVER)
                continue;
            if (visible.count < RW_NAMES_MAX || strcmp(property->name, name->text) == 0)
                RW_PUSH(visible, property->name);
        }
    }
    RW_LOAD_INDEX(scope->loader, name, "visible property", visible);
    RW_FREE(visible);
}

static void resolve_in_hud(const rw_look_scope *scope, const rw_yaml *object, const rw_yaml *name) {
    const rw_room_kind *kind = scope->kind;
    if (object) {
        uint32_t index = RW_LOAD_INDEX(scope->loader, object, "object", kind->objects);
        if (index != RW_NO_INDEX)
            rw_look_check_property(scope, name, kind->objects.items[index].prefab, RW_LOOK_ANY);
    } else if (kind->player) {
        rw_look_check_property(scope, name, kind->player->prefab, RW_LOOK_ANY);
    } else {
        check_owned(scope, name);
    }
}

static json_t *read_hud_line(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_template(scope, node, resolve_in_hud);
}

static json_t *read_hud(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_list(scope, node, read_hud_line);
}

static void expect_only(const rw_look_scope *scope, const rw_yaml *object, const rw_yaml *name,
                        const char *only) {
    if (object || strcmp(name->text, only) != 0)
        rw_problem_at(scope->loader->problems, name,
                      "this text can hold only $%s; write $$ for a dollar sign", only);
}

static void resolve_in_event(const rw_look_scope *scope, const rw_yaml *object,
                             const rw_yaml *name) {
    expect_only(scope, object, name, "value");
}

static void resolve_in_result(const rw_look_scope *scope, const rw_yaml *object,
                              const rw_yaml *name) {
    expect_only(scope, object, name, "result");
}

static json_t *read_event_text(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_template(scope, node, resolve_in_event);
}

static json_t *read_result(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_template(scope, node, resolve_in_result);
}

static json_t *read_burst(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"color", rw_look_rgb_or_team}, {"radius", rw_look_length}, {0}};
    return rw_look_map(scope, node, keys);
}

static json_t *read_event(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {{"text", read_event_text}, {"burst", read_burst}, {0}};
    if (scope->sound)
        RW_LOAD_INDEX(scope->loader, node->key, "event", scope->loader->pack->events);
    return rw_look_map(scope, node, keys);
}

static json_t *read_events(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_named(scope, node, read_event);
}

static json_t *read_pitch(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_number(scope, node, 0, 90);
}

static json_t *read_camera(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"distance", rw_look_length}, {"pitch", read_pitch}, {"at", rw_look_vec3}, {0}};
    return rw_look_map(scope, node, keys);
}

static json_t *read_join(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_choice(scope, node, RW_KEYS("quick", "own", "none"));
}

json_t *rw_look_room(const rw_look_scope *scope, const rw_yaml *node) {
    static const rw_look_key keys[] = {
        {"title", rw_look_text}, {"about", rw_look_text}, {"join", read_join},
        {"camera", read_camera}, {"hud", read_hud},       {"actions", read_actions},
        {"events", read_events}, {"result", read_result}, {0},
    };
    const rw_pack *pack = scope->loader->pack;
    uint32_t index = scope->sound
                         ? RW_LOAD_INDEX(scope->loader, node->key, "room kind", pack->kinds)
                         : RW_NO_INDEX;
    rw_look_scope inner = {scope->loader, .sound = index != RW_NO_INDEX};
    if (inner.sound)
        inner.kind = &pack->kinds.items[index];
    return rw_look_map(&inner, node, keys);
}
