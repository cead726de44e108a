#include "graph/catalogue.h"

#include "graph/nodes.h"
#include "graph/spelled.h"

#include <math.h>

static json_t *port_types(void) {
    json_t *types = json_array();
    for (rw_type type = RW_TYPE_BOOL; type <= RW_TYPE_ENTITY; type++)
        json_array_append_new(types, json_string(rw_type_names[type]));
    return types;
}

/* What rw_value_convert does, in words. */
static const char *conversion(rw_type from, rw_type to) {
    if (from == RW_TYPE_BOOL)
        return "0 or 1";
    if (to == RW_TYPE_BOOL && from == RW_TYPE_UNIT)
        return "True from 0.5 up";
    if (to == RW_TYPE_BOOL)
        return from == RW_TYPE_ENTITY ? "True unless none" : "True unless 0";
    if (to == RW_TYPE_UNIT)
        return "Clamped between 0 and 1";
    return to == RW_TYPE_INT ? "Rounded" : "The same number";
}

static json_t *conversions(void) {
    json_t *all = json_array();
    for (rw_type from = RW_TYPE_BOOL; from <= RW_TYPE_ENTITY; from++)
        for (rw_type to = RW_TYPE_BOOL; to <= RW_TYPE_ENTITY; to++)
            if (from != to && rw_type_converts(from, to))
                json_array_append_new(all,
                                      json_pack("{ss ss ss}", "from", rw_type_names[from], "to",
                                                rw_type_names[to], "how", conversion(from, to)));
    return all;
}

static const char *type_name(rw_type type) {
    if (type == RW_TYPE_ANY)
        return "any";
    return type == RW_TYPE_CHOSEN ? "$type" : rw_type_names[type];
}

static json_t *number(double x) {
    return x == trunc(x) && fabs(x) < 0x1p53 ? json_integer((json_int_t)x) : json_real(x);
}

/* NULL for none. A whole number is shown without a fraction. */
static json_t *fallback(rw_value value) {
    if (value.type == RW_TYPE_NONE)
        return NULL;
    return value.type == RW_TYPE_FLOAT || value.type == RW_TYPE_UNIT ? number(value.number)
                                                                     : rw_value_spelled(value);
}

static json_t *true_or_absent(bool flag) {
    return flag ? json_true() : NULL;
}

static json_t *ports(const rw_node_port *port) {
    json_t *all = json_array();
    for (; port->name; port++)
        json_array_append_new(
            all, json_pack("{ss ss so* so* so*}", "name", port->name, "type", type_name(port->type),
                           "trigger", true_or_absent(port->trigger), "pulse",
                           true_or_absent(port->pulse), "default", fallback(port->fallback)));
    return all;
}

static const char *param_type(const rw_node_param *param) {
    static const char *const names[] = {
        [RW_PARAM_CHOICE] = "choice",     [RW_PARAM_TYPE] = "choice",
        [RW_PARAM_PREFAB] = "prefab",     [RW_PARAM_EVENT] = "event",
        [RW_PARAM_OBJECT] = "object",     [RW_PARAM_TAG] = "tag",
        [RW_PARAM_PROPERTY] = "property", [RW_PARAM_GRAPH] = "graph",
    };
    return param->kind == RW_PARAM_VALUE ? type_name(param->type) : names[param->kind];
}

static json_t *param_fallback(const rw_node_param *param) {
    if (param->fallback.type && param->kind == RW_PARAM_CHOICE)
        return json_string(param->choices[param->fallback.integer]);
    if (param->fallback.type && param->kind == RW_PARAM_TYPE)
        return json_string(rw_type_names[param->fallback.integer]);
    return fallback(param->fallback);
}

static json_t *choices(const rw_node_param *param) {
    if (!param->choices)
        return param->kind == RW_PARAM_TYPE ? port_types() : NULL;
    json_t *all = json_array();
    for (const char *const *choice = param->choices; *choice; choice++)
        json_array_append_new(all, json_string(*choice));
    return all;
}

static json_t *params(const rw_node_param *param) {
    json_t *all = json_array();
    for (; param->name; param++) {
        bool ranged = param->min != 0 || param->max != 0;
        json_array_append_new(all,
                              json_pack("{ss ss so* so* so* so* so* ss}", "name", param->name,
                                        "type", param_type(param), "default", param_fallback(param),
                                        "required", true_or_absent(param->required), "min",
                                        ranged ? number(param->min) : NULL, "max",
                                        ranged ? number(param->max) : NULL, "choices",
                                        choices(param), "summary", param->summary));
    }
    return all;
}

static json_t *describe(const rw_node_kind *kind) {
    return json_pack("{ss ss ss sb so so so}", "kind", kind->name, "group", kind->group, "summary",
                     kind->summary, "waits", kind->waits, "inputs", ports(kind->inputs), "outputs",
                     ports(kind->outputs), "params", params(kind->params));
}

json_t *rw_catalogue(void) {
    json_t *kinds = json_array();
    for (size_t i = 0; i < RW_STRUCTURE_KIND_COUNT; i++)
        json_array_append_new(kinds, describe(&rw_structure_kinds[i]));
    for (size_t i = 0; rw_node_kind_at(i); i++)
        json_array_append_new(kinds, describe(rw_node_kind_at(i)));
    return json_pack("{so so so}", "types", port_types(), "conversions", conversions(), "kinds",
                     kinds);
}
