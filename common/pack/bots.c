/* The pack's `bots`: how `roomwire bots` plays the game. */
#include "pack/loader.h"

#include "wire/wire.h"

static uint32_t load_period(rw_loader *loader, const rw_yaml *node, int64_t usual_ms) {
    rw_yaml_duration(node, 1, RW_HOUR_MS, &usual_ms, loader->problems);
    return (uint32_t)usual_ms;
}

/* NULL after reporting why, here or where the player is declared. */
static const rw_property_def *find_property(rw_loader *loader, const rw_yaml *name,
                                            const rw_room_kind *kind) {
    if (name && !kind->player)
        rw_problem_at(loader->problems, name, "room kind \"%s\" has no `player` to hold \"%s\"",
                      kind->name, name->text);
    const rw_prefab *prefab = kind->player ? kind->player->prefab : NULL;
    if (!prefab)
        return NULL;
    uint32_t index = rw_load_property(loader, name, prefab);
    return index == RW_NO_INDEX ? NULL : &prefab->properties.items[index];
}

static bool is_control(const rw_prefab *prefab, const rw_property_def *property) {
    RW_EACH (index, prefab->controls)
        if (&prefab->properties.items[*index] == property)
            return true;
    return false;
}

static void load_control(rw_loader *loader, const rw_yaml *map, const rw_room_kind *kind,
                         RwClient__BotControl *control) {
    rw_yaml_keys(map, RW_KEYS("min", "max", "every"), loader->problems);
    control->name = map->key->text;
    control->every_ms = load_period(loader, rw_yaml_get(map, "every"), 1000);
    const rw_property_def *property = find_property(loader, map->key, kind);
    if (!property)
        return;
    if (!is_control(kind->player->prefab, property))
        rw_problem_at(loader->problems, map->key, "property \"%s\" lacks `control: true`",
                      property->name);
    control->min = property->min;
    control->max = property->max;
    rw_yaml_float(rw_yaml_get(map, "min"), control->min, control->max, &control->min,
                  loader->problems);
    rw_yaml_float(rw_yaml_get(map, "max"), control->min, control->max, &control->max,
                  loader->problems);
}

static void load_arguments(rw_loader *loader, const rw_yaml *map, const rw_handler_def *handler,
                           RwClient__BotCommand *command) {
    const rw_yaml **given = rw_load_with(loader, map, handler);
    command->n_arguments = handler->arguments.count;
    command->arguments = RW_ARENA_NEW(loader->arena, RwClient__Value *, command->n_arguments);
    for (size_t i = 0; i < command->n_arguments; i++) {
        const rw_argument_def *argument = &handler->arguments.items[i];
        rw_value value = argument->fallback;
        rw_load_value(loader, given[i], argument->type, argument->min, argument->max, &value);
        command->arguments[i] = rw_value_to_wire(value, loader->arena);
    }
}

static RwClient__BotCommand *load_command(rw_loader *loader, const rw_yaml *name,
                                          const rw_yaml *map, const rw_room_kind *kind,
                                          bool durable) {
    RwClient__BotCommand *command = rw_wire_new(&rw_client__bot_command__descriptor, loader->arena);
    command->every_ms = load_period(loader, rw_yaml_get(map, "every"), durable ? 200 : 1000);
    uint32_t index = RW_LOAD_INDEX(loader, name, "command", kind->commands);
    if (index == RW_NO_INDEX)
        return command;
    const rw_handler_def *handler = &kind->commands.items[index];
    if (handler->durable != durable)
        rw_problem_at(loader->problems, name, "command \"%s\" %s", handler->name,
                      durable ? "lacks `durable: true`"
                              : "is durable, so bots send it only as their `durable` command");
    command->name = handler->name;
    load_arguments(loader, map, handler, command);
    return command;
}

static void load_durable(rw_loader *loader, const rw_yaml *map, const rw_room_kind *kind,
                         RwClient__BotPlan *plan) {
    if (!rw_yaml_keys(map, RW_KEYS("command", "counter", "every", "with"), loader->problems))
        return;
    plan->durable =
        load_command(loader, rw_yaml_require(map, "command", loader->problems), map, kind, true);
    const rw_yaml *name = rw_yaml_require(map, "counter", loader->problems);
    const rw_property_def *counter = find_property(loader, name, kind);
    if (!counter || counter->type == RW_TYPE_NONE)
        return;
    if (counter->type != RW_TYPE_INT || counter->visibility == RW_VISIBLE_SERVER)
        rw_problem_at(loader->problems, name, "the counter must be an int that its owner can see");
    plan->counter = counter->name;
}

/* The first kind, unless the map names another. NULL after a problem. */
static const rw_room_kind *find_kind(rw_loader *loader, const rw_yaml *map) {
    const rw_pack *pack = loader->pack;
    const rw_yaml *name = rw_yaml_get(map, "room");
    uint32_t index = name ? RW_LOAD_INDEX(loader, name, "room kind", pack->kinds) : 0;
    if (index >= pack->kinds.count)
        return NULL;
    const rw_room_kind *kind = &pack->kinds.items[index];
    if (!kind->seats)
        rw_problem_at(loader->problems, name ? name : map->key,
                      "room kind \"%s\" has no seats for bots", kind->name);
    return kind;
}

RwClient__BotPlan *rw_load_bots(rw_loader *loader, const rw_yaml *map) {
    if (!rw_yaml_keys(map, RW_KEYS("room", "input_every", "controls", "commands", "durable"),
                      loader->problems))
        return NULL;
    const rw_room_kind *kind = find_kind(loader, map);
    if (!kind)
        return NULL;
    RwClient__BotPlan *plan = rw_wire_new(&rw_client__bot_plan__descriptor, loader->arena);
    plan->kind = kind->name;
    plan->input_every_ms = load_period(loader, rw_yaml_get(map, "input_every"), 100);

    const rw_yaml *controls = rw_yaml_get(map, "controls");
    plan->n_controls = rw_load_count(loader, controls, RW_YAML_MAP, RW_PROPERTIES_MAX);
    plan->controls =
        rw_wire_array(&rw_client__bot_control__descriptor, plan->n_controls, loader->arena);
    for (size_t i = 0; i < plan->n_controls; i++)
        load_control(loader, &controls->items[i], kind, plan->controls[i]);

    const rw_yaml *commands = rw_yaml_get(map, "commands");
    plan->n_commands = rw_load_count(loader, commands, RW_YAML_MAP, RW_NAMES_MAX);
    plan->commands = RW_ARENA_NEW(loader->arena, RwClient__BotCommand *, plan->n_commands);
    for (size_t i = 0; i < plan->n_commands; i++) {
        const rw_yaml *node = &commands->items[i];
        rw_yaml_keys(node, RW_KEYS("every", "with"), loader->problems);
        plan->commands[i] = load_command(loader, node->key, node, kind, false);
    }
    load_durable(loader, rw_yaml_get(map, "durable"), kind, plan);
    return plan;
}
