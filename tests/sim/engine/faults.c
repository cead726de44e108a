/* Each seed has only some kinds of fault, at a pace of its own. With all of them always on, the
 * stack would be down too much of the time to reach its rarer states. */
#include "engine/faults.h"

#include "base/assert.h"
#include "engine/clients.h"
#include "engine/network.h"
#include "engine/store.h"

#define SUPERVISE_EVERY_US (100 * RW_MS)
#define STOP_US_MAX (10 * RW_SECOND) /* after which Docker kills */
#define HOUR_US (3600 * RW_SECOND)

enum {
    INSTANCES_MAX = 3
};

static struct {
    int64_t wanted[RW_SERVICE_COUNT];
    int64_t restart_us[RW_SERVICE_COUNT]; /* none is started before then */
    bool active;
    int64_t pause_us_max, highest_utc_us;
} stack;

static bool is_kept(const sim_node *node, rw_service service) {
    return node->process.service == service && !node->process.ended && !node->process.stopping;
}

/* NULL if the service has none. */
static sim_node *pick_of(rw_service service, bool stopping_too) {
    sim_node *picked = NULL, *node;
    int64_t seen = 0;
    for (size_t i = 0; (node = sim_node_at(i)); i++)
        if (node->process.service == service && !node->process.ended &&
            (stopping_too || !node->process.stopping) && !sim_between(0, seen++))
            picked = node;
    return picked;
}

/* Rooms have the most to lose. */
static rw_service pick_service(void) {
    return sim_chance(0.4) ? RW_SERVICE_ROOM : (rw_service)sim_between(0, RW_SERVICE_COUNT - 1);
}

static sim_node *pick(void) {
    return pick_of(pick_service(), true);
}

/* As often shorter than a lease as longer. */
static int64_t pick_span_us(void) {
    return sim_chance(0.5) ? sim_between(10 * RW_MS, 2500 * RW_MS)
                           : sim_between(2500 * RW_MS, 7 * RW_SECOND);
}

static void supervise(void *user) {
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++) {
        int64_t running = 0;
        for (size_t i = 0; sim_node_at(i); i++)
            running += is_kept(sim_node_at(i), service);
        if (running > stack.wanted[service])
            sim_node_stop(pick_of(service, false));
        else if (running < stack.wanted[service] && sim_now_us() >= stack.restart_us[service])
            sim_node_start(service);
    }
    sim_after(sim_between(1, 2 * SUPERVISE_EVERY_US), supervise, NULL);
}

void sim_stack_start(void) {
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
        stack.wanted[service] = sim_chance(service == RW_SERVICE_ROOM ? 0.8 : 0.3) ? 2 : 1;
    supervise(NULL);
}

void sim_stack_stop(void) {
    memset(stack.wanted, 0, sizeof stack.wanted);
    for (size_t i = 0; sim_node_at(i); i++)
        sim_node_stop(sim_node_at(i));
    int64_t deadline_us = sim_now_us() + STOP_US_MAX;
    for (size_t i = 0; sim_node_at(i); i++) {
        while (!sim_process_at(i)->ended && sim_now_us() < deadline_us)
            sim_run_for(SUPERVISE_EVERY_US);
        if (!sim_process_at(i)->ended)
            sim_fail("clean-exit", "%s does not stop", sim_process_at(i)->name);
    }
}

/* Each fault returns false if there was nothing to do it to. */

static bool kill_one(void) {
    sim_node *node = pick();
    if (!node)
        return false;
    sim_trace("fault: %s is killed", node->process.name);
    stack.restart_us[node->process.service] = sim_now_us() + (sim_chance(0.5) ? pick_span_us() : 0);
    sim_node_kill(node);
    return true;
}

static bool stop_one(void) {
    sim_node *node = pick_of(pick_service(), false);
    if (!node)
        return false;
    sim_trace("fault: %s is asked to stop", node->process.name);
    stack.restart_us[node->process.service] = sim_now_us() + (sim_chance(0.3) ? pick_span_us() : 0);
    sim_node_stop(node);
    return true;
}

static void thaw(void *user) {
    sim_node *node = user;
    if (node->process.frozen)
        sim_trace("%s thaws", node->process.name);
    sim_node_freeze(node, false);
}

static bool freeze_one(void) {
    sim_node *node = pick();
    if (!node)
        return false;
    sim_trace("fault: %s is frozen", node->process.name);
    sim_node_freeze(node, true);
    sim_after(pick_span_us(), thaw, node);
    return true;
}

