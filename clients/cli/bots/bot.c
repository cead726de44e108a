/* A bot's way to a seat, and back to it after a loss. */
#include "bots/bot.h"

#include "base/assert.h"
#include "base/deadlines.h"
#include "base/random.h"
#include "wire/wire.h"

#include <inttypes.h>

enum {
    PING_AFTER_US = 5000000, /* keeps the socket of a bot with nothing to say */
};

/* True if the slot was seen before. */
static bool see_slot(rw_bot *bot, uint32_t slot) {
    while (bot->slots_seen.count <= slot)
        RW_PUSH(bot->slots_seen, false);
    bool seen = bot->slots_seen.items[slot];
    bot->slots_seen.items[slot] = true;
    return seen;
}

static void on_activate(void *user, const rw_replica_entity *entity) {
    rw_bot *bot = user;
    bot->all->report.activations++;
    bot->all->report.slot_reuses += see_slot(bot, entity->slot) && entity->type->pooled;
}

static void on_enter(void *user, const rw_replica_entity *entity) {
    see_slot(user, entity->slot);
}

static void on_deactivate(void *user, const rw_replica_entity *entity) {
    ((rw_bot *)user)->all->report.deactivations++;
}

static void on_load(void *user, const rw_replica_chunk *chunk) {
    ((rw_bot *)user)->all->report.chunks++;
}

void rw_bot_init(rw_bot *bot, rw_bots *all, uint32_t index) {
    *bot = (rw_bot){.all = all, .index = index, .random = rw_mix(rw_mix(all->def.seed) + index)};
    bot->replica = rw_replica_create(&(rw_replica_hooks){.user = bot,
                                                         .activate = on_activate,
                                                         .enter = on_enter,
                                                         .deactivate = on_deactivate,
                                                         .load = on_load});
}

void rw_bot_free(rw_bot *bot) {
    rw_replica_destroy(&bot->replica);
    rw_buffer_free(&bot->token);
    rw_buffer_free(&bot->resume_token);
    RW_FREE(bot->slots_seen);
    RW_FREE(bot->inputs.sent_us);
    free(bot->controls);
    free(bot->commands_due_us);
}

void rw_bot_send(rw_bot *bot, const RwClient__ClientFrame *frame) {
    rw_bots *all = bot->all;
    all->sockets.send(all->sockets.user, bot->index, rw_wire_encode(&frame->base, &all->outgoing));
    bot->ping_us = all->now_us + PING_AFTER_US;
}

static ProtobufCBinaryData text_field(const char *text) {
    return rw_wire_field(rw_bytes_of_text(text));
}

static void keep(rw_buffer *buffer, ProtobufCBinaryData bytes) {
    buffer->length = 0;
    rw_buffer_append(buffer, bytes.data, bytes.len);
}

static void await_answer(rw_bot *bot, rw_bot_state state) {
    bot->state = state;
    bot->state_ends_us = bot->all->now_us + RW_LINK_ANSWER_US;
}

/* The jitter leaves the bot's own random numbers alone, so a seed gives the same play. */
static void back_off(rw_bot *bot, rw_bot_state state, const char *trouble) {
    bot->state = state;
    bot->state_ends_us = bot->all->now_us + rw_link_pause_us(bot->attempts++, bot->random);
    snprintf(bot->trouble, sizeof bot->trouble, "%s", trouble);
}

/* Neighbours, whose turns are close in time, go to different rooms. */
static uint32_t room_of(const rw_bot *bot) {
    return bot->index % bot->all->def.rooms;
}

static const char *room_name(rw_bot *bot) {
    return rw_arena_format(&bot->all->outgoing, "%s-%u", bot->all->def.room_prefix,
                           room_of(bot) + 1);
}

static void retire(rw_bot *bot) {
    rw_bot_end_gap(bot);
    bot->finished = true;
    bot->state = RW_BOT_GONE;
    bot->trouble[0] = '\0';
}

/* A bot that was away when its room finished learns of it from the others. If it joined again, it
 * would start a new room of the same name. */
static bool retire_if_finished(rw_bot *bot) {
    if (bot->all->finished[room_of(bot)])
        retire(bot);
    return bot->finished;
}

static void on_left(rw_bot *bot, const RwClient__Left *left) {
    bool *finished = &bot->all->finished[room_of(bot)];
    if (left->reason == RW_CLIENT__LEFT_REASON__LEFT_REASON_FINISHED && !*finished) {
        *finished = true;
        bot->all->report.finished++;
    }
    if (!retire_if_finished(bot))
        back_off(bot, RW_BOT_RESTING, left->message);
}

