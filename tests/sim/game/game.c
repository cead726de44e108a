/* The game's side of sim.h: it passes what the engine observes on to the checks.
 *
 * Once the faults are over, every player must get a seat, an acknowledgement and a whole copy of
 * the room, and all that follows from the deeds must come. Then they leave, and every room must
 * sleep or end. */
#include "backend.h"
#include "deeds.h"
#include "grants.h"
#include "players.h"
#include "running.h"
#include "saved.h"
#include "versions.h"
#include "views.h"

static bool is_calm, is_leaving;

static void start(void) {
    deeds_watch_clock();
    players_start();
    backend_start();
}

static void calm(void) {
    is_calm = true;
    players_set_mode(PLAYERS_SETTLE);
    backend_calm();
}

static const char *awaited(void) {
    const char *what = players_awaited();
    what = what ? what : backend_awaited();
    what = what ? what : saved_awaited(is_leaving);
    if (what)
        return what;
    if (is_leaving) {
        grants_check_sums();
        return NULL;
    }
    is_leaving = true;
    players_set_mode(PLAYERS_LEAVE);
    return "the players to leave";
}

static void finish(void) {
    players_free();
    saved_free();
    grants_free();
    deeds_free();
    views_free();
    versions_free();
}

static void stored(sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                   size_t count, const rw_reply *reply) {
    deeds_watch_clock();
    saved_script_ran(caller, script, arguments, reply);
}

static void stepped(sim_process *process) {
    if (process->service == RW_SERVICE_ROOM)
        running_check_rooms(process);
    else if (process->service == RW_SERVICE_GATEWAY)
        running_check_gateway(process);
}

/* No fault is an excuse for one of these. */
static void logged(sim_process *process, const char *event, rw_bytes line) {
    static const char *const events[] = {"script_error",     "reload_failed",     "message_dropped",
                                         "message_rejected", "webhook_abandoned", NULL};
    for (size_t i = 0; events[i]; i++)
        if (strcmp(event, events[i]) == 0)
            sim_fail("logs", "%.*s", (int)line.length, (const char *)line.data);
}

static unsigned posted(const char *url, const char *key, rw_bytes json) {
    bool taken = is_calm || sim_chance(0.8);
    deeds_posted(key, json, taken);
    return taken ? 204 : 503;
}

static const char *const required_counts[] = {
    "checkpoints checked",
    "rooms taken over",
    "rooms handed over",
    "rooms woken",
    "rooms migrated",
    "rooms ended",
    "writes fenced",
    "durable commands acknowledged",
    "rejoins with durable commands unanswered",
    "backend commands acknowledged",
    "backend commands repeated",
    "results heard",
    "room-time jobs run",
    "UTC jobs run",
    "repeating jobs run",
    "jobs cancelled",
    "flushes checked",
    "entities seen waiting for a slot",
    "grants at the game's quota",
    "released ids tried by scripts",
    "released ids tried by players",
    "signals delivered",
    "delayed signals delivered",
    "signals saved on their way",
    "messages between rooms",
    "webhooks posted",
    "webhooks repeated",
    "copies compared",
    "chunks compared",
    "clients seen behind",
    "rooms' queues seen at their cap",
    "gateways' queues seen at their cap",
    NULL,
};

const sim_game_type sim_game = {
    .pack_folder = GAME_FOLDER,
    .required_counts = required_counts,
    .start = start,
    .reload = versions_deploy_next,
    .calm = calm,
    .awaited = awaited,
    .finish = finish,
    .stored = stored,
    .stepped = stepped,
    .logged = logged,
    .posted = posted,
};
