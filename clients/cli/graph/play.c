/* Plays the room's part for `graph run`: keeps the state and the time, and prints the effects.
 * Within a tick, waits run first, then the input lines, then the nodes that follow time. */
#include "graph/tools.h"

#include "text.h"

#include <inttypes.h>

enum {
    /* Enough for every wait that a room can hold to run in the tick in which it is due. */
    CATCH_UPS_MAX = 2 * RW_WAITS_MAX / RW_EFFECTS_MAX + 1,
    OVERFLOWS_SHOWN_MAX = 8,
};

typedef struct {
    rw_evaluator *evaluator;
    rw_evaluation_def def;
    int64_t tick;
    const rw_outcome *outcome; /* the last */
    size_t overflows;
} player;

static void begin(player *p) {
    rw_evaluator_begin(p->evaluator, &p->def);
    rw_evaluator_advance(p->evaluator, p->tick * RW_PLAY_TICK_MS);
}

static void end(player *p) {
    p->outcome = rw_evaluator_end(p->evaluator);
    RW_EACH (effect, p->outcome->effects)
        rw_print_effect(p->tick, effect);
    /* What one evaluation leaves "late" gets another in the same tick, so it is not late here. */
    RW_EACH (overflow, p->outcome->overflows)
        if (!overflow->late && p->overflows++ < OVERFLOWS_SHOWN_MAX)
            rw_complain("tick %" PRId64 ": %s overflowed %" PRIu64 " times: %s", p->tick,
                        overflow->node, overflow->count, overflow->reason);
    p->def.state = p->outcome->state;
}

static bool waits_are_due(const player *p) {
    return p->outcome->wake_ms <= p->tick * RW_PLAY_TICK_MS;
}

static void run_waits(player *p) {
    for (int i = 0; i < CATCH_UPS_MAX && waits_are_due(p); i++) {
        begin(p);
        end(p);
    }
    if (waits_are_due(p) && p->overflows++ < OVERFLOWS_SHOWN_MAX)
        rw_complain("tick %" PRId64 ": waits are late: there is too much work", p->tick);
}

/* Takes the lines of this tick, and leaves the next in *line. */
static bool run_tick(player *p, rw_input_line *line, const rw_playable *file) {
    bool ok = true;
    begin(p);
    while (ok && line->input && line->tick == p->tick) {
        while (!rw_evaluator_fire(p->evaluator, line->input->output, line->value, &(rw_cause){0})) {
            end(p);
            begin(p);
        }
        ok = rw_input_line_next(line, file);
    }
    rw_evaluator_flush(p->evaluator);
    end(p);
    fflush(stdout);
    return ok;
}

/* The next tick in which the graph does something by itself, or INT64_MAX. */
static int64_t next_busy_tick(const player *p) {
    if (p->outcome->flushes || waits_are_due(p))
        return p->tick + 1;
    if (p->outcome->wake_ms == RW_NO_WAKE)
        return INT64_MAX;
    return (p->outcome->wake_ms + RW_PLAY_TICK_MS - 1) / RW_PLAY_TICK_MS;
}

bool rw_graph_play(const rw_playable *file, int64_t ticks_after, uint64_t seed) {
    player p = {rw_evaluator_create(), {{file->graph}, .tick_ms = RW_PLAY_TICK_MS, .seed = seed}};
    rw_input_line line = {0};
    bool ok = rw_input_line_next(&line, file);
    while (ok && (ok = run_tick(&p, &line, file)) && !ferror(stdout)) {
        int64_t next = next_busy_tick(&p);
        if (!line.input && next > line.tick + ticks_after) {
            if (p.outcome->wake_ms != RW_NO_WAKE)
                rw_complain("stopped at tick %" PRId64 " with signals still waiting; see --ticks",
                            line.tick + ticks_after);
            break;
        }
        p.tick = line.input && line.tick < next ? line.tick : next;
        run_waits(&p);
    }
    rw_evaluator_destroy(&p.evaluator);
    return ok && !p.overflows;
}
