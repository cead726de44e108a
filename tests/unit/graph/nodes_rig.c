#include "nodes_rig.h"

#include <inttypes.h>

static rw_arena arena;

#define TEXT(...) rw_arena_format(&arena, __VA_ARGS__)

typedef struct {
    const char *text;
    bool feeds, falls; /* it fires an input node; and then fires false */
    const char *feeder;
    rw_value value;
} step;

typedef struct {
    const rw_node_kind *kind;
    rw_type chosen;
    const char *nodes, *wires;
    rw_evaluator *evaluator;
    rw_evaluation_def def;
    int64_t now_ms, shown_ms, wake_ms;
    const char *result;
} rig;

const char *rig_show(rw_value value) {
    switch (value.type) {
    case RW_TYPE_NONE:
        return "none";
    case RW_TYPE_BOOL:
        return value.flag ? "true" : "false";
    case RW_TYPE_INT:
        return TEXT("%" PRId64, value.integer);
    case RW_TYPE_VEC3:
        return TEXT("[%g,%g,%g]", value.vec3.x, value.vec3.y, value.vec3.z);
    case RW_TYPE_COLOR:
        return TEXT("#%08x", value.color);
    case RW_TYPE_ENTITY:
        return TEXT("e%" PRIu64, value.entity);
    default:
        return TEXT("%g", value.number);
    }
}

static const rw_yaml *parse(const char *text) {
    rw_problems problems = {0};
    const rw_yaml *root = rw_yaml_parse("rig.yaml", rw_bytes_of_text(text), &arena, &problems);
    ck_assert_msg(root, "%s: %s", text, problems.items[0].message);
    return root;
}

static const rw_graph *compile(const char *nodes, const char *wires, rw_problems *problems) {
    rw_graph_def def = {parse(TEXT("{format: 1, nodes: {%s}, wires: [%s]}", nodes, wires))};
    return rw_graph_compile(&def, &arena, problems);
}

const char *rig_refusal(const char *node) {
    rw_problems problems = {0};
    ck_assert_ptr_null(compile(TEXT("it: {kind: %s}", node), "", &problems));
    ck_assert_uint_eq(problems.count, 1);
    const char *message = TEXT("%s", problems.items[0].message);
    rw_problems_free(&problems);
    return message;
}

static void place(rig *r, const char *node) {
    const rw_yaml *map = parse(TEXT("{kind: %s}", node));
    for (size_t i = 0; (r->kind = rw_node_kind_at(i)); i++)
        if (!strcmp(r->kind->name, rw_yaml_get(map, "kind")->text))
            break;
    ck_assert_ptr_nonnull(r->kind);
    r->chosen = RW_TYPE_FLOAT;
    rw_yaml_type(rw_yaml_get(map, "type"), &r->chosen, NULL);
    r->nodes = TEXT("it: {kind: %s}, ", node);
    for (const rw_node_port *port = r->kind->outputs; port->name; port++) {
        r->nodes = TEXT("%sat_%s: {kind: log, message: '%s%s'}, ", r->nodes, port->name, port->name,
                        port->pulse ? "!" : "=");
        r->wires = TEXT("%sit.%s -> at_%s.in, ", r->wires, port->name, port->name);
    }
}

static rw_value read_value(const char *text, rw_type type) {
    rw_value value = {0};
    rw_problems problems = {0};
    if (type == RW_TYPE_ENTITY)
        return RW_ENTITY_VALUE(strtoull(text, NULL, 10));
    ck_assert_msg(rw_yaml_value(parse(*text == '#' ? TEXT("'%s'", text) : text), type, &arena,
                                &value, &problems),
                  "%s is no %s", text, rw_type_names[type]);
    return value;
}

/* Adds an input node for the step, unless an earlier step has added the same. */
static step prepare(rig *r, const char *text) {
    size_t length = strcspn(text, "=^!");
    step s = {text, text[length] != 0, text[length] == '^'};
    if (!s.feeds)
        return s;
    char *ports = rw_arena_copy(&arena, text, length);
    uint32_t first;
    ck_assert(
        rw_node_port_find(r->kind->inputs, TEXT("%.*s", (int)strcspn(ports, "&"), ports), &first));
    rw_type type = r->kind->inputs[first].type;
    s.value = text[length] == '='
                  ? read_value(text + length + 1, type == RW_TYPE_CHOSEN ? r->chosen : type)
                  : RW_BOOL_VALUE(true);
    bool pulse = text[length] == '!';
    s.feeder = TEXT("from_%u_%zu_%d_%d_", first, length, s.value.type, pulse);
    if (strstr(r->nodes, s.feeder))
        return s;
    r->nodes = TEXT("%s%s: {kind: input, type: %s%s}, ", r->nodes, s.feeder,
                    rw_type_names[s.value.type], pulse ? ", pulse: true" : "");
    for (const char *port; (port = strsep(&ports, "&"));)
        r->wires = TEXT("%s%s.out -> it.%s, ", r->wires, s.feeder, port);
    return s;
}

