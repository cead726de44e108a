#include "bots/swarm.h"

#include "base/assert.h"
#include "base/deadlines.h"
#include "base/memory.h"
#include "bots/bot.h"

#include <inttypes.h>

enum {
    CONNECT_EVERY_US = 1000, /* spares the gateway's backlog of connections */
    LEAVE_WAIT_US = 3000000,
};

struct rw_swarm {
    rw_bots all;
    rw_bot *bots;
    uint32_t count;
    uint32_t started; /* the first bot alone, until it has the plan */
    rw_deadlines *deadlines;
    int64_t phase_began_us, phase_ends_us;
    bool stopped;
};

static void schedule(rw_swarm *swarm, const rw_bot *bot) {
    int64_t due_us = rw_bot_due(bot);
    if (due_us == RW_NEVER)
        rw_deadlines_cancel(swarm->deadlines, bot->index);
    else
        rw_deadlines_set(swarm->deadlines, bot->index, due_us);
    rw_arena_reset(&swarm->all.incoming);
    rw_arena_reset(&swarm->all.outgoing);
}

rw_swarm *rw_swarm_create(const rw_swarm_def *def, const rw_swarm_sockets *sockets,
                          int64_t now_us) {
    rw_swarm *swarm = RW_NEW(rw_swarm);
    swarm->count = def->rooms * def->clients;
    swarm->all = (rw_bots){.def = *def,
                           .sockets = *sockets,
                           .started_us = now_us,
                           .now_us = now_us,
                           .report.clients = swarm->count,
                           .lags.since_us = RW_NEVER};
    swarm->all.finished = rw_alloc(def->rooms, sizeof *swarm->all.finished);
    swarm->bots = rw_alloc(swarm->count, sizeof *swarm->bots);
    for (uint32_t i = 0; i < swarm->count; i++)
        rw_bot_init(&swarm->bots[i], &swarm->all, i);
    swarm->deadlines = rw_deadlines_create();
    swarm->phase_began_us = now_us;
    swarm->phase_ends_us = now_us + def->wait_us;
    schedule(swarm, &swarm->bots[swarm->started++]);
    return swarm;
}

void rw_swarm_destroy(rw_swarm **swarm) {
    rw_swarm *gone = *swarm;
    if (!gone)
        return;
    for (uint32_t i = 0; i < gone->count; i++)
        rw_bot_free(&gone->bots[i]);
    rw_deadlines_destroy(&gone->deadlines);
    rw_arena_free(&gone->all.arena);
    rw_arena_free(&gone->all.incoming);
    rw_arena_free(&gone->all.outgoing);
    free(gone->all.finished);
    free(gone->bots);
    free(gone);
    *swarm = NULL;
}

static rw_bot *wake(rw_swarm *swarm, uint32_t bot, int64_t now_us) {
    RW_ASSERT(bot < swarm->count);
    swarm->all.now_us = now_us;
    return &swarm->bots[bot];
}

void rw_swarm_opened(rw_swarm *swarm, uint32_t bot, int64_t now_us) {
    rw_bot_opened(wake(swarm, bot, now_us));
    schedule(swarm, &swarm->bots[bot]);
}

void rw_swarm_received(rw_swarm *swarm, uint32_t bot, rw_bytes message, int64_t now_us) {
    rw_bot_received(wake(swarm, bot, now_us), message);
    schedule(swarm, &swarm->bots[bot]);
}

void rw_swarm_closed(rw_swarm *swarm, uint32_t bot, const char *reason, int64_t now_us) {
    rw_bot_closed(wake(swarm, bot, now_us), reason);
    schedule(swarm, &swarm->bots[bot]);
}

/* A seat is worth nothing if the room has fallen silent. */
static bool is_playing(const rw_swarm *swarm, const rw_bot *bot) {
    return bot->state == RW_BOT_SEATED && bot->updated_us > swarm->phase_began_us;
}

/* Whether the bot has done what this phase waits for. */
static bool is_ready(const rw_swarm *swarm, const rw_bot *bot) {
    if (bot->finished)
        return true;
    switch (swarm->all.phase) {
    case RW_SWARM_JOINING:
        return is_playing(swarm, bot);
    case RW_SWARM_SETTLING:
        return is_playing(swarm, bot) &&
               (!swarm->all.def.durable || rw_ledger_settled(&bot->ledger));
    case RW_SWARM_LEAVING:
        return bot->state == RW_BOT_GONE;
    default:
        return false;
    }
}

static bool all_ready(const rw_swarm *swarm) {
    for (uint32_t i = swarm->count; i > 0; i--)
        if (!is_ready(swarm, &swarm->bots[i - 1]))
            return false;
    return true;
}

static void blame_absent(rw_swarm *swarm, const char *what) {
    rw_bots *all = &swarm->all;
    uint32_t count = 0;
    const char *trouble = "no answer";
    for (uint32_t i = 0; i < swarm->count; i++) {
        count += !swarm->bots[i].finished && !is_playing(swarm, &swarm->bots[i]);
        if (swarm->bots[i].trouble[0])
            trouble = swarm->bots[i].trouble;
    }
    /* A bot that rejects every snapshot is absent too, and the mismatch is the cause. */
    if (all->report.mismatches && (count || all->phase == RW_SWARM_SETTLING))
        rw_bots_fail(all, "a bot's copy differed from the room's, first in %s", all->flaw);
    if (count)
        rw_bots_fail(all, "%u of %u bots could not %s at %s: %s", count, swarm->count, what,
                     all->def.url, trouble);
}

