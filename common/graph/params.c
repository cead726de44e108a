/* Reads what sits beside a node's `kind`: parameters, the defaults of inputs, and its position. */
#include "graph/draft.h"

#include "base/assert.h"

#define POINT_MAX 1e9

static size_t count_choices(const rw_node_param *param) {
    size_t count = 0;
    while (param->choices && param->choices[count])
        count++;
    return count;
}

static rw_type read_type(rw_draft *draft, const rw_yaml *at, const rw_node_param *param) {
    const char *const *names = param->choices ? param->choices : &rw_type_names[RW_TYPE_BOOL];
    size_t count = param->choices ? count_choices(param) : RW_TYPE_ENTITY;
    size_t index;
    if (!rw_yaml_choice(at, "type", names, count, &index, draft->problems))
        return RW_TYPE_NONE;
    rw_type type = RW_TYPE_BOOL;
    while (type < RW_TYPE_ENTITY && strcmp(rw_type_names[type], names[index]) != 0)
        type++;
    return type;
}

/* With RW_TYPE_ANY, it must be something that a wire can carry. */
static void read_value(rw_draft *draft, const rw_yaml *at, rw_type type, rw_value *value) {
    if (rw_yaml_value(at, type, &draft->arena, value, draft->problems) && type == RW_TYPE_ANY &&
        !rw_type_on_wires(value->type))
        rw_problem_at(draft->problems, at, "wires carry neither text nor lists");
}

static void read_bounded(rw_draft *draft, const rw_yaml *at, const rw_node_param *param,
                         rw_type type, rw_value *value) {
    bool bounded = param->min != 0 || param->max != 0;
    *value = rw_value_zero(type);
    if (bounded && type == RW_TYPE_INT)
        rw_yaml_int(at, rw_value_of_number(type, param->min).integer,
                    rw_value_of_number(type, param->max).integer, &value->integer, draft->problems);
    else if (bounded && type == RW_TYPE_FLOAT)
        rw_yaml_float(at, param->min, param->max, &value->number, draft->problems);
    else
        read_value(draft, at, type, value);
}

/* An object's address is checked when its ports are looked up, and a subgraph when it is read. */
static void read_name(rw_draft *draft, const rw_yaml *at, const rw_draft_node *node,
                      const rw_node_param *param, rw_value *value) {
    const rw_graph_game *game = &draft->def->game;
    *value = RW_TEXT_VALUE(at->text);
    if (param->kind == RW_PARAM_GRAPH) {
        rw_yaml_expect(at, RW_YAML_SCALAR, draft->problems);
    } else if (rw_yaml_name(at, &value->text, draft->problems) && game->has &&
               !rw_draft_is(node, RW_NODE_OBJECT)) {
        game->has(game->user, param->kind, at, draft->problems);
    }
}

static rw_type settle_type(const rw_draft_node *node, rw_type type) {
    return type == RW_TYPE_CHOSEN ? node->chosen : type;
}

static rw_value settle_fallback(rw_value fallback, rw_type type) {
    if (type == RW_TYPE_ANY)
        return fallback;
    return fallback.type ? rw_value_convert(fallback, type) : rw_value_zero(type);
}

static rw_value read_param(rw_draft *draft, const rw_yaml *map, const rw_draft_node *node,
                           const rw_node_param *param) {
    const rw_yaml *at = param->required ? rw_yaml_require(map, param->name, draft->problems)
                                        : rw_yaml_get(map, param->name);
    rw_value value = param->fallback;
    rw_type type = settle_type(node, param->type);
    size_t choice = 0;
    if (!at) {
        bool typed = param->kind == RW_PARAM_VALUE && (value.type || param->type == RW_TYPE_CHOSEN);
        return typed ? settle_fallback(value, type) : value;
    }
    switch (param->kind) {
    case RW_PARAM_VALUE:
        read_bounded(draft, at, param, type, &value);
        return value;
    case RW_PARAM_CHOICE:
        rw_yaml_choice(at, param->name, param->choices, count_choices(param), &choice,
                       draft->problems);
        return RW_INT_VALUE((int64_t)choice);
    case RW_PARAM_TYPE:
        return RW_INT_VALUE(read_type(draft, at, param));
    default:
        read_name(draft, at, node, param, &value);
        return value;
    }
}

