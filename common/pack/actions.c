/* Lists of actions. A new action is one row of `verbs`, and one function. */
#include "pack/actions.h"

#include "base/assert.h"
#include "pack/loader.h"

enum {
    JOBS_AT_ONCE_MAX = 1 << 18, /* all that a room may have pending */
};

typedef struct {
    rw_loader *loader;
    rw_problems *problems;
    const rw_scope *scope;
} reader;

/* The same place in the file, with other text. */
static rw_yaml with_text(const rw_yaml *node, const char *text) {
    rw_yaml part = *node;
    part.text = text;
    return part;
}

/* `what` is the thing that needs one. */
static const rw_prefab *require_self(const reader *r, const rw_yaml *what) {
    if (!r->scope->self && !r->scope->self_unknown)
        rw_problem_at(r->problems, what, "\"%s\" needs an entity to belong to, and %s", what->text,
                      r->scope->place == RW_IN_START ? "`start` has none; write OBJECT.PROPERTY"
                                                     : "this room kind has no `player`");
    return r->scope->self;
}

/* "hp" or "tower.hp". NULL after reporting why. */
static const rw_property_def *find_property(const reader *r, const rw_yaml *node,
                                            rw_property_ref *ref) {
    const char *dot = strchr(node->text, '.');
    const rw_room_kind *kind = r->scope->kind;
    const rw_prefab *prefab = NULL;
    if (!dot) {
        prefab = require_self(r, node);
    } else if (!kind) {
        rw_problem_at(r->problems, node,
                      "an input reaches only its own entity's properties; "
                      "emit an output, and wire that to the object");
    } else {
        rw_yaml name = with_text(
            node, rw_arena_copy(r->loader->arena, node->text, (size_t)(dot - node->text)));
        uint32_t object = RW_LOAD_INDEX(r->loader, &name, "object", kind->objects);
        if (object == RW_NO_INDEX)
            return NULL;
        ref->object = object + 1;
        prefab = kind->objects.items[object].prefab;
    }
    if (!prefab)
        return NULL;
    rw_yaml name = with_text(node, dot ? dot + 1 : node->text);
    ref->property = rw_load_property(r->loader, &name, prefab);
    return ref->property == RW_NO_INDEX ? NULL : &prefab->properties.items[ref->property];
}

static void report_unknown_reference(const reader *r, const rw_yaml *name) {
    RW_VEC(const char *) names = {0};
    RW_EACH (argument, r->scope->arguments)
        RW_PUSH(names, argument->name);
    const rw_prefab *self = r->scope->self;
    for (size_t i = 0; self && i < rw_load_declared(self); i++)
        RW_PUSH(names, self->properties.items[i].name);
    rw_problem_unknown(r->problems, name, "argument or property", names.items, names.count);
    RW_FREE(names);
}

static bool is_reference(const rw_yaml *node) {
    return node && node->text[0] == '$' && node->text[1] != '$';
}

/* An argument hides a property of the same name. Returns the type, or none after a problem. */
static rw_type load_reference(const reader *r, const rw_yaml *node, rw_operand *out) {
    const rw_scope *scope = r->scope;
    rw_yaml name = with_text(node, node->text + 1);
    uint32_t argument = RW_INDEX_OF(scope->arguments, name.text);
    if (argument != RW_NO_INDEX) {
        *out = (rw_operand){RW_OPERAND_ARGUMENT, .argument = argument};
        return scope->arguments.items[argument].type;
    }
    if (!strchr(name.text, '.') && scope->arguments.count && !scope->self_unknown &&
        (!scope->self || RW_INDEX_OF(scope->self->properties, name.text) == RW_NO_INDEX)) {
        report_unknown_reference(r, &name);
        return RW_TYPE_NONE;
    }
    *out = (rw_operand){RW_OPERAND_PROPERTY, .property = {0}};
    const rw_property_def *property = find_property(r, &name, &out->property);
    return property ? property->type : RW_TYPE_NONE;
}

/* With RW_TYPE_NONE, any type will do. Returns the operand's own type, or none if it is absent or
 * has a problem. */
