#include "players.h"

#include "connection.h"
#include "deeds.h"
#include "saved.h"
#include "versions.h"
#include "views.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PLAYERS_MAX = 6,
    FLOOD_COMMANDS = 300, /* more than a gateway or a room will hold */
};

#define THINK_US (100 * RW_MS)

/* A durable command that has no answer yet. */
typedef struct {
    uint64_t id;
    int64_t deed;  /* or 0, for a mine */
    uint64_t mine; /* the one to release, or 0 to spawn one */
    bool stale;    /* that mine's release has been acknowledged already */
} request;

typedef struct {
    connection link;
    char room[ROOM_NAME_BYTES];
    RW_VEC(request) requests;
    int64_t idle_until_us, deaf_until_us, offline_until_us;
    bool flooded;
    bool twin; /* under faults, it is the first player's account on another device */

    /* Since it joined. */
    int64_t last_plant, last_deposit;
    uint64_t mine, released_mine;
    bool acknowledged, settled;
} player;

static player players[PLAYERS_MAX];
static size_t player_count;
static players_mode mode;
/* Chances for each thought, which differ from seed to seed. */
static double deed_chance, trouble_chance;

static bool in_farm(const player *p) {
    return strncmp(p->room, "farm-", strlen("farm-")) == 0;
}

static void answer_mine(player *p, request asked, const roomwire_event *event) {
    if (event->code != ROOMWIRE_OUTCOME_DONE) {
        sim_count("released ids tried by players",
                  asked.stale && event->code == ROOMWIRE_OUTCOME_REJECTED);
    } else if (asked.stale) {
        sim_fail("released-id", "%s released the mine %" PRIu64 " twice", p->link.name, asked.mine);
    } else if (asked.mine) {
        p->released_mine = asked.mine;
    } else if (event->value.type == ROOMWIRE_TYPE_ENTITY && saved_entity(event->value.as.entity)) {
        p->mine = event->value.as.entity;
    } else {
        sim_fail("durable-once", "%s was given a mine that no checkpoint has", p->link.name);
    }
}

static void take_reply(player *p, const roomwire_event *event) {
    size_t at = 0;
    while (at < p->requests.count && p->requests.items[at].id != event->id)
        at++;
    if (at == p->requests.count)
        return;
    request asked = p->requests.items[at];
    RW_ERASE(p->requests, at, 1);
    sim_trace("%s: deed %" PRId64 " has the outcome %d %s", p->link.name, asked.deed, event->code,
              event->message);
    if (!asked.deed) {
        answer_mine(p, asked, event);
    } else if (event->code == ROOMWIRE_OUTCOME_DONE) {
        deeds_acknowledged(asked.deed, event->value.as.integer);
        p->acknowledged = true;
        p->settled = asked.deed == p->last_deposit;
    } else if (event->code == ROOMWIRE_OUTCOME_REJECTED) {
        deeds_rejected(asked.deed);
    }
}

static void take_left(player *p, const roomwire_event *event) {
    sim_trace("%s has left %s for reason %d %s", p->link.name, p->room, event->code,
              event->message);
    if (event->code == ROOMWIRE_LEFT_FINISHED && event->value.type == ROOMWIRE_TYPE_INT) {
        if (!saved_finished(p->room, event->value.as.integer))
            sim_fail("durable-once", "%s heard a result of %s that is not saved", p->link.name,
                     p->room);
        sim_count("results heard", 1);
    }
    p->idle_until_us = sim_now_us() + sim_between(0, 3 * RW_SECOND);
}

static void take_event(roomwire_client *client, const roomwire_event *event, void *user) {
    player *p = user;
    if (event->type == ROOMWIRE_EVENT_JOINED) {
        sim_trace("%s has joined %s", p->link.name, event->name);
        snprintf(p->room, sizeof p->room, "%s", event->name);
        p->last_plant = 0;
        p->mine = p->released_mine = 0;
        p->acknowledged = p->settled = false;
    } else if (event->type == ROOMWIRE_EVENT_REJOINED) {
        sim_trace("%s has rejoined %s, after durable command %" PRIu64, p->link.name, event->name,
                  client->view->joined->last_durable);
        sim_count("rejoins with durable commands unanswered", p->requests.count > 0);
    } else if (event->type == ROOMWIRE_EVENT_REPLY) {
        take_reply(p, event);
    } else if (event->type == ROOMWIRE_EVENT_LEFT) {
        take_left(p, event);
    } else if (event->type == ROOMWIRE_EVENT_CHUNK) {
        const roomwire_chunk_info *chunk = roomwire_chunk_describe(event->chunk);
        views_check_chunk(p->link.name, client->replica, chunk->x, chunk->z);
    } else if (event->type == ROOMWIRE_EVENT_ERROR || event->type == ROOMWIRE_EVENT_STATE) {
        sim_trace("%s: %s %d %s", p->link.name,
                  event->type == ROOMWIRE_EVENT_ERROR ? "error" : "state", event->code,
                  event->message);
    }
}