static const char *show_effect(const rw_effect *effect) {
    static const char *const kinds[] = {[RW_EFFECT_SPAWN] = "spawn",
                                        [RW_EFFECT_RELEASE] = "release",
                                        [RW_EFFECT_SET] = "set",
                                        [RW_EFFECT_EVENT] = "event",
                                        [RW_EFFECT_LOG] = "log"};
    if (strcmp(effect->node, "it") != 0) {
        if (strchr(effect->name, '!'))
            return effect->value.flag ? effect->name : NULL;
        return TEXT("%s%s", effect->name, rig_show(effect->value));
    }
    const rw_address *to = &effect->address;
    const char *target = "";
    if (to->kind == RW_ADDRESS_ENTITY)
        target = TEXT(",e%" PRIu64, to->entity);
    else if (to->kind)
        target = TEXT(",%s:%s", to->kind == RW_ADDRESS_TAG ? "tag" : "name", to->name);
    return TEXT("%s(%s,%s%s)", kinds[effect->kind], effect->name, rig_show(effect->value), target);
}

static void begin(rig *r) {
    ck_assert_ptr_null(rw_evaluator_begin(r->evaluator, &r->def));
    rw_evaluator_advance(r->evaluator, r->now_ms);
}

static void end(rig *r) {
    const rw_outcome *outcome = rw_evaluator_end(r->evaluator);
    RW_EACH (effect, outcome->effects) {
        const char *shown = show_effect(effect);
        if (!shown)
            continue;
        if (r->shown_ms != r->now_ms)
            r->result = TEXT("%s @%" PRId64, r->result, r->now_ms);
        r->shown_ms = r->now_ms;
        r->result = TEXT("%s %s", r->result, shown);
    }
    r->def.state = (rw_bytes){rw_arena_copy(&arena, outcome->state.data, outcome->state.length),
                              outcome->state.length};
    r->wake_ms = outcome->wake_ms;
}

static void pass_time(rig *r, int64_t until_ms) {
    while (r->wake_ms <= until_ms) {
        r->now_ms = r->wake_ms;
        begin(r);
        end(r);
    }
    r->now_ms = until_ms;
}

static void take(rig *r, const step *s, const rw_happening *happening) {
    const rw_cause cause = {7, 8};
    begin(r);
    if (s->feeds) {
        rw_graph_output output;
        ck_assert(rw_graph_find_output(r->def.graphs.room, s->feeder, "out", &output));
        ck_assert(rw_evaluator_fire(r->evaluator, output, s->value, &cause));
        if (s->falls)
            ck_assert(rw_evaluator_fire(r->evaluator, output, RW_BOOL_VALUE(false), &cause));
    } else if (!strcmp(s->text, "happen")) {
        ck_assert(rw_evaluator_happen(r->evaluator, happening, &cause));
    } else if (!strcmp(s->text, "flush")) {
        rw_evaluator_flush(r->evaluator);
    }
    end(r);
    if (*s->text == '+')
        pass_time(r, r->now_ms + strtoll(s->text, NULL, 10));
}

const char *rig_play(const char *node, const char *script, const rw_happening *happening,
                     uint64_t seed) {
    rig r = {.wires = "", .def = {.tick_ms = 50, .seed = seed}, .result = ""};
    place(&r, node);
    RW_VEC(step) steps = {0};
    char *rest = TEXT("%s", script);
    for (const char *text; (text = strsep(&rest, " "));) {
        step s = prepare(&r, text);
        RW_PUSH(steps, s);
    }
    rw_problems problems = {0};
    r.def.graphs.room = compile(r.nodes, r.wires, &problems);
    ck_assert_msg(r.def.graphs.room, "%s", problems.items[0].message);
    r.evaluator = rw_evaluator_create();
    RW_EACH (s, steps)
        take(&r, s, happening);
    rw_evaluator_destroy(&r.evaluator);
    RW_FREE(steps);
    return r.result + (*r.result == ' ');
}
