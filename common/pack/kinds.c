/* Room kinds: seats, periods, commands, jobs and the graph. */
#include "pack/loader.h"

#include "base/assert.h"

#include <inttypes.h>

enum {
    USUAL_SEATS = 16,
    USUAL_PERIOD_MS = 50,
    PERIOD_MS_MIN = 5,
    PERIOD_MS_MAX = 10000,
    USUAL_RECORD_MIB = 16,
    RECORD_MIB_MAX = 64,
};

/* The divisor of the flush period that is nearest to the usual tick, by ratio. */
static int64_t tick_for(int64_t flush_ms) {
    int64_t best = flush_ms;
    for (int64_t tick = flush_ms - 1; tick >= PERIOD_MS_MIN; tick--)
        if (flush_ms % tick == 0 && tick * best > (int64_t)USUAL_PERIOD_MS * USUAL_PERIOD_MS)
            best = tick;
    return best;
}

static void load_periods(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    rw_problems *problems = loader->problems;
    const rw_yaml *flush = rw_yaml_get(map, "flush");
    kind->flush_ms = USUAL_PERIOD_MS;
    bool has_flush =
        rw_yaml_duration(flush, PERIOD_MS_MIN, PERIOD_MS_MAX, &kind->flush_ms, problems);
    if (!rw_yaml_duration(rw_yaml_get(map, "tick"), PERIOD_MS_MIN, PERIOD_MS_MAX, &kind->tick_ms,
                          problems))
        kind->tick_ms = tick_for(kind->flush_ms);
    else if (!has_flush)
        kind->flush_ms = RW_MAX(USUAL_PERIOD_MS / kind->tick_ms, 1) * kind->tick_ms;
    else if (kind->flush_ms % kind->tick_ms)
        rw_problem_at(problems, flush,
                      "flush (%" PRId64 "ms) must be a whole number of ticks (%" PRId64 "ms)",
                      kind->flush_ms, kind->tick_ms);

    kind->checkpoint_ms = 1000;
    rw_yaml_duration(rw_yaml_get(map, "checkpoint"), USUAL_PERIOD_MS, RW_HOUR_MS,
                     &kind->checkpoint_ms, problems);
    kind->seat_grace_ms = 30000;
    rw_yaml_duration(rw_yaml_get(map, "seat_grace"), 0, RW_JOB_DELAY_MS_MAX, &kind->seat_grace_ms,
                     problems);
}

static void load_persistence(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    const rw_yaml *persistent = rw_yaml_get(map, "persistent");
    rw_yaml_bool(rw_yaml_get(map, "autostart"), &kind->autostart, loader->problems);
    kind->persistent = kind->autostart;
    rw_yaml_bool(persistent, &kind->persistent, loader->problems);
    if (kind->autostart && !kind->persistent)
        rw_problem_at(loader->problems, persistent,
                      "a room that autostarts has no players at first, so it must be persistent");
}

static void load_recording(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    bool record = false;
    uint32_t mib = USUAL_RECORD_MIB;
    rw_yaml_bool(rw_yaml_get(map, "record"), &record, loader->problems);
    rw_load_uint(loader, rw_yaml_get(map, "record_mib"), 1, RECORD_MIB_MAX, &mib);
    kind->record_bytes = record ? (size_t)mib << 20 : 0;
}

static void load_seats(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    const rw_yaml *seats = rw_yaml_get(map, "seats"), *teams = rw_yaml_get(map, "teams");
    kind->seats = USUAL_SEATS;
    rw_load_uint(loader, seats, 0, RW_SEATS_MAX, &kind->seats);
    rw_load_uint(loader, rw_yaml_get(map, "spectators"), 0, RW_SEATS_MAX, &kind->spectators);
    kind->teams.items = rw_load_names(loader, teams, &kind->teams.count);
    if (!kind->seats && !kind->persistent)
        rw_problem_at(
            loader->problems, seats,
            "a room with no seats would end at once; give it seats, or `autostart: true`");
    if (kind->teams.count > kind->seats)
        rw_problem_at(loader->problems, teams, "%zu teams cannot share %u seats", kind->teams.count,
                      kind->seats);
}

static void load_arguments(rw_loader *loader, const rw_yaml *map, rw_handler_def *handler) {
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_ARGUMENTS_MAX);
    rw_argument_def *arguments = RW_ARENA_NEW(loader->arena, rw_argument_def, count);
    for (size_t i = 0; i < count; i++) {
        const rw_yaml *node = &map->items[i], *fallback = rw_yaml_get(node, "default");
        rw_argument_def *argument = &arguments[i];
        argument->name = rw_load_name(loader, node->key);
        rw_yaml_type(rw_load_main(loader, node, RW_KEYS("type", "default", "min", "max")),
                     &argument->type, loader->problems);
        rw_load_range(loader, node, argument->type, &argument->min, &argument->max);
        if (fallback && !rw_load_value(loader, fallback, argument->type, argument->min,
                                       argument->max, &argument->fallback))
            argument->type = RW_TYPE_NONE;
    }
    handler->arguments.items = arguments;
    handler->arguments.count = count;
}