static void join(rw_bot *bot) {
    if (retire_if_finished(bot))
        return;
    RwClient__Join request = RW_CLIENT__JOIN__INIT;
    request.game = text_field(bot->all->def.game);
    request.kind = text_field(bot->all->plan->kind);
    request.room = text_field(room_name(bot));
    request.key = rw_wire_field(rw_buffer_bytes(&bot->resume_token));
    if (bot->resume_token.length)
        request.mode = RW_CLIENT__JOIN_MODE__JOIN_MODE_RESUME;
    rw_inputs_restart(&bot->inputs);
    await_answer(bot, RW_BOT_JOINING);
    RW_BOT_SEND(bot, JOIN, join, &request);
}

void rw_bot_opened(rw_bot *bot) {
    if (bot->state != RW_BOT_CONNECTING)
        return;
    RwClient__Hello hello = RW_CLIENT__HELLO__INIT;
    hello.version = RW_LINK_VERSION;
    hello.token = rw_wire_field(rw_buffer_bytes(&bot->token));
    hello.name = text_field(rw_arena_format(&bot->all->outgoing, "bot-%u", bot->index + 1));
    await_answer(bot, RW_BOT_GREETING);
    RW_BOT_SEND(bot, HELLO, hello, &hello);
}

void rw_bot_closed(rw_bot *bot, const char *reason) {
    rw_bots *all = bot->all;
    if (bot->state >= RW_BOT_LEAVING) {
        bot->state = RW_BOT_GONE;
        return;
    }
    all->report.disconnects += bot->state > RW_BOT_GREETING;
    back_off(bot, RW_BOT_OFFLINE, reason);
    if (!all->plan && bot->attempts >= RW_LINK_FIRST_ATTEMPTS)
        rw_bots_fail(all, "cannot reach %s: %s", all->def.url, reason);
}

void rw_bot_leave(rw_bot *bot) {
    bool may_have_seat = bot->state == RW_BOT_SEATED || bot->state == RW_BOT_JOINING;
    bot->state = may_have_seat ? RW_BOT_LEAVING : RW_BOT_GONE;
    if (may_have_seat)
        RW_BOT_SEND(bot, LEAVE, leave, &(RwClient__Leave)RW_CLIENT__LEAVE__INIT);
}

static void on_welcome(rw_bot *bot, const RwClient__Welcome *welcome) {
    keep(&bot->token, welcome->token);
    if (bot->all->plan) {
        join(bot);
        return;
    }
    await_answer(bot, RW_BOT_LISTING);
    RW_BOT_SEND(bot, LIST_GAMES, list_games, &(RwClient__ListGames)RW_CLIENT__LIST_GAMES__INIT);
}

static void on_joined(rw_bot *bot, const RwClient__Joined *joined) {
    bot->all->report.resumes += bot->state == RW_BOT_JOINING && bot->resume_token.length;
    keep(&bot->resume_token, joined->resume_token);
    bot->state = RW_BOT_SEATED;
    bot->attempts = 0;
    bot->trouble[0] = '\0';
}

static void on_refused(rw_bot *bot, const RwClient__Error *error) {
    if (retire_if_finished(bot))
        return;
    bool no_seat = error->code == RW_CLIENT__ERROR_CODE__ERROR_CODE_NO_SEAT ||
                   error->code == RW_CLIENT__ERROR_CODE__ERROR_CODE_NO_ROOM;
    if (no_seat && bot->resume_token.length) {
        bot->all->report.seats_lost++;
        bot->resume_token.length = 0;
        join(bot);
    } else if (no_seat ||
               rw_link_error_passes(error->code)) { /* a room that is finishing takes nobody */
        back_off(bot, RW_BOT_RESTING, error->message);
    } else {
        bool full = error->code == RW_CLIENT__ERROR_CODE__ERROR_CODE_ROOM_FULL;
        rw_bots_fail(bot->all, "cannot join %s/%s: %s%s", bot->all->def.game, room_name(bot),
                     error->message, full ? " (room full: ask for fewer --clients)" : "");
    }
}

static void on_error(rw_bot *bot, const RwClient__Error *error) {
    bot->all->report.errors++;
    /* WRONG_STATE answers what the bot sent before it heard that its seat was gone. */
    bool answers_join = bot->state == RW_BOT_JOINING && !error->fatal &&
                        error->code != RW_CLIENT__ERROR_CODE__ERROR_CODE_WRONG_STATE;
    if (answers_join)
        on_refused(bot, error);
    else if (error->fatal && !rw_link_error_passes(error->code))
        rw_bots_fail(bot->all, "the gateway closed a bot's socket: %s", error->message);
}

