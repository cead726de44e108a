#include "links/outbox_arguments.h"

#include "rules/arguments.h"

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
