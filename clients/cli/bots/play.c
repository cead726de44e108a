/* What a seated bot sends, as the plan says. The plan's names are looked up in the schema at each
 * use, since any Joined may bring another schema. */
#include "bots/bot.h"

#include "base/assert.h"
#include "base/deadlines.h"
#include "base/memory.h"
#include "base/random.h"

enum {
    /* A room that has finished rejects commands until its result is saved. */
    FINISH_WAIT_US = 10000000,
};

static const RwClient__Schema *schema_of(const rw_bot *bot) {
    return rw_replica_state_of(bot->replica)->joined->schema;
}

/* Each bot has its own share of every period, so the load is even. A late bot skips turns. */
static int64_t next_turn(const rw_bot *bot, uint32_t every_ms) {
    if (!every_ms)
        return RW_NEVER;
    const rw_bots *all = bot->all;
    int64_t every_us = (int64_t)every_ms * 1000;
    int64_t first_us = all->started_us + every_us * bot->index / (int64_t)all->report.clients;
    return all->now_us + every_us - (all->now_us + every_us - first_us) % every_us;
}

static bool take_turn(const rw_bot *bot, int64_t *due_us, uint32_t every_ms) {
    if (*due_us > bot->all->now_us)
        return false;
    *due_us = next_turn(bot, every_ms);
    return true;
}

static void begin(rw_bot *bot) {
    const RwClient__BotPlan *plan = bot->all->plan;
    if (!bot->controls) {
        bot->controls = rw_alloc(plan->n_controls, sizeof *bot->controls);
        bot->commands_due_us = rw_alloc(plan->n_commands, sizeof *bot->commands_due_us);
    }
    for (size_t i = 0; i < plan->n_commands; i++)
        bot->commands_due_us[i] = next_turn(bot, plan->commands[i]->every_ms);
    bot->input_due_us = next_turn(bot, plan->input_every_ms);
    bot->durable_due_us = next_turn(bot, bot->all->def.durable ? plan->durable->every_ms : 0);
}

static double control_value(rw_bot *bot, const char *name) {
    const RwClient__BotPlan *plan = bot->all->plan;
    for (size_t i = 0; i < plan->n_controls; i++) {
        const RwClient__BotControl *planned = plan->controls[i];
        if (strcmp(planned->name, name) != 0)
            continue;
        if (take_turn(bot, &bot->controls[i].due_us, planned->every_ms))
            bot->controls[i].value = rw_random_between(&bot->random, planned->min, planned->max);
        return bot->controls[i].value;
    }
    return 0;
}

static void send_input(rw_bot *bot) {
    const RwClient__Schema *schema = schema_of(bot);
    RwClient__Input input = RW_CLIENT__INPUT__INIT;
    input.sequence = rw_inputs_send(&bot->inputs, bot->all->now_us);
    input.n_values = schema->n_controls;
    input.values = RW_ARENA_NEW(&bot->all->outgoing, float, input.n_values);
    for (size_t i = 0; i < input.n_values; i++)
        input.values[i] = (float)control_value(bot, schema->controls[i]->name);
    RW_BOT_SEND(bot, INPUT, input, &input);
    bot->all->report.inputs += bot->all->phase == RW_SWARM_PLAYING;
}

/* `sequence` is 0 unless the command is durable, and serves as its id. */
static void send_command(rw_bot *bot, const RwClient__BotCommand *planned, uint64_t sequence) {
    const RwClient__Schema *schema = schema_of(bot);
    RwClient__Command command = RW_CLIENT__COMMAND__INIT;
    size_t at = 0;
    while (at < schema->n_commands && strcmp(schema->commands[at]->name, planned->name) != 0)
        at++;
    if (at == schema->n_commands) {
        /* A reload took it away. The bot can play on, unless its counter depends on it. */
        if (sequence)
            rw_bots_fail(bot->all, "the room has no command \"%s\"", planned->name);
        return;
    }
    command.type = schema->commands[at]->id;
    command.id = command.durable_sequence = sequence;
    command.n_arguments = planned->n_arguments;
    command.arguments = planned->arguments;
    RW_BOT_SEND(bot, COMMAND, command, &command);
    bot->all->report.commands += bot->all->phase == RW_SWARM_PLAYING;
}