/* A deed with no argument is given -1. */
static int64_t ask(player *p, deed_kind kind, int64_t argument, bool durable) {
    int64_t deed = deeds_begin(kind, p->room, argument);
    const roomwire_value arguments[] = {{ROOMWIRE_TYPE_INT, .as.integer = deed},
                                        {ROOMWIRE_TYPE_INT, .as.integer = argument}};
    uint64_t id = roomwire_command(p->link.client, deed_commands[kind], arguments,
                                   argument < 0 ? 1 : 2, durable ? ROOMWIRE_DURABLE : 0);
    sim_trace("%s asks for it%s", p->link.name, durable ? ", durably" : "");
    if (id && durable)
        RW_PUSH(p->requests, (request){id, deed});
    return deed;
}

/* It spawns one, releases it, and tries that id again once another may have the slot. */
static void handle_mine(player *p) {
    request asked = {0};
    asked.stale = p->mine && p->released_mine && sim_chance(0.5);
    asked.mine = asked.stale ? p->released_mine : p->mine;
    if (!asked.stale)
        p->mine = 0;
    asked.id = asked.mine ? roomwire_release(p->link.client, asked.mine, ROOMWIRE_DURABLE)
                          : roomwire_spawn(p->link.client, "mine", NULL, 0, ROOMWIRE_DURABLE);
    if (asked.id)
        RW_PUSH(p->requests, asked);
}

static void do_something(player *p) {
    bool durable = sim_chance(0.7);
    switch (sim_between(0, 11)) {
    case 0:
        p->last_plant = ask(p, DEED_PLANT, sim_between(1, 3000), durable);
        break;
    case 1:
        p->last_plant = ask(p, DEED_PLANT_UTC, sim_between(1, 8000), durable);
        break;
    case 2:
        ask(p, p->last_plant ? DEED_UPROOT : DEED_DEPOSIT, p->last_plant ? p->last_plant : -1,
            durable);
        break;
    case 3:
    case 4:
        ask(p, DEED_RING, -1, durable);
        break;
    case 5:
        ask(p, DEED_MAIL, sim_between(1, FARMS), durable);
        break;
    case 6:
        ask(p, DEED_REPORT, -1, durable);
        break;
    case 7:
    case 8:
        ask(p, DEED_SCATTER, sim_between(1, 8), durable);
        break;
    case 9:
    case 10:
        handle_mine(p);
        break;
    default:
        ask(p, !in_farm(p) && sim_chance(0.4) ? DEED_FINISH : DEED_DEPOSIT, -1, durable);
    }
}

/* Behind the library's back, it repeats its first durable number, or sends plain commands. */
static void flood(player *p) {
    const RwClient__Schema *schema = rw_room_schema(p->link.client);
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    for (size_t i = 0; i < schema->n_commands; i++)
        if (strcmp(schema->commands[i]->name, "wave") == 0)
            command.type = schema->commands[i]->id;
    command.durable_sequence = in_farm(p) && p->acknowledged;
    for (uint64_t i = 0; i < FLOOD_COMMANDS; i++) {
        command.id = UINT32_MAX + i;
        rw_session_send(p->link.client, RW_LINK_FRAME(COMMAND, command, &command));
    }
    p->flooded = true;
}

static void steer(player *p, int64_t most) {
    roomwire_set_input(p->link.client, "x", (double)sim_between(-most, most));
    roomwire_set_input(p->link.client, "z", (double)sim_between(-most, most));
}

static void crash(player *p) {
    connection_stop(&p->link);
    p->requests.count = 0;
    p->idle_until_us = sim_now_us() + sim_between(0, 4 * RW_SECOND);
}

/* Its last command may be lost with the socket, and it may take a while to resume. */
static void go_offline(player *p) {
    if (!p->link.socket)
        return;
    sim_socket_close(&p->link.socket);
    if (sim_chance(0.5))
        ask(p, DEED_DEPOSIT, -1, true);
    rw_session_lost(p->link.client, "the network broke");
    if (sim_chance(0.5))
        p->offline_until_us = sim_now_us() + sim_between(0, 3 * RW_SECOND);
}

static void make_trouble(player *p) {
    int64_t choice = sim_between(0, 9);
    sim_trace("%s makes trouble %" PRId64, p->link.name, choice);
    if (choice < 3) {
        roomwire_leave(p->link.client);
    } else if (choice < 6) {
        go_offline(p);
    } else if (choice < 8) {
        crash(p);
    } else if (choice == 8 && p->link.socket) {
        sim_socket_set_reading(p->link.socket, false);
        p->deaf_until_us = sim_now_us() + sim_between(RW_SECOND, 7 * RW_SECOND);
    } else if (!p->flooded && p->link.client->link == RW_LINK_UP) {
        flood(p);
    }
}

