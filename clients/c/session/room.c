/* The seat: what a frame means for it, who else is there, and the player's controls. */
#include "base/memory.h"
#include "session/session.h"

#include <float.h>
#include <math.h>

_Static_assert(sizeof(roomwire_value) == sizeof(rw_value) &&
                   offsetof(roomwire_value, as.list.count) == offsetof(rw_value, list.count) &&
                   (int)ROOMWIRE_TYPE_LIST == RW_TYPE_LIST,
               "a public value is laid out as ours, so a list's items can be lent as they are");

roomwire_value rw_value_lend(rw_value value) {
    roomwire_value lent;
    memcpy(&lent, &value, sizeof lent);
    return lent;
}

rw_value rw_room_value(roomwire_client *client, const RwClient__Value *wire) {
    rw_value value;
    const char *problem = rw_value_from_wire(wire, &client->incoming, &value);
    if (problem)
        rw_session_fail(client, "the server broke the protocol: %s", problem);
    return value;
}

const RwClient__Schema *rw_room_schema(const roomwire_client *client) {
    return client->view->joined ? client->view->joined->schema : NULL;
}

const char *rw_room_team(const roomwire_client *client, uint32_t team) {
    return team ? roomwire_schema_name(client, ROOMWIRE_NAMES_TEAMS, team - 1) : NULL;
}

static roomwire_player lend_player(const roomwire_client *client, const rw_replica_player *player) {
    return (roomwire_player){.number = player->number,
                             .name = player->name,
                             .team = rw_room_team(client, player->team),
                             .entity = player->entity,
                             .spectator = player->spectator,
                             .away = player->presence == RW_CLIENT__PRESENCE__PRESENCE_AWAY,
                             .left = player->presence == RW_CLIENT__PRESENCE__PRESENCE_LEFT};
}

static void report_player(roomwire_client *client, const rw_replica_player *player) {
    roomwire_player lent = lend_player(client, player);
    rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_PLAYER, .player = &lent});
}

static void report_players(roomwire_client *client, RwClient__Player *const *wire, size_t count) {
    for (size_t i = 0; i < count; i++)
        report_player(client,
                      &(rw_replica_player){wire[i]->number, wire[i]->team, (char *)wire[i]->name,
                                           wire[i]->presence, wire[i]->spectator, wire[i]->entity});
}

/* A Joined replaces the list, and does not name those who left in the meantime. */
static void report_missing(roomwire_client *client, const RwClient__Joined *joined) {
    rw_map staying = {0};
    for (size_t i = 0; i < joined->n_players; i++)
        rw_map_put(&staying, joined->players[i]->number + 1ULL, joined->players[i]);
    for (size_t i = 0; i < client->view->player_count; i++) {
        rw_replica_player player = *rw_replica_player_at(client->replica, i);
        player.presence = RW_CLIENT__PRESENCE__PRESENCE_LEFT;
        if (!rw_map_get(&staying, player.number + 1ULL))
            report_player(client, &player);
    }
    rw_map_free(&staying);
}

static void report_event(roomwire_client *client, const RwClient__Event *wire) {
    const char *name = roomwire_schema_name(client, ROOMWIRE_NAMES_EVENTS, wire->type);
    rw_value value = rw_room_value(client, wire->value);
    if (!name)
        rw_session_fail(client, "the server broke the protocol: an event is not in the schema");
    if (!client->failed)
        rw_session_emit(client,
                        (roomwire_event){ROOMWIRE_EVENT_GAME, .id = wire->entity, .name = name,
                                         .value = rw_value_lend(value),
                                         .entity = roomwire_find_entity(client, wire->entity)});
}

static bool apply_to_replica(roomwire_client *client, const RwClient__ServerFrame *frame) {
    /* The rest of the frame needs the schema, which a Left would take away. */
    RwClient__ServerFrame staying = *frame;
    staying.left = NULL;
    rw_replica_result result = rw_replica_apply(client->replica, &staying);
    if (result == RW_REPLICA_MALFORMED)
        rw_session_fail(client, "the server broke the protocol: %s",
                        rw_replica_problem(client->replica));
    else if (result != RW_REPLICA_OK)
        client->resync_due_us = 0;
    return !client->failed;
}