static rw_type load_operand(const reader *r, const rw_yaml *node, rw_type wanted, rw_operand *out) {
    if (!node)
        return RW_TYPE_NONE;
    if (is_reference(node)) {
        rw_type type = load_reference(r, node, out);
        if (type != RW_TYPE_NONE && wanted != RW_TYPE_NONE && !rw_type_converts(type, wanted))
            rw_problem_at(r->problems, node, "%s has type %s, which does not convert to %s",
                          node->text, rw_type_names[type], rw_type_names[wanted]);
        return type;
    }
    rw_yaml literal = with_text(node, node->text + (node->text[0] == '$'));
    *out = (rw_operand){RW_OPERAND_LITERAL, .literal = {0}};
    rw_yaml_value(&literal, wanted, r->loader->arena, &out->literal, r->problems);
    return out->literal.type;
}

/* Also refuses a literal outside the range, which could never arrive as written. */
static void load_bounded(const reader *r, const rw_yaml *node, rw_type type, double min, double max,
                         rw_operand *out) {
    if (!node || is_reference(node) || !rw_type_numeric(type)) {
        load_operand(r, node, type, out);
        return;
    }
    out->kind = RW_OPERAND_LITERAL;
    rw_load_value(r->loader, node, type, min, max, &out->literal);
}

static void load_duration(const reader *r, const rw_yaml *node, int64_t min_ms, rw_operand *out) {
    int64_t ms = 0;
    if (is_reference(node))
        load_operand(r, node, RW_TYPE_INT, out);
    else if (rw_yaml_duration(node, min_ms, RW_JOB_DELAY_MS_MAX, &ms, r->problems))
        *out = (rw_operand){RW_OPERAND_LITERAL, .literal = RW_INT_VALUE(ms)};
}

/* True for `other`; false for `usual`, which is the default. */
static bool load_either(const reader *r, const rw_yaml *node, const char *what, const char *usual,
                        const char *other) {
    size_t index = 0;
    rw_yaml_choice(node, what, RW_KEYS(usual, other), 2, &index, r->problems);
    return index == 1;
}

static void load_require(const reader *r, const rw_yaml *node, rw_action *action) {
    const rw_yaml *value =
        rw_load_main(r->loader, node, RW_KEYS("value", "min", "max", "equals", "else"));
    const rw_yaml *min = rw_yaml_get(node, "min"), *max = rw_yaml_get(node, "max");
    const rw_yaml *equals = rw_yaml_get(node, "equals");
    rw_type type = load_operand(r, value, RW_TYPE_NONE, &action->require.value);
    if (value && !min && !max && !equals)
        rw_problem_at(r->problems, node, "require needs a test: `min`, `max` or `equals`");
    if ((min || max) && type != RW_TYPE_NONE && !rw_type_numeric(type))
        rw_problem_at(r->problems, value, "min and max test numbers, and this has type %s",
                      rw_type_names[type]);
    rw_type bound_type = type == RW_TYPE_INT ? RW_TYPE_INT : RW_TYPE_FLOAT;
    rw_operand *low = &action->require.min, *high = &action->require.max;
    bool both = load_operand(r, min, bound_type, low) != RW_TYPE_NONE;
    both &= load_operand(r, max, bound_type, high) != RW_TYPE_NONE;
    if (both && !is_reference(min) && !is_reference(max) &&
        rw_value_number(low->literal) > rw_value_number(high->literal))
        rw_problem_at(r->problems, min, "min %s is above max %s", min->text, max->text);
    load_operand(r, equals, type, &action->require.equals);

    rw_value message = RW_TEXT_VALUE("a requirement is not met");
    rw_yaml_value(rw_yaml_get(node, "else"), RW_TYPE_TEXT, r->loader->arena, &message, r->problems);
    action->require.message = message.text;
}

static void load_set(const reader *r, const rw_yaml *node, rw_action *action) {
    const rw_property_def *target = find_property(r, node->key, &action->write.target);
    if (target)
        load_bounded(r, node, target->type, target->min, target->max, &action->write.value);
}

static void load_add(const reader *r, const rw_yaml *node, rw_action *action) {
    const rw_property_def *target = find_property(r, node->key, &action->write.target);
    if (!target || target->type == RW_TYPE_NONE)
        return;
    if (!rw_type_numeric(target->type) || target->type == RW_TYPE_BOOL)
        rw_problem_at(r->problems, node->key, "cannot add to \"%s\", which has type %s",
                      target->name, rw_type_names[target->type]);
    else /* What is added to a unit may be negative. */
        load_operand(r, node, target->type == RW_TYPE_INT ? RW_TYPE_INT : RW_TYPE_FLOAT,
                     &action->write.value);
}