static void judge(rw_swarm *swarm) {
    rw_bots *all = &swarm->all;
    rw_bots_report report = rw_swarm_report(swarm);
    for (uint32_t i = 0; i < swarm->count; i++)
        rw_play_judge(&swarm->bots[i]);
    if (report.durable.lost || report.durable.doubled)
        rw_bots_fail(all, "of the durable effects, %" PRIu64 " were lost and %" PRIu64 " doubled",
                     report.durable.lost, report.durable.doubled);
    blame_absent(swarm, "come back");
    if (!all_ready(swarm))
        rw_bots_fail(
            all, "the counters could not be checked: %" PRIu64 " durable commands are unanswered",
            report.durable.unanswered);
}

static void begin_phase(rw_swarm *swarm, rw_swarm_phase phase, int64_t lasts_us) {
    rw_bots *all = &swarm->all;
    if (all->phase == RW_SWARM_PLAYING)
        all->report.measured_us = all->now_us - swarm->phase_began_us;
    for (uint32_t i = 0; i < swarm->count; i++) {
        rw_bot_end_gap(&swarm->bots[i]);
        if (phase == RW_SWARM_LEAVING)
            rw_bot_leave(&swarm->bots[i]);
    }
    if (phase == RW_SWARM_PLAYING)
        all->lags.since_us = all->now_us;
    all->phase = phase;
    swarm->phase_began_us = all->now_us;
    swarm->phase_ends_us = all->now_us + lasts_us;
}

static void end_phase(rw_swarm *swarm) {
    rw_bots *all = &swarm->all;
    if (all->phase == RW_SWARM_JOINING)
        blame_absent(swarm, "join");
    if (all->phase == RW_SWARM_SETTLING)
        judge(swarm);
    if (all->phase == RW_SWARM_LEAVING)
        begin_phase(swarm, RW_SWARM_DONE, 0);
    else if (all->failure || all->phase == RW_SWARM_SETTLING)
        begin_phase(swarm, RW_SWARM_LEAVING, LEAVE_WAIT_US);
    else if (all->phase == RW_SWARM_PLAYING)
        begin_phase(swarm, RW_SWARM_SETTLING, all->def.wait_us);
    else
        begin_phase(swarm, RW_SWARM_PLAYING, all->def.play_us);
}

static bool phase_is_over(const rw_swarm *swarm) {
    const rw_bots *all = &swarm->all;
    if (all->phase == RW_SWARM_DONE)
        return false;
    return all->now_us >= swarm->phase_ends_us || all_ready(swarm) ||
           (all->failure && all->phase < RW_SWARM_LEAVING);
}

void rw_swarm_stop(rw_swarm *swarm, int64_t now_us) {
    rw_bots *all = &swarm->all;
    if (all->phase == RW_SWARM_JOINING)
        rw_bots_fail(all, "stopped before all bots had joined");
    /* A first signal that happens to come after the play has ended must not spoil the result. */
    if (all->phase == RW_SWARM_PLAYING || swarm->stopped)
        swarm->phase_ends_us = now_us;
    swarm->stopped = true;
}

int64_t rw_swarm_step(rw_swarm *swarm, int64_t now_us) {
    swarm->all.now_us = now_us;
    for (; swarm->all.plan && swarm->started < swarm->count; swarm->started++)
        rw_deadlines_set(swarm->deadlines, swarm->started,
                         now_us + (int64_t)swarm->started * CONNECT_EVERY_US);
    uint32_t bot = 0;
    int64_t due_us = 0;
    while (rw_deadlines_pop(swarm->deadlines, now_us, &bot, &due_us)) {
        rw_bot_step(&swarm->bots[bot]);
        schedule(swarm, &swarm->bots[bot]);
    }
    while (phase_is_over(swarm))
        end_phase(swarm);
    due_us = rw_deadlines_next(swarm->deadlines);
    return RW_MIN(due_us, swarm->phase_ends_us);
}

rw_swarm_phase rw_swarm_phase_of(const rw_swarm *swarm) {
    return swarm->all.phase;
}

rw_bots_report rw_swarm_report(const rw_swarm *swarm) {
    rw_bots_report report = swarm->all.report;
    report.input_p50_us = rw_lags_percentile(&swarm->all.lags, 50);
    report.input_p99_us = rw_lags_percentile(&swarm->all.lags, 99);
    for (uint32_t i = 0; i < swarm->count; i++) {
        const rw_replica_state *view = rw_replica_state_of(swarm->bots[i].replica);
        rw_ledger_totals durable = rw_ledger_sum(&swarm->bots[i].ledger);
        report.snapshots += view->snapshots;
        report.hash_checks += view->hash_checks;
        report.durable.acked += durable.acked;
        report.durable.lost += durable.lost;
        report.durable.doubled += durable.doubled;
        report.durable.unanswered += durable.unanswered;
    }
    return report;
}

const char *rw_swarm_failure(const rw_swarm *swarm) {
    return swarm->all.failure;
}