static void follow(roomwire_client *client, const RwClient__ServerFrame *frame) {
    const RwClient__Joined *joined = frame->joined;
    bool again = client->seated;
    bool updated = again && joined && joined->schema &&
                   strcmp(joined->schema->pack, rw_room_schema(client)->pack) != 0;
    if (updated)
        rw_entities_outdate(client);
    if (frame->delta && frame->delta->baseline == 0)
        rw_entities_before_snapshot(client, frame->delta);
    if (joined)
        report_missing(client, joined);
    bool was_locked = client->view->locked;
    uint32_t last_host = client->view->host;
    bool applied = apply_to_replica(client, frame);
    client->seated = client->view->joined != NULL;
    if (!applied)
        return;
    if (joined) {
        rw_requests_end(client, RW_CLIENT__CLIENT_FRAME__BODY_JOIN);
        rw_commands_joined(client, joined->last_durable);
        client->input_changed = client->controls.count > 0;
        rw_session_emit(client,
                        (roomwire_event){again ? ROOMWIRE_EVENT_REJOINED : ROOMWIRE_EVENT_JOINED,
                                         .name = joined->room});
        report_players(client, joined->players, joined->n_players);
    }
    if (again && (was_locked != client->view->locked || last_host != client->view->host))
        rw_session_emit(client, (roomwire_event){.type = ROOMWIRE_EVENT_STATUS});
    report_players(client, frame->players, frame->n_players);
    if (frame->delta)
        rw_entities_follow(client, updated ? ROOMWIRE_CAUSE_UPDATE : ROOMWIRE_CAUSE_VIEW);
    for (size_t i = 0; i < frame->n_events; i++)
        report_event(client, frame->events[i]);
    for (size_t i = 0; i < frame->n_replies; i++)
        rw_commands_reply(client, frame->replies[i]);
    rw_chunks_announce(client);
}

void rw_room_apply(roomwire_client *client, const RwClient__ServerFrame *frame) {
    bool joining = client->request == RW_CLIENT__CLIENT_FRAME__BODY_JOIN && client->request_sent;
    if (client->seated || (joining && frame->joined))
        follow(client, frame);
    if (frame->left && (client->seated || joining))
        rw_room_end(client, (int)frame->left->reason, frame->left->message,
                    rw_room_value(client, frame->left->result));
}

void rw_room_free(roomwire_client *client) {
    RW_EACH (control, client->controls)
        free(control->name);
    RW_FREE(client->controls);
}

void rw_room_end(roomwire_client *client, int reason, const char *message, rw_value result) {
    client->seated = client->input_changed = false;
    client->input_sequence = 0;
    client->epoch = 0;
    rw_requests_end(client, RW_CLIENT__CLIENT_FRAME__BODY_JOIN);
    rw_requests_end(client, RW_CLIENT__CLIENT_FRAME__BODY_LEAVE);
    rw_commands_lost(client, true);
    rw_replica_clear(client->replica);
    rw_room_free(client);
    rw_session_emit(client, (roomwire_event){ROOMWIRE_EVENT_LEFT, .code = reason,
                                             .message = message, .value = rw_value_lend(result)});
}

static rw_control *find_control(const roomwire_client *client, const char *name) {
    RW_EACH (control, client->controls)
        if (strcmp(control->name, name) == 0)
            return control;
    return NULL;
}

bool roomwire_set_input(roomwire_client *client, const char *control, double value) {
    const RwClient__Schema *schema = rw_room_schema(client);
    if (!client->seated || !schema)
        return rw_session_refuse(client, "the client is in no room");
    size_t at = 0;
    while (at < schema->n_controls && strcmp(schema->controls[at]->name, control) != 0)
        at++;
    if (at == schema->n_controls)
        return rw_session_refuse(client, "the room has no control \"%s\"", control);
    if (!(fabs(value) <= FLT_MAX))
        return rw_session_refuse(client, "the value of \"%s\" is not finite", control);
    if (!find_control(client, control))
        RW_PUSH(client->controls, (rw_control){rw_strdup(control), NAN});
    rw_control *held = find_control(client, control);
    client->input_changed |= held->value != (float)value;
    held->value = (float)value;
    return true;
}