static int64_t resend_due(const rw_ledger *ledger) {
    return ledger->issued > ledger->answered ? ledger->resend_us : RW_NEVER;
}

void rw_play_judge(const rw_bot *bot) {
    if (bot->rejection && !bot->finished)
        rw_bots_fail(bot->all, "the room rejected the durable command \"%s\": %s",
                     bot->all->plan->durable->name, bot->rejection);
}

void rw_play_step(rw_bot *bot) {
    const RwClient__BotPlan *plan = bot->all->plan;
    rw_ledger *ledger = &bot->ledger;
    int64_t now_us = bot->all->now_us;
    if (now_us - bot->rejected_us >= FINISH_WAIT_US)
        rw_play_judge(bot);
    if (resend_due(ledger) <= now_us) {
        ledger->resend_us = now_us + RW_LEDGER_TIMEOUT_US;
        for (uint64_t sequence = ledger->answered; sequence < ledger->issued; sequence++)
            send_command(bot, plan->durable, sequence + 1);
    }
    if (bot->all->phase > RW_SWARM_PLAYING)
        return;
    if (take_turn(bot, &bot->input_due_us, plan->input_every_ms))
        send_input(bot);
    for (size_t i = 0; i < plan->n_commands; i++)
        if (take_turn(bot, &bot->commands_due_us[i], plan->commands[i]->every_ms))
            send_command(bot, plan->commands[i], 0);
    if (bot->all->def.durable && take_turn(bot, &bot->durable_due_us, plan->durable->every_ms)) {
        uint64_t sequence = rw_ledger_issue(ledger, now_us);
        if (sequence)
            send_command(bot, plan->durable, sequence);
    }
}

int64_t rw_play_due(const rw_bot *bot) {
    int64_t due_us = resend_due(&bot->ledger);
    if (bot->all->phase > RW_SWARM_PLAYING)
        return due_us;
    for (size_t i = 0; i < bot->all->plan->n_commands; i++)
        due_us = RW_MIN(due_us, bot->commands_due_us[i]);
    return RW_MIN(due_us, RW_MIN(bot->input_due_us, bot->durable_due_us));
}

static void keep_ledger(rw_bot *bot, const RwClient__ServerFrame *frame) {
    rw_bots *all = bot->all;
    const rw_replica_entity *entity = rw_replica_own_entity(bot->replica);
    const rw_value *counter = rw_replica_property(entity, all->plan->counter);
    bool current = frame->delta && rw_replica_state_of(bot->replica)->synced;
    bool counts = counter && counter->type == RW_TYPE_INT;
    if (frame->joined && counts)
        rw_ledger_joined(&bot->ledger, frame->joined->last_durable, entity->id, counter->integer,
                         all->now_us);
    for (size_t i = 0; i < frame->n_replies; i++) {
        const RwClient__Reply *reply = frame->replies[i];
        if (reply->id && reply->outcome == RW_CLIENT__OUTCOME__OUTCOME_REJECTED &&
            !bot->rejection) {
            bot->rejection = rw_arena_format(&all->arena, "%s", reply->message);
            bot->rejected_us = all->now_us;
        }
        rw_ledger_reply(&bot->ledger, reply, all->now_us);
    }
    if (!current)
        return;
    if (!counts)
        rw_bots_fail(all, "a bot has no entity with the int property \"%s\"", all->plan->counter);
    else if (entity->id != bot->ledger.entity)
        rw_bots_fail(all, "a bot's entity was replaced, and its \"%s\" with it",
                     all->plan->counter);
    else
        rw_ledger_check(&bot->ledger, counter->integer);
}

void rw_play_observe(rw_bot *bot, const RwClient__ServerFrame *frame) {
    if (frame->joined && !frame->left)
        begin(bot);
    if (frame->own)
        rw_inputs_applied(&bot->inputs, frame->own->last_input, bot->all->now_us, &bot->all->lags);
    if (bot->all->def.durable)
        keep_ledger(bot, frame);
}