static void load_emit(const reader *r, const rw_yaml *node, rw_action *action) {
    const rw_prefab *self = require_self(r, node->key);
    if (!self)
        return;
    action->emit.output = RW_LOAD_INDEX(r->loader, node->key, "output", self->outputs);
    if (action->emit.output != RW_NO_INDEX)
        load_operand(r, node, self->outputs.items[action->emit.output].type, &action->emit.value);
}

static void load_event(const reader *r, const rw_yaml *node, rw_action *action) {
    const rw_yaml *name = rw_load_main(r->loader, node, RW_KEYS("name", "value", "to"));
    const rw_yaml *to = rw_yaml_get(node, "to");
    action->event.event = RW_LOAD_INDEX(r->loader, name, "event", r->loader->pack->events);
    load_operand(r, rw_yaml_get(node, "value"), RW_TYPE_NONE, &action->event.value);
    action->event.to_owner = load_either(r, to, "audience", "all", "owner");
    if (action->event.to_owner && r->scope->place == RW_IN_START)
        rw_problem_at(r->problems, to, "`start` has no owner to send an event to");
}

static void load_job_arguments(const reader *r, const rw_yaml *node, const rw_handler_def *job,
                               rw_action *action) {
    const rw_yaml **given = rw_load_with(r->loader, node, job);
    rw_operand *operands = RW_ARENA_NEW(r->loader->arena, rw_operand, job->arguments.count);
    for (size_t i = 0; i < job->arguments.count; i++) {
        const rw_argument_def *argument = &job->arguments.items[i];
        if (given[i])
            load_bounded(r, given[i], argument->type, argument->min, argument->max, &operands[i]);
        else
            operands[i] = (rw_operand){RW_OPERAND_LITERAL, .literal = argument->fallback};
    }
    action->schedule.arguments.items = operands;
    action->schedule.arguments.count = job->arguments.count;
}

static void load_schedule(const reader *r, const rw_yaml *node, rw_action *action) {
    const rw_yaml *job = rw_load_main(
        r->loader, node, RW_KEYS("job", "name", "after", "every", "count", "clock", "with"));
    const rw_yaml *name = rw_yaml_get(node, "name"), *count = rw_yaml_get(node, "count");
    load_operand(r, name, RW_TYPE_TEXT, &action->schedule.name);
    load_duration(r, rw_yaml_get(node, "after"), 0, &action->schedule.after);
    load_duration(r, rw_yaml_get(node, "every"), 1, &action->schedule.every);
    load_bounded(r, count, RW_TYPE_INT, 1, JOBS_AT_ONCE_MAX, &action->schedule.count);
    if (name && count)
        rw_problem_at(r->problems, count->key, "a name belongs to one job; drop `name` or `count`");
    action->schedule.utc = load_either(r, rw_yaml_get(node, "clock"), "clock", "room", "utc");
    const rw_room_kind *kind = r->scope->kind;
    action->schedule.job = RW_LOAD_INDEX(r->loader, job, "job", kind->jobs);
    if (action->schedule.job != RW_NO_INDEX)
        load_job_arguments(r, node, &kind->jobs.items[action->schedule.job], action);
}

static void load_reschedule(const reader *r, const rw_yaml *node, rw_action *action) {
    rw_yaml_keys(node, RW_KEYS("name", "after"), r->problems);
    load_operand(r, rw_yaml_require(node, "name", r->problems), RW_TYPE_TEXT,
                 &action->reschedule.name);
    load_duration(r, rw_yaml_require(node, "after", r->problems), 0, &action->reschedule.after);
}

static void load_finish(const reader *r, const rw_yaml *node, rw_action *action) {
    if (!rw_yaml_empty(node))
        load_operand(r, node, RW_TYPE_NONE, &action->operand);
}

