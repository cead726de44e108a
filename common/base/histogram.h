/* Counts of values in buckets an eighth of an octave wide. All zeroes is empty.
 * Every process uses the same buckets, so histograms merge by adding. */
#pragma once
#include <stdint.h>

enum {
    RW_HISTOGRAM_BUCKETS = 256
};

typedef struct {
    uint64_t count;
    int64_t max;
    uint32_t buckets[RW_HISTOGRAM_BUCKETS];
} rw_histogram;

/* A negative value counts as 0. */
void rw_histogram_add(rw_histogram *histogram, int64_t value);
/* The largest value that falls into a bucket. */
int64_t rw_histogram_bound(unsigned bucket);
/* Never less than the true percentile, and at most an eighth more. 0 if empty. */
int64_t rw_histogram_percentile(const rw_histogram *histogram, double percent);
