#include "rules/rules.h"

#include "behave/behave.h"
#include "rules/actions.h"

void rw_rules_start(rw_players *players) {
    rw_actions_run(&(rw_context){players}, players->scene->kind->start);
}

/* Returns NULL, or else what is wrong with the argument. */
static const char *read_argument(const rw_argument_def *def, const RwClient__Value *wire,
                                 rw_arena *arena, rw_value *value) {
    const char *problem = rw_value_from_wire(wire, arena, value);
    if (problem)
        return problem;
    if (value->type == RW_TYPE_NONE) {
        *value = def->fallback;
        return value->type == RW_TYPE_NONE ? "it is missing" : NULL;
    }
    /* Clients in languages with one kind of number need not tell an int from a float. */
    bool numbers = rw_type_numeric(def->type) && rw_type_numeric(value->type) &&
                   def->type != RW_TYPE_BOOL && value->type != RW_TYPE_BOOL;
    double number = rw_value_number(*value);
    rw_type given = value->type;
    *value = rw_value_convert(*value, def->type);
    if (given != def->type && (!numbers || rw_value_number(*value) != number))
        return rw_arena_format(arena, "it must be of the type %s, not %s", rw_type_names[def->type],
                               rw_type_names[given]);
    if (numbers && (number < def->min || number > def->max))
        return rw_arena_format(arena, "it must be from %g to %g", def->min, def->max);
    return NULL;
}

/* Returns NULL, or else why the command cannot run. */
static const char *check_command(const rw_players *players, const rw_player *sender,
                                 const RwClient__Command *command, rw_value *arguments) {
    const rw_room_kind *kind = players->scene->kind;
    rw_arena *arena = &players->scene->env->scratch;
    if (command->type >= kind->commands.count)
        return rw_arena_format(arena, "there is no command %u", command->type);
    const rw_handler_def *def = &kind->commands.items[command->type];
    if (sender->seat.spectator)
        return "a spectator cannot send commands";
    if (def->host_only && rw_players_host(players) != sender->number)
        return rw_arena_format(arena, "only the host may send %s", def->name);
    if (def->durable && !command->durable_sequence)
        return rw_arena_format(arena, "%s must be sent as a durable command", def->name);
    if (command->n_arguments > def->arguments.count)
        return rw_arena_format(arena, "%s takes at most %zu arguments", def->name,
                               def->arguments.count);
    for (size_t i = 0; i < def->arguments.count; i++) {
        const rw_argument_def *argument = &def->arguments.items[i];
        const RwClient__Value *wire = i < command->n_arguments ? command->arguments[i] : NULL;
        const char *problem = read_argument(argument, wire, arena, &arguments[i]);
        if (problem)
            return rw_arena_format(arena, "the argument %s is wrong: %s", argument->name, problem);
    }
    return NULL;
}

rw_result rw_rules_command(rw_players *players, const rw_player *sender,
                           const RwClient__Command *command) {
    rw_value arguments[RW_ARGUMENTS_MAX];
    const char *problem = check_command(players, sender, command, arguments);
    if (problem)
        return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_REJECTED, problem};
    uint64_t self = sender->seat.entity;
    rw_context context = {players, self, self, sender->number, arguments};
    return rw_actions_run(&context, players->scene->kind->commands.items[command->type].actions);
}

void rw_rules_job(void *user, const rw_job_def *job) {
    rw_players *players = user;
    rw_scene *scene = players->scene;
    if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT) {
        rw_players_seat_due(players, job->player);
    } else if (players->finished) {
        return;
    } else if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR) {
        rw_behave_job(scene, job);
    } else {
        rw_context context = {players, job->entity, job->entity, job->player, job->arguments};
        rw_actions_run(&context, scene->kind->jobs.items[job->handler].actions);
    }
}

void rw_rules_input(void *user, const rw_entity *entity, uint32_t input, rw_value value,
                    const rw_cause *cause) {
    rw_players *players = user;
    if (players->finished)
        return;
    rw_behave_input(players->scene, entity, input, value, cause);
    rw_context context = {players, entity->id, cause->instigator, entity->owner, &value};
    rw_actions_run(&context, entity->prefab->inputs.items[input].actions);
}
