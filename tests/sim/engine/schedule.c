#include "engine/schedule.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define FIRST_UTC_US (INT64_C(1800000000) * RW_SECOND)

typedef struct {
    void (*call)(void *user);
    void *user;
} event;

static struct {
    int64_t now_us, utc_offset_us;
    uint64_t random;
    bool trace;
    sim_outcome *outcome;
    rw_deadlines *queue;
    RW_VEC(event) events;
    RW_VEC(uint32_t) vacant;
    RW_VEC(void *) kept;
} world;

void sim_schedule_open(uint64_t seed, bool trace, sim_outcome *outcome) {
    world.random = rw_mix(seed);
    world.trace = trace;
    world.outcome = outcome;
    world.queue = rw_deadlines_create();
    world.utc_offset_us = FIRST_UTC_US + sim_between(0, 86400 * RW_SECOND);
}

int64_t sim_now_us(void) {
    return world.now_us;
}

int64_t sim_utc_us(void) {
    return world.now_us + world.utc_offset_us;
}

void sim_step_utc(int64_t by_us) {
    world.utc_offset_us += by_us;
}

void sim_after(int64_t delay_us, void (*call)(void *user), void *user) {
    if (!world.vacant.count) {
        RW_PUSH(world.vacant, (uint32_t)world.events.count);
        RW_PUSH(world.events, (event){0});
    }
    uint32_t entry = RW_POP(world.vacant);
    world.events.items[entry] = (event){call, user};
    rw_deadlines_set(world.queue, entry, world.now_us + RW_MAX(delay_us, 0));
}

void sim_run_for(int64_t span_us) {
    int64_t end_us = world.now_us + span_us;
    for (int64_t next_us; (next_us = rw_deadlines_next(world.queue)) <= end_us;) {
        world.outcome->now_us = world.now_us = RW_MAX(world.now_us, next_us);
        uint32_t entry = 0;
        if (!rw_deadlines_pop(world.queue, world.now_us, &entry, &next_us))
            continue;
        event due = world.events.items[entry];
        RW_PUSH(world.vacant, entry);
        due.call(due.user);
    }
    world.now_us = end_us;
}

uint64_t sim_random(void) {
    return rw_random(&world.random);
}

int64_t sim_between(int64_t low, int64_t high) {
    RW_ASSERT(low <= high);
    return low + (int64_t)(sim_random() % (uint64_t)(high - low + 1));
}

bool sim_chance(double probability) {
    return probability > 0 && rw_random_between(&world.random, 0, 1) < probability;
}

void sim_hash(rw_bytes bytes) {
    sim_outcome *outcome = world.outcome;
    outcome->hash = rw_mix(outcome->hash + (uint64_t)world.now_us) ^ rw_bytes_hash(bytes);
}

void sim_fail(const char *check, const char *format, ...) {
    char *failure = world.outcome->failure;
    size_t length = (size_t)snprintf(failure, SIM_COUNT_NAME_BYTES, "%.40s: ", check);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure + length, sizeof world.outcome->failure - length, format, arguments);
    va_end(arguments);
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

bool sim_tracing(void) {
    return world.trace;
}

void sim_trace(const char *format, ...) {
    if (!world.trace)
        return;
    printf("%10.6f ", (double)world.now_us / RW_SECOND);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

void sim_counts_add(sim_counts *counts, const char *name, uint64_t amount) {
    RW_EACH (count, *counts) {
        if (*count->name == *name && !strcmp(count->name, name)) {
            count->amount += amount;
            return;
        }
    }
    RW_ASSERT(counts->count < SIM_COUNTS_MAX && strlen(name) < SIM_COUNT_NAME_BYTES);
    snprintf(counts->items[counts->count].name, SIM_COUNT_NAME_BYTES, "%s", name);
    counts->items[counts->count++].amount = amount;
}

void sim_count(const char *name, uint64_t amount) {
    sim_counts_add(&world.outcome->counts, name, amount);
}

void *sim_keep(size_t bytes) {
    void *memory = rw_alloc(1, bytes);
    RW_PUSH(world.kept, memory);
    return memory;
}