static void relieve(void *user) {
    ((sim_node *)user)->overloaded = false;
}

static bool overload(void) {
    sim_node *node = pick_of(sim_chance(0.7) ? RW_SERVICE_ROOM : RW_SERVICE_GATEWAY, false);
    if (!node)
        return false;
    int64_t span_us = 3 * RW_SECOND + pick_span_us();
    sim_trace("fault: %s is overloaded for %.3f s", node->process.name,
              (double)span_us / RW_SECOND);
    node->overloaded = true;
    sim_after(span_us, relieve, node);
    return true;
}

static bool scale(void) {
    rw_service service = pick_service();
    stack.wanted[service] = (stack.wanted[service] + sim_between(0, 1)) % INSTANCES_MAX + 1;
    sim_trace("fault: %s is scaled to %d", rw_service_names[service], (int)stack.wanted[service]);
    return true;
}

/* One way, the other, or both. */
static void cut(const sim_node *a, const sim_node *b, int64_t span_us) {
    int64_t ways = sim_between(0, 3);
    const char *other = b ? b->process.name : "Redis";
    sim_trace("fault: %s %s %s is cut for %.3f s", a->process.name,
              (const char *[]){"->", "<-", "<->", "<->"}[ways], other, (double)span_us / RW_SECOND);
    if (ways != 1)
        sim_cut(a, b, span_us);
    if (ways != 0)
        sim_cut(b, a, span_us);
}

static bool cut_pair(void) {
    sim_node *room = pick_of(RW_SERVICE_ROOM, true), *other = pick();
    if (!room || !other || room == other)
        return false;
    cut(room, other, pick_span_us());
    return true;
}

/* A room process that its gateways still hear is the one that must be fenced. */
static bool cut_from_redis(void) {
    sim_node *node = pick();
    if (node)
        cut(node, NULL, pick_span_us());
    return node;
}

static bool isolate(void) {
    sim_node *node = pick(), *other;
    int64_t span_us = pick_span_us();
    for (size_t i = 0; node && (other = sim_node_at(i)); i++)
        if (!other->process.ended)
            cut(node, other == node ? NULL : other, span_us);
    return node;
}

static bool reset_connections(void) {
    sim_node *node = pick();
    if (!node)
        return false;
    sim_trace("fault: the connections to %s are reset", node->process.name);
    sim_bus_lose(node);
    return true;
}

static void clear_chance(void *user) {
    *(double *)user = 0;
}

static bool raise_chance_to(double *chance, double value, const char *what) {
    *chance = value;
    int64_t span_us = pick_span_us();
    sim_trace("fault: %s at %.2f for %.3f s", what, *chance, (double)span_us / RW_SECOND);
    sim_after(span_us, clear_chance, chance);
    return true;
}

static bool raise_chance(double *chance, const char *what) {
    return raise_chance_to(chance, (const double[]){0.01, 0.05, 0.2, 0.6}[sim_between(0, 3)], what);
}

static bool lose(void) {
    return raise_chance(&sim_weather.loss, "loss");
}

static bool duplicate(void) {
    return raise_chance(&sim_weather.duplication, "duplication");
}

static bool reorder(void) {
    return raise_chance(&sim_weather.reordering, "reordering");
}

static bool delay(void) {
    sim_weather.delay_us = (const int64_t[]){10, 100, 1500}[sim_between(0, 2)] * RW_MS;
    return raise_chance(&sim_weather.delay, "delay");
}

static bool lose_in_store(void) {
    return raise_chance(&sim_weather.store_loss, "loss of connections to Redis");
}

/* A spell sees about one webhook, so a small chance would hardly ever strike. */
static bool fail_webhooks(void) {
    return raise_chance_to(&sim_weather.webhook_failure, 0.9, "failure of webhooks");
}

static void restart_redis(void *user) {
    sim_trace("Redis is up");
    sim_store_set_down(false);
}

static bool stop_redis(void) {
    sim_trace("fault: Redis is down");
    sim_store_set_down(true);
    sim_after(pick_span_us(), restart_redis, NULL);
    return true;
}

static bool freeze_redis(void) {
    int64_t span_us = pick_span_us();
    sim_trace("fault: Redis is frozen for %.3f s", (double)span_us / RW_SECOND);
    for (size_t i = 0; sim_node_at(i); i++)
        if (!sim_process_at(i)->ended)
            sim_cut(sim_node_at(i), NULL, span_us);
    return true;
}

