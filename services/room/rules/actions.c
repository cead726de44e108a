#include "rules/actions.h"

#include "base/assert.h"

typedef struct {
    const rw_context *context;
    rw_scene *scene;
    rw_value reply;
} run;

static const rw_entity *entity_of(const run *r, uint32_t object) {
    const rw_world *world = &r->scene->world;
    return object ? rw_world_object(world, object) : rw_world_find(world, r->context->self);
}

/* None if it is left out, or names an entity that is not there. */
static rw_value value_of(const run *r, rw_operand operand) {
    if (operand.kind == RW_OPERAND_LITERAL)
        return operand.literal;
    if (operand.kind == RW_OPERAND_ARGUMENT)
        return r->context->arguments[operand.argument];
    const rw_entity *entity =
        operand.kind == RW_OPERAND_PROPERTY ? entity_of(r, operand.property.object) : NULL;
    return entity ? entity->values[operand.property.property] : rw_value_zero(RW_TYPE_NONE);
}

static int64_t int_of(const run *r, rw_operand operand, int64_t min, int64_t max) {
    int64_t number = rw_value_convert(value_of(r, operand), RW_TYPE_INT).integer;
    return RW_MAX(min, RW_MIN(number, max));
}

static const char *text_of(const run *r, rw_operand operand) {
    return rw_value_convert(value_of(r, operand), RW_TYPE_TEXT).text;
}

/* Ints are compared exactly, which doubles could not do past 2^53. */
static int compare(rw_value a, rw_value b) {
    if (a.type == RW_TYPE_INT && b.type == RW_TYPE_INT)
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (!rw_type_numeric(a.type) || !rw_type_numeric(b.type))
        return !rw_value_equal(a, b);
    return (rw_value_number(a) > rw_value_number(b)) - (rw_value_number(a) < rw_value_number(b));
}

static bool passes(const run *r, const rw_action *action) {
    rw_value value = value_of(r, action->require.value);
    const rw_operand tests[] = {action->require.min, action->require.max, action->require.equals};
    bool tested = false;
    for (size_t i = 0; i < RW_COUNT_OF(tests); i++) {
        if (tests[i].kind == RW_OPERAND_NONE)
            continue;
        rw_value other = value_of(r, tests[i]);
        int order = compare(value, other);
        if (!value.type || !other.type || (i != 1 && order < 0) || (i != 0 && order > 0))
            return false;
        tested = true;
    }
    return tested || rw_value_convert(value, RW_TYPE_BOOL).flag;
}

static rw_value sum(rw_value a, rw_value b) {
    if (a.type == RW_TYPE_VEC3 && b.type == RW_TYPE_VEC3) {
        const double parts[] = {a.vec3.x + b.vec3.x, a.vec3.y + b.vec3.y, a.vec3.z + b.vec3.z};
        a.vec3.x = rw_value_of_number(RW_TYPE_FLOAT, parts[0]).number;
        a.vec3.y = rw_value_of_number(RW_TYPE_FLOAT, parts[1]).number;
        a.vec3.z = rw_value_of_number(RW_TYPE_FLOAT, parts[2]).number;
        return a;
    }
    int64_t whole = 0;
    if (a.type == RW_TYPE_INT && b.type == RW_TYPE_INT &&
        !__builtin_add_overflow(a.integer, b.integer, &whole))
        return RW_INT_VALUE(whole);
    return rw_value_of_number(a.type, rw_value_number(a) + rw_value_number(b));
}

static void write_property(run *r, const rw_action *action) {
    rw_property_ref target = action->write.target;
    const rw_entity *entity = entity_of(r, target.object);
    rw_value value = value_of(r, action->write.value);
    if (!entity || !value.type)
        return;
    if (action->kind == RW_ACTION_ADD)
        value = sum(entity->values[target.property], value);
    rw_world_set(&r->scene->world, entity, target.property, value);
}

static void emit(run *r, const rw_action *action) {
    const rw_entity *self = entity_of(r, 0);
    rw_value value = value_of(r, action->emit.value);
    if (self && value.type)
        rw_wiring_emit(r->scene, self, action->emit.output, value, r->context->instigator);
}

static void send_event(run *r, const rw_action *action) {
    rw_players *players = r->context->players;
    rw_player *owner = rw_players_seated(players, r->context->player);
    if (owner || !action->event.to_owner)
        rw_players_event(players, action->event.to_owner ? owner : NULL, action->event.event,
                         value_of(r, action->event.value), r->context->self);
}

/* The value is copied, since a later action may change the property that it came from. */
static void reply(run *r, const rw_action *action) {
    rw_arena *arena = &r->scene->env->scratch;
    rw_value_from_wire(rw_value_to_wire(value_of(r, action->operand), arena), arena, &r->reply);
}

static size_t jobs_to_schedule(const run *r, const rw_action *action) {
    bool counted = action->schedule.count.kind != RW_OPERAND_NONE;
    return counted ? (size_t)int_of(r, action->schedule.count, 0, RW_JOBS_MAX + 1) : 1;
}

