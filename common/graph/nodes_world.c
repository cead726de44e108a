/* Nodes that hear what happens in the room, and nodes that act on it. */
#include "graph/nodes_rows.h"

#include <string.h>

static bool given(rw_value name) {
    return name.type == RW_TYPE_TEXT;
}

static void run_happening(rw_node_io *io) {
    io->out[0] = RW_BOOL_VALUE(true);
    io->out[1] = RW_ENTITY_VALUE(io->happening->entity);
}

/* A tag that the file leaves out lets everything pass. */
static bool passes(rw_value tag, rw_tag_names tags) {
    for (size_t i = 0; given(tag) && i < tags.count; i++)
        if (strcmp(tags.items[i], tag.text) == 0)
            return true;
    return !given(tag);
}

static void run_zone(rw_node_io *io) {
    const rw_happening *seen = io->happening;
    if (passes(io->params[0], (rw_tag_names){&seen->zone_name, 1}) &&
        passes(io->params[1], seen->zone_tags) && passes(io->params[2], seen->tags))
        run_happening(io);
}

static void run_cause(rw_node_io *io) {
    io->out[0] = RW_ENTITY_VALUE(io->cause->source);
    io->out[1] = RW_ENTITY_VALUE(io->cause->instigator);
}

static void run_spawn(rw_node_io *io) {
    if (rw_node_fired(io, 0))
        rw_node_effect(io, (rw_effect){RW_EFFECT_SPAWN, .name = io->params[0].text,
                                       .value = io->params[1].flag ? (rw_value){0} : io->in[1]});
}

static const char *const targets[] = {"entity", "self", "source", "instigator", NULL};

/* Aims the effect by the parameters `name`, `tag` and `target`, and by the input `entity`. */
static void act_on_target(rw_node_io *io, const rw_value *params, rw_effect effect) {
    if (!rw_node_fired(io, 0))
        return;
    const uint64_t entities[] = {io->in[1].entity, io->self, io->cause->source,
                                 io->cause->instigator};
    uint64_t entity = entities[params[2].integer];
    if (given(params[0]))
        effect.address = (rw_address){RW_ADDRESS_OBJECT, params[0].text};
    else if (given(params[1]))
        effect.address = (rw_address){RW_ADDRESS_TAG, params[1].text};
    else if (entity)
        effect.address = (rw_address){RW_ADDRESS_ENTITY, .entity = entity};
    else
        return;
    rw_node_effect(io, effect);
}

static void run_release(rw_node_io *io) {
    act_on_target(io, io->params, (rw_effect){RW_EFFECT_RELEASE});
}

static void run_set_property(rw_node_io *io) {
    act_on_target(io, io->params + 1,
                  (rw_effect){RW_EFFECT_SET, .name = io->params[0].text, .value = io->in[0]});
}

static void run_send_event(rw_node_io *io) {
    if (rw_node_fired(io, 0))
        rw_node_effect(
            io, (rw_effect){RW_EFFECT_EVENT, .name = io->params[0].text, .value = io->in[1]});
}

static void run_log(rw_node_io *io) {
    rw_node_effect(io, (rw_effect){RW_EFFECT_LOG, .value = io->in[0],
                                   .name = given(io->params[0]) ? io->params[0].text : NULL});
}

/* clang-format off */
#define WHO .outputs = {PULSE("out"), {"entity", RW_TYPE_ENTITY}}
#define ZONE_PARAMS \
    {"zone", "Only the placed zone of this name.", RW_PARAM_OBJECT}, \
    {"zone_tag", "Only zones with this tag.", RW_PARAM_TAG}, \
    {"tag", "Only visitors with this tag.", RW_PARAM_TAG}
#define TARGET_PARAMS \
    {"name", "Acts on this placed object.", RW_PARAM_OBJECT}, \
    {"tag", "Without `name`, acts on everything with this tag.", RW_PARAM_TAG}, \
    {"target", "Without either: the input `entity`, the graph's own entity, the one at which the " \
     "signal began, or that of the player who caused it.", RW_PARAM_CHOICE, FALLBACK_INT(0), \
     .choices = targets}
/* clang-format on */

static const rw_node_kind rows[] = {
    {"player_joined", "World", "Pulses when a player joins, and emits their entity.", run_happening,
     WHO, .hears = RW_HAPPENING_PLAYER_JOINED},
    {"player_left", "World", "Pulses when a player leaves, and emits the entity that was theirs.",
     run_happening, WHO, .hears = RW_HAPPENING_PLAYER_LEFT},
    {"zone_entered", "World",
     "Pulses when something enters a zone, and emits it. A prefab's graph hears only its own zone.",
     run_zone, WHO, .params = {ZONE_PARAMS}, .hears = RW_HAPPENING_ZONE_ENTERED},
    {"zone_exited", "World",
     "Pulses when something exits a zone, and emits it. A prefab's graph hears only its own zone.",
     run_zone, WHO, .params = {ZONE_PARAMS}, .hears = RW_HAPPENING_ZONE_EXITED},
    {"cause", "World",
     "On each trigger, emits the entity at which the signal began, and that of the player who "
     "caused it.",
     run_cause, .inputs = {TRIGGER("in")},
     .outputs = {{"source", RW_TYPE_ENTITY}, {"instigator", RW_TYPE_ENTITY}}},
    {"spawn", "World", "Spawns a prefab on each trigger.", run_spawn,
     .inputs = {TRIGGER("in"), {"position", RW_TYPE_VEC3}},
     .params = {{"prefab", "What it spawns.", RW_PARAM_PREFAB, .required = true},
                {"at_source", "Spawns where the signal began, and not at `position`.",
                 RW_PARAM_VALUE, RW_TYPE_BOOL, FALLBACK_BOOL(false)}}},
    {"release", "World", "Takes entities out of the room on each trigger.", run_release,
     .inputs = {TRIGGER("in"), {"entity", RW_TYPE_ENTITY}}, .params = {TARGET_PARAMS}},
    {"set_property", "World", "Writes each value to a property of entities.", run_set_property,
     .inputs = {{"in", RW_TYPE_ANY}, {"entity", RW_TYPE_ENTITY}},
     .params = {{"property", "The property.", RW_PARAM_PROPERTY, .required = true}, TARGET_PARAMS}},
    {"send_event", "World",
     "Sends an event to the clients on each trigger, with `value` if it has one.", run_send_event,
     .inputs = {TRIGGER("in"), {"value", RW_TYPE_ANY}},
     .params = {{"event", "The event.", RW_PARAM_EVENT, .required = true}}},
    {"log", "World", "Writes each value to the room's log.", run_log,
     .inputs = {{"in", RW_TYPE_ANY}},
     .params = {{"message", "Written beside the value.", RW_PARAM_VALUE, RW_TYPE_TEXT}}},
};

const rw_node_rows rw_world_nodes = {rows, RW_COUNT_OF(rows)};