static void settle_ports(const rw_draft_node *node, const rw_node_port *from, rw_node_port *to) {
    for (; from->name; from++, to++) {
        *to = *from;
        to->type = settle_type(node, from->type);
        to->fallback = settle_fallback(from->fallback, to->type);
    }
}

bool rw_draft_read_defaults(rw_draft *draft, const rw_yaml *map, const rw_node_kind *kind,
                            rw_node_port *const *inputs, size_t count) {
    size_t known = draft->problems->count;
    RW_VEC(const char *) keys = {0};
    RW_PUSH(keys, "kind");
    RW_PUSH(keys, "at");
    for (const rw_node_param *param = kind->params; param->name; param++)
        RW_PUSH(keys, param->name);
    size_t reserved = keys.count;
    for (size_t i = 0; i < count; i++) {
        size_t key = 0;
        while (key < reserved && strcmp(keys.items[key], inputs[i]->name) != 0)
            key++;
        if (key < reserved)
            continue;
        RW_PUSH(keys, inputs[i]->name);
        read_value(draft, rw_yaml_get(map, inputs[i]->name), inputs[i]->type, &inputs[i]->fallback);
    }
    RW_PUSH(keys, NULL);
    rw_yaml_keys(map, keys.items, draft->problems);
    RW_FREE(keys);
    return draft->problems->count == known;
}

bool rw_draft_read_params(rw_draft *draft, const rw_yaml *map, rw_draft_node *node) {
    size_t known = draft->problems->count;
    const rw_node_kind *kind = node->kind;
    for (size_t i = 0; kind->params[i].name; i++) {
        if (kind->params[i].kind != RW_PARAM_TYPE)
            continue;
        node->params[i] = read_param(draft, map, node, &kind->params[i]);
        if (draft->problems->count > known)
            return false;
        node->chosen = node->params[i].type ? (rw_type)node->params[i].integer : RW_TYPE_NONE;
    }
    for (size_t i = 0; kind->params[i].name; i++)
        if (kind->params[i].kind != RW_PARAM_TYPE)
            node->params[i] = read_param(draft, map, node, &kind->params[i]);

    settle_ports(node, kind->inputs, node->inputs);
    settle_ports(node, kind->outputs, node->outputs);
    rw_node_port *inputs[RW_NODE_PORTS_MAX];
    size_t count = rw_node_port_count(node->inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = &node->inputs[i];
    if (!rw_draft_is(node, RW_NODE_GRAPH))
        rw_draft_read_defaults(draft, map, kind, inputs, count);
    return draft->problems->count == known;
}

void rw_draft_read_point(rw_draft *draft, const rw_yaml *point) {
    if (!point)
        return;
    if (point->kind != RW_YAML_LIST || point->count != 2) {
        rw_problem_at(draft->problems, point, "expected two numbers, as in [320, 80]");
        return;
    }
    double number;
    RW_EACH (item, *point)
        rw_yaml_float(item, -POINT_MAX, POINT_MAX, &number, draft->problems);
}

void rw_draft_read_comments(rw_draft *draft, const rw_yaml *comments) {
    static const char *const keys[] = {"text", "at", "size", NULL};
    rw_problems *problems = draft->problems;
    if (!rw_yaml_expect(comments, RW_YAML_LIST, problems))
        return;
    RW_EACH (comment, *comments) {
        if (!rw_yaml_keys(comment, keys, problems))
            continue;
        rw_yaml_expect(rw_yaml_require(comment, "text", problems), RW_YAML_SCALAR, problems);
        rw_draft_read_point(draft, rw_yaml_get(comment, "at"));
        rw_draft_read_point(draft, rw_yaml_get(comment, "size"));
    }
}
