/* Whether a player may send a command. */
#include "rules/rules.h"

#include "rules/arguments.h"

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
    if (def->by == RW_BY_SERVER)
        return rw_arena_format(arena, "a player cannot send %s", def->name);
    if (def->by == RW_BY_HOST && rw_players_host(players) != sender->number)
        return rw_arena_format(arena, "only the host may send %s", def->name);
    if (def->durable && !command->durable_sequence)
        return rw_arena_format(arena, "%s must be sent as a durable command", def->name);
    return rw_arguments_read(def, command->arguments, command->n_arguments, arena, arguments);
}

rw_result rw_rules_command(rw_players *players, const rw_player *sender,
                           const RwClient__Command *command) {
    rw_value arguments[RW_ARGUMENTS_MAX];
    const char *problem = check_command(players, sender, command, arguments);
    if (problem)
        return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_REJECTED, problem};
    const rw_handler_def *def = &players->scene->kind->commands.items[command->type];
    return rw_rules_run(players, def, sender, NULL, arguments);
}
