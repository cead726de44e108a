/* What a run of bots saw, summed over all of them. See docs/bots.md. */
#pragma once
#include "bots/ledger.h"

#include <stdio.h>

typedef struct {
    uint64_t clients;
    /* Of the measured time alone. */
    int64_t measured_us, max_gap_us, input_p50_us, input_p99_us;
    uint64_t flushes, bytes, inputs, commands;
    /* Of the whole run. */
    uint64_t chunks, activations, deactivations, slot_reuses;
    uint64_t finished; /* rooms */
    uint64_t disconnects, resumes, seats_lost, errors;
    uint64_t hash_checks, mismatches, gaps, snapshots, epochs;
    rw_ledger_totals durable;
} rw_bots_report;

void rw_bots_report_print(const rw_bots_report *report, bool durable, bool json, FILE *out);