static rw_job_def describe_job(const run *r, const rw_action *action, rw_value *arguments) {
    const rw_scene *scene = r->scene;
    const rw_handler_def *handler = &scene->kind->jobs.items[action->schedule.job];
    for (size_t i = 0; i < handler->arguments.count; i++) {
        const rw_argument_def *def = &handler->arguments.items[i];
        rw_value value = value_of(r, action->schedule.arguments.items[i]);
        arguments[i] = rw_value_convert(value.type ? value : def->fallback, def->type);
    }
    const char *name = text_of(r, action->schedule.name);
    rw_job_def job = {
        .handler = action->schedule.job,
        .name = *name ? name : NULL,
        .utc = action->schedule.utc,
        .due_ms = action->schedule.utc ? scene->utc_ms : scene->time_ms,
        .period_ms = int_of(r, action->schedule.every, 0, RW_JOB_DELAY_MS_MAX),
        .entity = r->context->self,
        .player = r->context->player,
        .arguments = arguments,
        .argument_count = handler->arguments.count,
    };
    job.due_ms += action->schedule.after.kind == RW_OPERAND_NONE
                      ? job.period_ms
                      : int_of(r, action->schedule.after, 0, RW_JOB_DELAY_MS_MAX);
    return job;
}

/* The limits are checked again, since an earlier action may have changed what this one reads. */
static void schedule(run *r, const rw_action *action) {
    rw_value arguments[RW_ARGUMENTS_MAX];
    rw_job_def job = describe_job(r, action, arguments);
    size_t count = jobs_to_schedule(r, action);
    if (rw_jobs_refusal(r->scene, count, count * rw_job_bytes(&job)))
        return;
    while (count--)
        rw_jobs_schedule(r->scene, &job);
}

static void cancel(run *r, const rw_action *action) {
    const rw_job *job = rw_jobs_named(r->scene, text_of(r, action->operand));
    if (job)
        rw_jobs_cancel(r->scene, job->id);
}

static void reschedule(run *r, const rw_action *action) {
    const rw_job *job = rw_jobs_named(r->scene, text_of(r, action->reschedule.name));
    if (job)
        rw_jobs_reschedule(r->scene, job->id,
                           int_of(r, action->reschedule.after, 0, RW_JOB_DELAY_MS_MAX));
}

static void remaining(run *r, const rw_action *action) {
    const rw_job *job = rw_jobs_named(r->scene, text_of(r, action->operand));
    r->reply = RW_INT_VALUE(job ? rw_jobs_remaining_ms(r->scene, job) : -1);
}

static void lock(run *r, const rw_action *action) {
    rw_value locked = rw_value_convert(value_of(r, action->operand), RW_TYPE_BOOL);
    rw_players_lock(r->context->players, locked.flag);
}

static void kick(run *r, const rw_action *action) {
    rw_players_kick(r->context->players, int_of(r, action->operand, INT64_MIN, INT64_MAX));
}

static void finish(run *r, const rw_action *action) {
    rw_players_finish(r->context->players, value_of(r, action->operand));
}

static void (*const effects[])(run *r, const rw_action *action) = {
    [RW_ACTION_REQUIRE] = NULL,
    [RW_ACTION_SET] = write_property,
    [RW_ACTION_ADD] = write_property,
    [RW_ACTION_EMIT] = emit,
    [RW_ACTION_EVENT] = send_event,
    [RW_ACTION_REPLY] = reply,
    [RW_ACTION_SCHEDULE] = schedule,
    [RW_ACTION_CANCEL] = cancel,
    [RW_ACTION_RESCHEDULE] = reschedule,
    [RW_ACTION_REMAINING] = remaining,
    [RW_ACTION_LOCK] = lock,
    [RW_ACTION_KICK] = kick,
    [RW_ACTION_FINISH] = finish,
};
_Static_assert(RW_COUNT_OF(effects) == RW_ACTION_COUNT, "one row for each action");

static size_t growth(const run *r, const rw_action *action) {
    const rw_entity *entity = entity_of(r, action->write.target.object);
    rw_value value = value_of(r, action->write.value);
    return entity ? rw_entity_growth(entity, action->write.target.property, value) : 0;
}

static const char *check(const run *r, rw_actions actions) {
    size_t jobs = 0;
    size_t bytes = 0;
    size_t grown = 0;
    RW_EACH (action, actions) {
        if (action->kind == RW_ACTION_REQUIRE && !passes(r, action))
            return action->require.message;
        if (action->kind == RW_ACTION_SET)
            grown += growth(r, action);
        if (action->kind != RW_ACTION_SCHEDULE)
            continue;
        rw_value arguments[RW_ARGUMENTS_MAX];
        rw_job_def job = describe_job(r, action, arguments);
        jobs += jobs_to_schedule(r, action);
        bytes += jobs_to_schedule(r, action) * rw_job_bytes(&job);
    }
    if (!rw_world_has_room(&r->scene->world, grown))
        return RW_WORLD_FULL;
    return rw_jobs_refusal(r->scene, jobs, bytes);
}

const char *rw_actions_refusal(const rw_context *context, rw_actions actions) {
    return check(&(run){context, context->players->scene}, actions);
}

rw_value rw_actions_apply(const rw_context *context, rw_actions actions) {
    run r = {context, context->players->scene};
    RW_EACH (action, actions)
        if (effects[action->kind])
            effects[action->kind](&r, action);
    return r.reply;
}
