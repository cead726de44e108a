/* One bot against a pretend gateway and room, on a pretend clock. */
#include "bots/swarm.h"

#include "base/vec.h"
#include "support/test.h"
#include "value/digest.h"
#include "wire/wire.h"

#define NEW(type) rw_wire_new(&rw_client__##type##__descriptor, &arena)
#define ONE(message, field, type)                                                                  \
    ((message)->n_##field = 1,                                                                     \
     (message)->field = rw_wire_array(&rw_client__##type##__descriptor, 1, &arena),                \
     (message)->field[0])

static rw_arena arena;
static rw_swarm *swarm;
static int64_t now_ms;
static struct {
    bool down, no_plan, full, mute, bad_hash, seat_gone, doubles, rejects, reshaped, deaf;
    bool opening, seated, wants_snapshot;
    uint64_t tick, entity, last_durable;
    int64_t counter;
    unsigned leaves, waves;
    uint32_t last_input;
    double turns; /* the sum of all inputs */
    RW_VEC(RwClient__ClientFrame *) inbox;
} server;

static void on_open(void *user, uint32_t bot) {
    server.opening = true;
}

static void on_send(void *user, uint32_t bot, rw_bytes message) {
    RW_PUSH(server.inbox, rw_wire_decode(&rw_client__client_frame__descriptor, message, &arena));
}

static void on_close(void *user, uint32_t bot) {
    server.seated = false;
}

static void list_games(RwClient__ServerFrame *frame) {
    frame->games = NEW(game_list);
    RwClient__Game *game = ONE(frame->games, games, game);
    game->name = "maze";
    if (server.no_plan)
        return;
    RwClient__BotPlan *plan = game->bots = NEW(bot_plan);
    plan->input_every_ms = 100;
    RwClient__BotControl *control = ONE(plan, controls, bot_control);
    control->name = "turn";
    control->max = 1;
    control->every_ms = 200;
    RwClient__BotCommand *wave = ONE(plan, commands, bot_command);
    wave->name = "wave";
    wave->every_ms = 500;
    plan->durable = NEW(bot_command);
    plan->durable->name = "count";
    plan->durable->every_ms = 100;
    plan->counter = "counter";
}

static void add_view(RwClient__ServerFrame *frame, bool snapshot) {
    static uint32_t zero;
    rw_value counter = RW_INT_VALUE(server.counter);
    frame->delta = NEW(delta);
    frame->delta->epoch = 1;
    frame->delta->baseline = snapshot ? 0 : server.tick;
    frame->delta->tick = ++server.tick;
    if (snapshot)
        ONE(frame->delta, entered, entity)->id = server.entity;
    RwClient__Changes *changes = frame->delta->changes = NEW(changes);
    changes->n_slots = changes->n_properties = 1;
    changes->slots = changes->properties = &zero;
    *ONE(changes, values, value) = *rw_value_to_wire(counter, &arena);
    frame->own = NEW(own);
    frame->own->last_input = server.last_input;
    frame->own->check_case = RW_CLIENT__OWN__CHECK_HASH;
    frame->own->hash = rw_digest_entity(0, server.entity, 0, 0, 0, &(rw_pose){0}) +
                       rw_digest_property(0, 0, counter) + server.bad_hash;
    server.bad_hash = server.wants_snapshot = false;
}

static void join(const RwClient__Join *request, RwClient__ServerFrame *frame) {
    bool resumes = request->mode == RW_CLIENT__JOIN_MODE__JOIN_MODE_RESUME;
    if (server.full || (resumes && server.seat_gone)) {
        frame->error = NEW(error);
        frame->error->code = server.full ? RW_CLIENT__ERROR_CODE__ERROR_CODE_ROOM_FULL
                                         : RW_CLIENT__ERROR_CODE__ERROR_CODE_NO_SEAT;
        return;
    }
    ck_assert_uint_eq(request->key.len, resumes ? strlen("seat") : 0);
    if (!resumes) {
        server.entity++;
        server.counter = 0;
    }
    RwClient__Joined *joined = frame->joined = NEW(joined);
    joined->resume_token = rw_wire_field(rw_bytes_of_text("seat"));
    joined->last_durable = server.last_durable;
    joined->player = ONE(joined, players, player)->number = 1;
    joined->players[0]->entity = server.entity;
    RwClient__Schema *schema = joined->schema = NEW(schema);
    schema->position_step = schema->angle_step = 1;
    ONE(schema, controls, control)->name = "turn";
    schema->commands = rw_wire_array(&rw_client__command_type__descriptor, 2, &arena);
    schema->n_commands = server.reshaped ? 1 : 2;
    schema->commands[0]->name = server.reshaped ? "count" : "wave";
    schema->commands[1]->name = "count";
    RwClient__Prefab *prefab = ONE(schema, prefabs, prefab);
    ONE(prefab, properties, property)->name = "counter";
    prefab->properties[0]->type = RW_CLIENT__TYPE__TYPE_INT;
    add_view(frame, true);
    server.seated = true;
}

static void count(const RwClient__Command *command, RwClient__ServerFrame *frame) {
    if (!command->durable_sequence) {
        server.waves++;
        return;
    }
    if (server.rejects) {
        ONE(frame, replies, reply)->id = command->id;
        frame->replies[0]->outcome = RW_CLIENT__OUTCOME__OUTCOME_REJECTED;
        frame->replies[0]->message = "not now";
        return;
    }
    ck_assert_uint_le(command->durable_sequence, server.last_durable + 1);
    if (command->durable_sequence > server.last_durable)
        server.last_durable++, server.counter++;
    else
        server.counter += server.doubles;
    if (server.mute)
        return;
    ONE(frame, replies, reply)->id = command->id;
    frame->replies[0]->outcome = RW_CLIENT__OUTCOME__OUTCOME_DONE;
}

static void deliver(const RwClient__ServerFrame *frame) {
    rw_swarm_received(swarm, 0, rw_wire_encode(&frame->base, &arena), now_ms * 1000);
}

static void serve(const RwClient__ClientFrame *request) {
    RwClient__ServerFrame *frame = NEW(server_frame);
    switch (request->body_case) {
    case RW_CLIENT__CLIENT_FRAME__BODY_HELLO:
        ck_assert_uint_eq(request->hello->token.len, server.entity ? strlen("me") : 0);
        frame->welcome = NEW(welcome);
        frame->welcome->token = rw_wire_field(rw_bytes_of_text("me"));
        break;
    case RW_CLIENT__CLIENT_FRAME__BODY_LIST_GAMES:
        list_games(frame);
        break;
    case RW_CLIENT__CLIENT_FRAME__BODY_JOIN:
        join(request->join, frame);
        break;
    case RW_CLIENT__CLIENT_FRAME__BODY_COMMAND:
        count(request->command, frame);
        break;
    case RW_CLIENT__CLIENT_FRAME__BODY_INPUT:
        server.turns += request->input->values[0];
        server.last_input = server.deaf ? server.last_input : request->input->sequence;
        break;
    case RW_CLIENT__CLIENT_FRAME__BODY_RESYNC:
        server.wants_snapshot = true;
        break;
    case RW_CLIENT__CLIENT_FRAME__BODY_LEAVE:
        frame->left = NEW(left);
        server.seated = false;
        server.leaves++;
        break;
    default:
        break;
    }
    deliver(frame);
}

static void run_until(int64_t end_ms) {
    for (; now_ms < end_ms && rw_swarm_phase_of(swarm) != RW_SWARM_DONE; now_ms += 10) {
        rw_swarm_step(swarm, now_ms * 1000);
        if (server.opening && server.down)
            rw_swarm_closed(swarm, 0, "refused", now_ms * 1000);
        else if (server.opening)
            rw_swarm_opened(swarm, 0, now_ms * 1000);
        server.opening = false;
        for (size_t i = 0; i < server.inbox.count; i++)
            serve(server.inbox.items[i]);
        server.inbox.count = 0;
        if (server.seated && now_ms % 50 == 0) {
            RwClient__ServerFrame *frame = NEW(server_frame);
            add_view(frame, server.wants_snapshot);
            deliver(frame);
        }
    }
}

static void cut_socket(void) {
    server.seated = false;
    rw_swarm_closed(swarm, 0, "reset", now_ms * 1000);
}

static void begin(const char *game, uint64_t seed) {
    memset(&server, 0, sizeof server);
    now_ms = 0;
    rw_swarm_def def = {"ws://gateway", game, "test", 1, 1, 5000000, 20000000, seed, true};
    swarm = rw_swarm_create(&def, &(rw_swarm_sockets){NULL, on_open, on_send, on_close}, 0);
}

/* Runs to the end, which must be a failure that names `cause`, or with NULL a success. */
static rw_bots_report end(const char *cause) {
    run_until(60000);
    ck_assert_int_eq(rw_swarm_phase_of(swarm), RW_SWARM_DONE);
    const char *failure = rw_swarm_failure(swarm);
    ck_assert_msg(cause ? failure && strstr(failure, cause) : !failure, "%s",
                  failure ? failure : "no failure");
    rw_bots_report report = rw_swarm_report(swarm);
    rw_swarm_destroy(&swarm);
    RW_FREE(server.inbox);
    rw_arena_free(&arena);
    return report;
}

TEST(a_bot_plays_at_the_rates_of_the_plan_and_leaves) {
    begin("maze", 1);
    rw_bots_report report = end(NULL);
    ck_assert_int_eq(report.measured_us, 5000000);
    ck_assert_uint_eq(report.flushes, 100);
    ck_assert_uint_eq(report.inputs, 50);
    ck_assert_int_eq(report.max_gap_us, 50000);
    ck_assert_uint_eq(report.durable.acked, 50);
    ck_assert_uint_eq(server.leaves, 1);
    ck_assert_uint_eq(report.disconnects, 0);
}

TEST(an_input_that_a_later_one_overtakes_counts_its_whole_wait) {
    begin("maze", 1);
    run_until(1000);
    server.deaf = true;
    run_until(1300);
    server.deaf = false;
    rw_bots_report report = end(NULL);
    ck_assert_int_eq(report.input_p50_us, 0); /* inputs fall on the flushes */
    ck_assert_int_eq(report.input_p99_us, 300000);
}

TEST(the_seed_decides_the_inputs) {
    double turns[3];
    for (unsigned i = 0; i < 3; i++) {
        begin("maze", i / 2);
        end(NULL);
        turns[i] = server.turns;
    }
    ck_assert(turns[0] == turns[1] && turns[1] != turns[2]);
}

/* The room applies a full window of commands, but the socket dies before their replies. */
static void lose_replies(void) {
    run_until(1000);
    server.mute = true;
    run_until(2000);
    server.mute = false;
    cut_socket();
}

TEST(a_bot_resumes_and_sends_again_what_is_unanswered) {
    begin("maze", 1);
    lose_replies();
    run_until(2200);
    ck_assert_int_eq((int64_t)rw_swarm_report(swarm).durable.acked, server.counter);
    rw_bots_report report = end(NULL);
    ck_assert(report.disconnects == 1 && report.resumes == 1 && report.seats_lost == 0);
}

TEST(a_doubled_effect_fails_the_run) {
    begin("maze", 1);
    server.doubles = true;
    lose_replies();
    ck_assert_uint_eq(end("doubled").durable.doubled, RW_LEDGER_WINDOW);
}

TEST(a_lost_effect_fails_the_run) {
    begin("maze", 1);
    run_until(1000);
    server.counter--;
    ck_assert_uint_eq(end("1 were lost").durable.lost, 1);
}

TEST(commands_that_are_never_answered_fail_the_run) {
    begin("maze", 1);
    server.mute = true;
    ck_assert_uint_eq(end("unanswered").durable.unanswered, RW_LEDGER_WINDOW);
}

static void finish_room(void) {
    RwClient__ServerFrame *frame = NEW(server_frame);
    frame->left = NEW(left);
    frame->left->reason = RW_CLIENT__LEFT_REASON__LEFT_REASON_FINISHED;
    server.seated = false;
    deliver(frame);
}

TEST(a_run_ends_early_and_well_when_its_room_finishes) {
    begin("maze", 1);
    run_until(1000);
    server.rejects = true;
    run_until(1500);
    finish_room();
    rw_bots_report report = end(NULL);
    ck_assert(report.finished == 1 && report.measured_us <= 1500000);
    ck_assert_int_eq((int64_t)report.durable.acked, server.counter);
    ck_assert(server.entity == 1 && server.leaves == 0);
}

TEST(an_effect_that_was_lost_before_the_finish_fails_the_run) {
    begin("maze", 1);
    run_until(1000);
    server.counter--;
    run_until(1500);
    finish_room();
    ck_assert_uint_eq(end("1 were lost").finished, 1);
}

TEST(a_rejection_with_no_finish_fails_the_run) {
    begin("maze", 1);
    server.rejects = true;
    end("rejected the durable command \"count\": not now");
}

TEST(a_bot_plays_on_without_a_command_that_a_reload_removed) {
    begin("maze", 1);
    run_until(1200);
    ck_assert_uint_eq(server.waves, 2);
    server.reshaped = true;
    RwClient__Join *resume = NEW(join);
    resume->mode = RW_CLIENT__JOIN_MODE__JOIN_MODE_RESUME;
    resume->key = rw_wire_field(rw_bytes_of_text("seat"));
    RwClient__ServerFrame *frame = NEW(server_frame);
    join(resume, frame);
    deliver(frame);
    rw_bots_report report = end(NULL);
    ck_assert(server.waves == 2 && report.durable.acked >= 49 && report.snapshots == 2);
}

TEST(a_bot_whose_seat_is_gone_takes_another) {
    begin("maze", 1);
    server.seat_gone = true;
    lose_replies();
    rw_bots_report report = end(NULL);
    ck_assert(report.seats_lost == 1 && report.resumes == 0 && server.entity == 2);
}

TEST(a_bot_that_cannot_come_back_fails_the_run) {
    begin("maze", 1);
    run_until(1000);
    server.down = true;
    cut_socket();
    rw_bots_report report = end("1 of 1 bots could not come back at ws://gateway: refused");
    ck_assert_uint_eq(report.disconnects, 1);
    ck_assert_int_ge(report.max_gap_us, 4000000);
}

TEST(a_room_that_falls_silent_for_good_fails_the_run) {
    begin("maze", 1);
    run_until(1000);
    server.seated = false;
    ck_assert_uint_eq(end("could not come back at ws://gateway: no answer").disconnects, 0);
}

TEST(a_mismatch_is_counted_once_and_mended_by_a_snapshot) {
    begin("maze", 1);
    run_until(1000);
    server.bad_hash = true;
    rw_bots_report report = end("differed");
    ck_assert(report.mismatches == 1 && report.snapshots == 2 && report.measured_us == 5000000);
}

TEST(a_stop_ends_the_run_early_in_the_normal_way) {
    begin("maze", 1);
    run_until(1000);
    rw_swarm_stop(swarm, now_ms * 1000);
    ck_assert_int_le(end(NULL).measured_us, 1000000);
    ck_assert_uint_eq(server.leaves, 1);
}

TEST(a_failure_to_join_names_its_cause) {
    begin("maze", 1);
    server.down = true;
    end("cannot reach ws://gateway: refused");
    begin("haze", 1);
    end("no game \"haze\" at ws://gateway; it serves maze");
    begin("maze", 1);
    server.no_plan = true;
    end("has no `bots`");
    begin("maze", 1);
    server.full = true;
    end("room full");
}
