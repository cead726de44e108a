/* The engine's side of the clock, the random numbers and the record of a seed. */
#pragma once
#include "sim.h"

enum {
    SIM_COUNTS_MAX = 256,
    SIM_COUNT_NAME_BYTES = 48,
};

typedef struct {
    struct {
        char name[SIM_COUNT_NAME_BYTES];
        uint64_t amount;
    } items[SIM_COUNTS_MAX];
    size_t count;
} sim_counts;

/* What a seed leaves for the runner, in memory that they share. */
typedef struct {
    uint64_t hash;
    int64_t now_us;
    char failure[1024]; /* empty unless a check has failed */
    sim_counts counts;
} sim_outcome;

void sim_schedule_open(uint64_t seed, bool trace, sim_outcome *outcome);
/* Runs all that is due within this time, and moves the clock on by it. */
void sim_run_for(int64_t span_us);
uint64_t sim_random(void);
bool sim_tracing(void);

/* Steps Redis's wall clock. */
void sim_step_utc(int64_t by_us);

/* Adds the bytes, and the time, to the hash by which two runs of a seed are compared. */
void sim_hash(rw_bytes bytes);
void sim_counts_add(sim_counts *counts, const char *name, uint64_t amount);
/* Zeroed memory that lasts as long as the seed, for what late events may still point at. */
void *sim_keep(size_t bytes) __attribute__((returns_nonnull));

#define SIM_KEEP(type) ((type *)sim_keep(sizeof(type)))