static void play(player *p) {
    if (sim_chance(0.1))
        steer(p, 1);
    for (bool more = sim_chance(deed_chance); more; more = sim_chance(0.3))
        do_something(p);
    if (sim_chance(trouble_chance))
        make_trouble(p);
}

/* Half of the time it goes back to where it was, and may find its seat still there. */
static void join(player *p) {
    char name[ROOM_NAME_BYTES];
    int64_t choice = sim_between(1, FARMS + 1);
    if (p->twin && *players->room)
        snprintf(name, sizeof name, "%s", players->room);
    else if (*p->room && sim_chance(0.5))
        snprintf(name, sizeof name, "%s", p->room);
    else if (choice < FARMS)
        snprintf(name, sizeof name, "farm-%" PRId64, choice);
    else
        snprintf(name, sizeof name, "%s", choice == FARMS ? "match" : "");
    roomwire_join(p->link.client, &(roomwire_join_options){
                                      sizeof(roomwire_join_options), GAME, name,
                                      strncmp(name, "farm-", strlen("farm-")) ? "match" : "farm"});
}

static void act(player *p) {
    roomwire_client *client = p->link.client;
    if (client->request)
        return;
    if (!client->seated) {
        if (mode != PLAYERS_LEAVE)
            join(p);
    } else if (mode == PLAYERS_PLAY) {
        play(p);
    } else if (mode == PLAYERS_LEAVE) {
        /* It comes due after the room has gone to sleep, and then only the timer can wake that. */
        ask(p, DEED_PLANT_UTC, sim_between(4000, 5000), true);
        roomwire_leave(client);
    } else if (!p->settled && !p->requests.count) {
        steer(p, 0);
        p->last_deposit = ask(p, DEED_DEPOSIT, -1, true);
    }
}

static void start(player *p) {
    const roomwire_client *first = players->link.client;
    if (p->twin && first && first->token.length) {
        p->link.token.length = 0;
        rw_buffer_append(&p->link.token, first->token.data, first->token.length);
    }
    connection_start(&p->link);
}

static void think(void *user) {
    player *p = user;
    sim_after(THINK_US, think, p);
    if (p->deaf_until_us && (p->deaf_until_us <= sim_now_us() || mode != PLAYERS_PLAY)) {
        p->deaf_until_us = 0;
        if (p->link.socket)
            sim_socket_set_reading(p->link.socket, true);
    }
    bool idle = mode == PLAYERS_PLAY && p->idle_until_us > sim_now_us();
    if (!p->link.client && !idle)
        start(p);
    if (!p->link.client || p->offline_until_us > sim_now_us())
        return;
    connection_poll(&p->link);
    if (roomwire_client_state(p->link.client) == ROOMWIRE_STATE_CLOSED)
        crash(p);
    else if (!idle)
        act(p);
}

void players_start(void) {
    player_count = (size_t)sim_between(2, PLAYERS_MAX);
    deed_chance = (double)sim_between(5, 25) / 100;
    trouble_chance = (double)sim_between(5, 40) / 1000;
    for (size_t i = 0; i < player_count; i++) {
        player *p = &players[i];
        p->link = (connection){.callback = take_event, .user = p};
        snprintf(p->link.name, sizeof p->link.name, "player-%c", (char)('a' + i));
        p->twin = i == 1 && sim_chance(0.4);
        sim_after(sim_between(0, RW_SECOND), think, p);
    }
}

void players_set_mode(players_mode next) {
    mode = next;
    /* Two devices would take the seat from each other for ever. */
    for (player *p = players; p < players + player_count; p++) {
        if (!p->twin)
            continue;
        crash(p);
        p->link.token.length = 0;
        p->twin = false;
    }
}

static const char *lacking(const player *p) {
    const roomwire_client *client = p->link.client;
    if (mode == PLAYERS_LEAVE)
        return client && (client->seated || client->request) ? "its way out" : NULL;
    if (!client || !client->seated || client->request || client->link != RW_LINK_UP)
        return "a seat";
    if (!p->settled || client->pending.count)
        return "the answer to a command";
    return views_lacking(client->replica);
}

const char *players_awaited(void) {
    static char text[160];
    for (size_t i = 0; i < player_count; i++) {
        const char *what = lacking(&players[i]);
        if (!what)
            continue;
        snprintf(text, sizeof text, "%s, last in %s, to get %s", players[i].link.name,
                 players[i].room, what);
        return text;
    }
    return NULL;
}

void players_free(void) {
    for (size_t i = 0; i < player_count; i++) {
        connection_free(&players[i].link);
        RW_FREE(players[i].requests);
    }
}