void rw_bot_end_gap(rw_bot *bot) {
    rw_bots *all = bot->all;
    if (all->phase == RW_SWARM_PLAYING && !bot->finished)
        all->report.max_gap_us = RW_MAX(all->report.max_gap_us, all->now_us - bot->updated_us);
    bot->updated_us = all->now_us;
}

static void follow(rw_bot *bot, const RwClient__ServerFrame *frame) {
    rw_bots *all = bot->all;
    const rw_replica_state *view = rw_replica_state_of(bot->replica);
    rw_replica_result result = rw_replica_apply(bot->replica, frame);
    if (result == RW_REPLICA_MALFORMED) {
        rw_bots_fail(all, "%s/%s broke the protocol: %s", all->def.game, room_name(bot),
                     rw_replica_problem(bot->replica));
        bot->state = view->joined ? bot->state : RW_BOT_GONE;
        return;
    }
    if (result != RW_REPLICA_OK)
        bot->resync_us = all->now_us;
    all->report.gaps += result == RW_REPLICA_GAP;
    if (result == RW_REPLICA_MISMATCH && !all->report.mismatches++)
        all->flaw = rw_arena_format(&all->arena, "%s/%s at epoch %" PRIu64 ", tick %" PRIu64,
                                    all->def.game, room_name(bot), view->epoch, view->tick);
    if (frame->delta && view->synced) {
        rw_bot_end_gap(bot);
        all->report.flushes += all->phase == RW_SWARM_PLAYING;
        all->report.epochs += bot->epoch && bot->epoch != view->epoch;
        bot->epoch = view->epoch;
    }
    rw_play_observe(bot, frame);
    if (frame->left)
        on_left(bot, frame->left);
}

void rw_bot_received(rw_bot *bot, rw_bytes message) {
    rw_bots *all = bot->all;
    const RwClient__ServerFrame *frame =
        rw_wire_decode(&rw_client__server_frame__descriptor, message, &all->incoming);
    if (!frame) {
        rw_bots_fail(all, "%s sent a message that is no ServerFrame", all->def.url);
        return;
    }
    if (all->phase == RW_SWARM_PLAYING)
        all->report.bytes += message.length;
    if (bot->state >= RW_BOT_LEAVING) {
        bot->state = frame->left || frame->error ? RW_BOT_GONE : bot->state;
        return;
    }
    if (frame->welcome && bot->state == RW_BOT_GREETING)
        on_welcome(bot, frame->welcome);
    if (frame->games && bot->state == RW_BOT_LISTING) {
        rw_bots_adopt_plan(all, frame->games);
        if (all->plan)
            join(bot);
    }
    if (frame->joined && bot->state >= RW_BOT_RESTING)
        on_joined(bot, frame->joined);
    if (bot->state == RW_BOT_SEATED)
        follow(bot, frame);
    else if (frame->left && bot->state == RW_BOT_JOINING)
        on_left(bot, frame->left);
    if (frame->error)
        on_error(bot, frame->error);
}

static int64_t resync_due(const rw_bot *bot) {
    return rw_replica_state_of(bot->replica)->synced ? RW_NEVER : bot->resync_us;
}

static void step_seated(rw_bot *bot) {
    int64_t now_us = bot->all->now_us;
    if (resync_due(bot) <= now_us) {
        bot->resync_us = now_us + RW_LINK_RESYNC_US;
        RW_BOT_SEND(bot, RESYNC, resync, &(RwClient__Resync)RW_CLIENT__RESYNC__INIT);
    }
    rw_play_step(bot);
    if (bot->ping_us <= now_us)
        RW_BOT_SEND(bot, PING, ping, &(RwClient__Ping)RW_CLIENT__PING__INIT);
}

int64_t rw_bot_due(const rw_bot *bot) {
    if (bot->state != RW_BOT_SEATED)
        return bot->state < RW_BOT_SEATED ? bot->state_ends_us : RW_NEVER;
    int64_t play_us = rw_play_due(bot);
    int64_t resync_us = resync_due(bot);
    return RW_MIN(bot->ping_us, RW_MIN(play_us, resync_us));
}

void rw_bot_step(rw_bot *bot) {
    const rw_swarm_sockets *sockets = &bot->all->sockets;
    if (rw_bot_due(bot) > bot->all->now_us)
        return;
    if (bot->state == RW_BOT_SEATED) {
        step_seated(bot);
    } else if (bot->state == RW_BOT_OFFLINE) {
        await_answer(bot, RW_BOT_CONNECTING);
        sockets->open(sockets->user, bot->index);
    } else if (bot->state == RW_BOT_RESTING) {
        join(bot);
    } else {
        sockets->close(sockets->user, bot->index);
        rw_bot_closed(bot, "no answer");
    }
}