/* All but the actions, which may name a job that is declared further down. */
static rw_handler_def *declare_handlers(rw_loader *loader, const rw_yaml *map, bool commands,
                                        size_t *count) {
    *count = rw_load_count(loader, map, RW_YAML_MAP, RW_NAMES_MAX);
    rw_handler_def *handlers = RW_ARENA_NEW(loader->arena, rw_handler_def, *count);
    for (size_t i = 0; i < *count; i++) {
        const rw_yaml *node = &map->items[i];
        handlers[i].name = rw_load_name(loader, node->key);
        rw_yaml_keys(node,
                     commands ? RW_KEYS("args", "durable", "by", "do") : RW_KEYS("args", "do"),
                     loader->problems);
        load_arguments(loader, rw_yaml_get(node, "args"), &handlers[i]);
        if (!commands)
            continue;
        size_t sender = 0;
        rw_yaml_bool(rw_yaml_get(node, "durable"), &handlers[i].durable, loader->problems);
        rw_yaml_choice(rw_yaml_get(node, "by"), "sender", RW_KEYS("player", "host", "server"), 3,
                       &sender, loader->problems);
        handlers[i].by = (rw_command_sender)sender;
    }
    return handlers;
}

static void define_handlers(rw_loader *loader, const rw_yaml *map, rw_handler_def *handlers,
                            size_t count, rw_scope scope) {
    for (size_t i = 0; i < count; i++) {
        scope.arguments.items = handlers[i].arguments.items;
        scope.arguments.count = handlers[i].arguments.count;
        handlers[i].actions = rw_load_actions(loader, rw_yaml_get(&map->items[i], "do"), &scope);
    }
}

static void load_rules(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    const rw_yaml *command_map = rw_yaml_get(map, "commands"), *job_map = rw_yaml_get(map, "jobs");
    rw_handler_def *commands = declare_handlers(loader, command_map, true, &kind->commands.count);
    rw_handler_def *jobs = declare_handlers(loader, job_map, false, &kind->jobs.count);
    kind->commands.items = commands;
    kind->jobs.items = jobs;

    rw_scope scope = {.place = RW_IN_START, .kind = kind};
    kind->start = rw_load_actions(loader, rw_yaml_get(map, "start"), &scope);
    scope.self = kind->player ? kind->player->prefab : NULL;
    scope.self_unknown = kind->player && !scope.self;
    scope.place = RW_IN_COMMAND;
    define_handlers(loader, command_map, commands, kind->commands.count, scope);
    scope.place = RW_IN_JOB;
    define_handlers(loader, job_map, jobs, kind->jobs.count, scope);
}

static void load_kind(rw_loader *loader, const rw_yaml *map, rw_room_kind *kind) {
    kind->name = rw_load_name(loader, map->key);
    rw_yaml_keys(map,
                 RW_KEYS("seats", "spectators", "teams", "tick", "flush", "checkpoint",
                         "seat_grace", "persistent", "autostart", "interest", "precision", "player",
                         "objects", "commands", "jobs", "start", "graph", "script", "record",
                         "record_mib"),
                 loader->problems);
    kind->script = rw_load_script_name(loader, map);
    load_periods(loader, map, kind);
    load_persistence(loader, map, kind);
    load_seats(loader, map, kind);
    load_recording(loader, map, kind);
    rw_yaml_float(rw_yaml_get(map, "interest"), 0, RW_WORLD_EDGE_M, &kind->interest_m,
                  loader->problems);
    kind->schema = rw_load_precision(loader, rw_yaml_get(map, "precision"));

    size_t problems_before = loader->problems->count;
    rw_load_placements(loader, map, kind);
    bool wirable = loader->prefabs_sound && rw_load_clean(loader, problems_before);
    load_rules(loader, map, kind);
    const rw_graph_file *graph = rw_load_graph_file(loader, rw_yaml_get(map, "graph"));
    if (graph && wirable)
        rw_load_room_graph(loader, graph, kind);
}

void rw_load_kinds(rw_loader *loader, const rw_yaml *map) {
    size_t problems_before = loader->problems->count;
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, RW_KINDS_MAX);
    if (map && !count && rw_load_clean(loader, problems_before))
        rw_problem_at(loader->problems, map->key, "a game needs at least one kind of room");
    rw_room_kind *kinds = RW_ARENA_NEW(loader->arena, rw_room_kind, count);
    loader->pack->kinds.items = kinds;
    loader->pack->kinds.count = count;
    for (uint32_t i = 0; i < count; i++) {
        kinds[i].index = i;
        load_kind(loader, &map->items[i], &kinds[i]);
    }
}