static void empty_redis(void *user) {
    sim_trace("Redis has room");
    sim_redis_set_full(false);
}

static bool fill_redis(void) {
    sim_trace("fault: Redis is full");
    sim_redis_set_full(true);
    sim_after(pick_span_us(), empty_redis, NULL);
    return true;
}

static bool step_clock(void) {
    int64_t by_us = sim_chance(0.1) ? HOUR_US : pick_span_us();
    if (sim_chance(0.5))
        by_us = -by_us;
    sim_trace("fault: the wall clock steps by %.3f s", (double)by_us / RW_SECOND);
    stack.highest_utc_us = RW_MAX(stack.highest_utc_us, sim_utc_us());
    sim_step_utc(by_us);
    return true;
}

static bool reload(void) {
    sim_trace("fault: a new version of the pack");
    sim_game.reload();
    return true;
}

static bool break_socket(void) {
    sim_trace("fault: a client's socket breaks");
    return sim_clients_break_one();
}

static const struct {
    const char *name;
    bool (*inject)(void);
    int weight;
} kinds[] = {
    {"fault: kill", kill_one, 6},
    {"fault: stop", stop_one, 4},
    {"fault: freeze", freeze_one, 5},
    {"fault: scale", scale, 3},
    {"fault: overload", overload, 2},
    {"fault: cut between two", cut_pair, 3},
    {"fault: cut from Redis", cut_from_redis, 4},
    {"fault: cut from all", isolate, 2},
    {"fault: connections reset", reset_connections, 2},
    {"fault: spell of loss", lose, 3},
    {"fault: spell of duplication", duplicate, 1},
    {"fault: spell of reordering", reorder, 2},
    {"fault: spell of delay", delay, 3},
    {"fault: spell of store loss", lose_in_store, 4},
    {"fault: spell of webhook failure", fail_webhooks, 3},
    {"fault: Redis down", stop_redis, 2},
    {"fault: Redis frozen", freeze_redis, 1},
    {"fault: Redis full", fill_redis, 1},
    {"fault: clock step", step_clock, 3},
    {"fault: reload", reload, 4},
    {"fault: socket broken", break_socket, 4},
};

static int weights[RW_COUNT_OF(kinds)], total_weight;

const char *sim_fault_name(size_t index) {
    /* A spell only raises the chance of these. */
    static const char *const effects[] = {"fault: envelope lost",       "fault: envelope reordered",
                                          "fault: envelope duplicated", "fault: packet delayed",
                                          "fault: store reply lost",    "fault: store request lost",
                                          "fault: webhook failed",      NULL};
    return index < RW_COUNT_OF(kinds) ? kinds[index].name : effects[index - RW_COUNT_OF(kinds)];
}

static void inject(void *user) {
    if (!stack.active)
        return;
    size_t kind = 0;
    for (int64_t at = sim_between(0, total_weight - 1); at >= weights[kind]; kind++)
        at -= weights[kind];
    sim_count(kinds[kind].name, kinds[kind].inject());
    /* Some follow closely, so as to strike while the last is being dealt with. */
    sim_after(sim_between(0, sim_chance(0.25) ? 20 * RW_MS : stack.pause_us_max), inject, NULL);
}

void sim_faults_begin(void) {
    double share = sim_chance(0.5) ? 0.3 : 0.7;
    while (!total_weight)
        for (size_t i = 0; i < RW_COUNT_OF(kinds); i++)
            total_weight += weights[i] = sim_chance(share) ? kinds[i].weight : 0;
    stack.pause_us_max = sim_between(600 * RW_MS, 4 * RW_SECOND);
    stack.active = true;
    sim_after(sim_between(0, stack.pause_us_max), inject, NULL);
}

void sim_faults_end(void) {
    sim_trace("the faults are over");
    stack.active = false;
    memset(stack.restart_us, 0, sizeof stack.restart_us);
    sim_weather = (sim_weather_type){0};
    sim_mend_cuts();
    sim_store_set_down(false);
    sim_redis_set_full(false);
    sim_step_utc(RW_MAX(stack.highest_utc_us - sim_utc_us(), 0));
    for (size_t i = 0; sim_node_at(i); i++) {
        thaw(sim_node_at(i));
        relieve(sim_node_at(i));
    }
}
