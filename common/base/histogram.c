#include "base/histogram.h"

#include "base/assert.h"

static unsigned bucket_of(uint64_t value) {
    if (value < 8)
        return (unsigned)value;
    unsigned shift = 60 - (unsigned)__builtin_clzll(value);
    return RW_MIN(shift * 8 + (unsigned)(value >> shift), (unsigned)RW_HISTOGRAM_BUCKETS - 1);
}

void rw_histogram_add(rw_histogram *histogram, int64_t value) {
    histogram->buckets[bucket_of(value < 0 ? 0 : (uint64_t)value)]++;
    histogram->count++;
    histogram->max = RW_MAX(histogram->max, value);
}

int64_t rw_histogram_bound(unsigned bucket) {
    return bucket < 8 ? bucket : ((int64_t)(bucket % 8 + 9) << (bucket / 8 - 1)) - 1;
}

int64_t rw_histogram_percentile(const rw_histogram *histogram, double percent) {
    uint64_t seen = 0;
    for (unsigned bucket = 0; bucket + 1 < RW_HISTOGRAM_BUCKETS; bucket++) {
        seen += histogram->buckets[bucket];
        if (seen && (double)seen * 100 >= (double)histogram->count * percent)
            return RW_MIN(rw_histogram_bound(bucket), histogram->max);
    }
    return histogram->max;
}