/* Controls are kept by name, since an update of the game may reorder them. One that was never set
 * is sent as the property of that name has it, or as 0. */
static void send_input(roomwire_client *client, const RwClient__Schema *schema) {
    float values[RW_SESSION_CONTROLS_MAX];
    RwClient__Input input = RW_CLIENT__INPUT__INIT;
    input.sequence = ++client->input_sequence;
    input.values = values;
    const rw_replica_entity *own = rw_replica_own_entity(client->replica);
    for (size_t i = 0; i < RW_MIN(schema->n_controls, RW_COUNT_OF(values)); i++) {
        const rw_control *control = find_control(client, schema->controls[i]->name);
        const rw_value *now = rw_replica_property(own, schema->controls[i]->name);
        values[i] = control ? control->value : now ? (float)rw_value_number(*now) : 0;
        if (control)
            input.n_values = i + 1;
    }
    rw_session_send(client, RW_LINK_FRAME(INPUT, input, &input));
}

void rw_room_step(roomwire_client *client) {
    const RwClient__Schema *schema = rw_room_schema(client);
    if (!schema)
        return;
    if (!client->view->synced && client->resync_due_us <= client->now_us) {
        client->resync_due_us = client->now_us + RW_LINK_RESYNC_US;
        RwClient__Resync resync = RW_CLIENT__RESYNC__INIT;
        rw_session_send(client, RW_LINK_FRAME(RESYNC, resync, &resync));
    }
    if (client->input_changed && client->input_due_us <= client->now_us) {
        client->input_changed = false;
        client->input_due_us = client->now_us + 1000LL * schema->tick_ms;
        send_input(client, schema);
    }
}

const roomwire_room *roomwire_current_room(roomwire_client *client) {
    const rw_replica_state *view = client->view;
    const RwClient__Joined *joined = view->joined;
    if (!joined)
        return NULL;
    client->lent_room = (roomwire_room){.game = joined->game,
                                        .kind = joined->kind,
                                        .name = joined->room,
                                        .invite = joined->invite,
                                        .pack = joined->schema->pack,
                                        .player = joined->player,
                                        .host = view->host,
                                        .locked = view->locked,
                                        .tick_ms = joined->schema->tick_ms,
                                        .tick = view->tick,
                                        .time_ms = view->time_ms};
    return &client->lent_room;
}

static const roomwire_player *keep_player(roomwire_client *client,
                                          const rw_replica_player *player) {
    if (!player)
        return NULL;
    client->lent_player = lend_player(client, player);
    return &client->lent_player;
}

const roomwire_player *roomwire_player_at(roomwire_client *client, size_t index) {
    return keep_player(client, rw_replica_player_at(client->replica, index));
}

const roomwire_player *roomwire_find_player(roomwire_client *client, uint32_t number) {
    return keep_player(client, rw_replica_player_by_number(client->replica, number));
}

const char *roomwire_schema_name(const roomwire_client *client, roomwire_names list, size_t index) {
    const RwClient__Schema *schema = rw_room_schema(client);
    if (!schema)
        return NULL;
    const RwClient__TerrainInfo *terrain = schema->terrain;
    switch (list) {
    case ROOMWIRE_NAMES_PREFABS:
        return index < schema->n_prefabs ? schema->prefabs[index]->name : NULL;
    case ROOMWIRE_NAMES_COMMANDS:
        return index < schema->n_commands ? schema->commands[index]->name : NULL;
    case ROOMWIRE_NAMES_EVENTS:
        return index < schema->n_events ? schema->events[index] : NULL;
    case ROOMWIRE_NAMES_CONTROLS:
        return index < schema->n_controls ? schema->controls[index]->name : NULL;
    case ROOMWIRE_NAMES_TEAMS:
        return index < schema->n_teams ? schema->teams[index] : NULL;
    case ROOMWIRE_NAMES_MATERIALS:
        return terrain && index < terrain->n_materials ? terrain->materials[index]->name : NULL;
    case ROOMWIRE_NAMES_PROPS:
        return terrain && index < terrain->n_props ? terrain->props[index]->name : NULL;
    default:
        return NULL;
    }
}
