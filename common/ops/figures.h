/* The figures of the whole stack: their values now, and their past for charts. */
#pragma once
#include "ops/record.h"

enum {
    RW_READINGS_MAX = 64
};

typedef struct rw_figures rw_figures;

/* What one process last said, or several together. All zeroes is nothing. */
typedef struct {
    double values[RW_READINGS_MAX];
} rw_readings;

rw_figures *rw_figures_create(void); /* release with free() */
/* Takes a `summary` or a `process_summary` that covers `span_ms`, and updates its process's
 * readings. */
void rw_figures_add(rw_figures *figures, const rw_record *record, int64_t span_ms, int64_t now_ms,
                    rw_readings *readings);
void rw_readings_merge(rw_readings *sum, const rw_readings *readings);

/* `period_ms` is the time between summaries. */
json_t *rw_figures_now(const rw_figures *figures, const rw_readings *sum, int64_t now_ms,
                       int64_t period_ms);
json_t *rw_figures_series(const rw_figures *figures, int64_t now_ms, int64_t period_ms);
/* From microseconds to milliseconds, or null if it is empty. */
json_t *rw_percentile_json(const rw_histogram *histogram, double percent);
/* A whole number is written as such, and another to three places. */
json_t *rw_amount_json(double amount);