static const struct {
    const char *name;
    void (*load)(const reader *r, const rw_yaml *node, rw_action *action);
    rw_type operand;   /* with no `load`, the action takes one operand of this type */
    bool per_entry;    /* it takes a map, and each entry becomes an action */
    bool command_only; /* it replies */
    bool needs_kind;
} verbs[] = {
    [RW_ACTION_REQUIRE] = {"require", load_require},
    [RW_ACTION_SET] = {"set", load_set, .per_entry = true},
    [RW_ACTION_ADD] = {"add", load_add, .per_entry = true},
    [RW_ACTION_EMIT] = {"emit", load_emit, .per_entry = true},
    [RW_ACTION_EVENT] = {"event", load_event},
    [RW_ACTION_REPLY] = {"reply", .operand = RW_TYPE_NONE, .command_only = true},
    [RW_ACTION_SCHEDULE] = {"schedule", load_schedule, .needs_kind = true},
    [RW_ACTION_CANCEL] = {"cancel", .operand = RW_TYPE_TEXT},
    [RW_ACTION_RESCHEDULE] = {"reschedule", load_reschedule},
    [RW_ACTION_REMAINING] = {"remaining_ms", .operand = RW_TYPE_TEXT, .command_only = true},
    [RW_ACTION_LOCK] = {"lock", .operand = RW_TYPE_BOOL},
    [RW_ACTION_KICK] = {"kick", .operand = RW_TYPE_INT},
    [RW_ACTION_FINISH] = {"finish", load_finish},
};
_Static_assert(RW_COUNT_OF(verbs) == RW_ACTION_COUNT, "a row for each action");

typedef RW_VEC(rw_action) action_list;

static void append(const reader *r, rw_action_kind kind, const rw_yaml *node, action_list *list) {
    rw_action action;
    memset(&action, 0, sizeof action); /* an initialiser would clear only the first of the union */
    action.kind = kind;
    if (verbs[kind].load)
        verbs[kind].load(r, node, &action);
    else
        load_operand(r, node, verbs[kind].operand, &action.operand);
    RW_PUSH(*list, action);
}

static bool allowed(const reader *r, rw_action_kind kind, const rw_yaml *verb,
                    const action_list *before) {
    const char *reason = NULL;
    if (verbs[kind].command_only && r->scope->place != RW_IN_COMMAND)
        reason = "answers a player, so only a command can use it";
    else if (verbs[kind].needs_kind && !r->scope->kind)
        reason = "cannot be used in an input, since jobs belong to a room kind";
    else if (kind == RW_ACTION_REQUIRE && before->count &&
             before->items[before->count - 1].kind != RW_ACTION_REQUIRE)
        reason = "must come before the other actions, so that a rejection changes nothing";
    if (reason)
        rw_problem_at(r->problems, verb, "%s %s", verb->text, reason);
    return !reason;
}

/* `- VERB: SETTINGS`, or `- VERB` with none. */
static void load_step(const reader *r, const rw_yaml *step, action_list *list) {
    rw_yaml bare = {
        .file = step->file, .line = step->line, .column = step->column, .text = "", .key = step};
    if (step->kind == RW_YAML_LIST || (step->kind == RW_YAML_MAP && step->count != 1)) {
        rw_problem_at(r->problems,
                      step->count > 1 && step->items[1].key ? step->items[1].key : step,
                      "each \"-\" takes one action, with its settings indented below it");
        return;
    }
    const rw_yaml *node = step->kind == RW_YAML_MAP ? step->items : &bare;
    uint32_t index =
        rw_load_index(r->loader, node->key, "action", verbs, RW_COUNT_OF(verbs), sizeof *verbs);
    rw_action_kind kind = (rw_action_kind)index;
    if (index == RW_NO_INDEX || !allowed(r, kind, node->key, list))
        return;
    if (!verbs[kind].per_entry)
        append(r, kind, node, list);
    else if (node->kind != RW_YAML_MAP || !node->count)
        rw_problem_at(r->problems, node, "write this as `%s: {NAME: VALUE}`", verbs[kind].name);
    else
        RW_EACH (entry, *node)
            append(r, kind, entry, list);
}

rw_actions rw_load_actions(rw_loader *loader, const rw_yaml *list, const rw_scope *scope) {
    reader r = {loader, loader->problems, scope};
    action_list actions = {0};
    size_t count = rw_load_count(loader, list, RW_YAML_LIST, RW_ACTIONS_MAX);
    for (size_t i = 0; i < count; i++)
        load_step(&r, &list->items[i], &actions);
    rw_actions loaded = {
        rw_arena_copy(loader->arena, actions.items, actions.count * sizeof *actions.items),
        actions.count};
    RW_FREE(actions);
    return loaded;
}
