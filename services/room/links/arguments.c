#include "links/arguments.h"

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

const char *rw_arguments_read(const rw_handler_def *handler, RwClient__Value *const *given,
                              size_t count, rw_arena *arena, rw_value *arguments) {
    if (count > handler->arguments.count)
        return rw_arena_format(arena, "%s takes at most %zu arguments", handler->name,
                               handler->arguments.count);
    for (size_t i = 0; i < handler->arguments.count; i++) {
        const rw_argument_def *argument = &handler->arguments.items[i];
        const char *problem =
            read_argument(argument, i < count ? given[i] : NULL, arena, &arguments[i]);
        if (problem)
            return rw_arena_format(arena, "the argument %s is wrong: %s", argument->name, problem);
    }
    return NULL;
}
