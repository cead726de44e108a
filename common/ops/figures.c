/* Processes write their summaries at different moments. So each summary is spread over the steps
 * of the chart that its period overlaps, and a step is shown once all can have reported on it. */
#include "ops/figures.h"

#include "base/assert.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    STEP_MS = 5000,
    STEPS = 180,
    PERCENTILES_OVER_MS = 30000,
    PARTS_MAX = 6,
};

typedef enum {
    SUM,         /* of levels */
    PEAK,        /* the highest level */
    RATE,        /* of counts */
    PERCENTILES, /* of histograms in microseconds */
} fold;

/* With no service, it is a field of every process_summary. */
typedef struct {
    const char *service, *field;
} part;

static const struct {
    const char *name, *label, *unit;
    fold fold;
    part parts[PARTS_MAX];
} kinds[] = {
    {"players", "Players", "count", SUM, {{"room", "players"}}},
    {"rooms", "Rooms", "count", SUM, {{"room", "rooms"}}},
    {"entities", "Entities", "count", SUM, {{"room", "entities"}}},
    {"connections", "Connections", "count", SUM, {{"gateway", "connections"}}},
    {"flush_time", "Flush time", "ms", PERCENTILES, {{"room", "flush_us"}}},
    {"flush_lateness", "Flush lateness", "ms", PERCENTILES, {{"room", "flush_lateness_us"}}},
    {"timer_lateness", "Timer lateness", "ms", PERCENTILES, {{"timer", "lateness_us"}}},
    {"job_lateness", "Job lateness", "ms", PERCENTILES, {{"room", "job_lateness_us"}}},
    {"checkpoint_age", "Oldest unsaved change", "ms", PEAK, {{"room", "checkpoint_age_ms"}}},
    {"checkpoint_latency",
     "Checkpoint latency",
     "ms",
     PERCENTILES,
     {{"room", "checkpoint_latency_us"}}},
    {"redis_latency", "Redis latency", "ms", PERCENTILES, {{NULL, "redis_latency_us"}}},
    {"jobs_pending", "Jobs pending", "count", SUM, {{"room", "jobs_pending"}}},
    {"spawns", "Spawns", "per_second", RATE, {{"room", "spawns"}}},
    {"spawns_refused", "Spawns refused", "per_second", RATE, {{"room", "spawns_refused"}}},
    {"chunks_pending", "Chunks pending", "count", SUM, {{"room", "chunks_pending"}}},
    {"chunk_latency", "Chunk latency", "ms", PERCENTILES, {{"room", "chunk_latency_us"}}},
    {"chunks", "Chunks made", "per_second", RATE, {{"terrain-gen", "chunks"}}},
    {"signals", "Signals", "per_second", RATE, {{"room", "signals"}}},
    {"queue_max", "Deepest room queue", "count", PEAK, {{"room", "queue_max"}}},
    {"drops",
     "Drops",
     "per_second",
     RATE,
     {{"room", "traffic_dropped"},
      {"room", "signals_dropped"},
      {"room", "outputs_lost"},
      {"gateway", "views_dropped"},
      {NULL, "bus_messages_refused"},
      {NULL, "bus_envelopes_expired"}}},
    {"script_errors", "Script errors", "per_second", RATE, {{"room", "script_errors"}}},
    {"outbox_pending", "Outbox entries", "count", SUM, {{"room", "outbox_pending"}}},
    {"outbox_age", "Oldest outbox entry", "ms", PEAK, {{"room", "outbox_age_ms"}}},
    {"bytes_sent", "Bytes to players", "per_second", RATE, {{"gateway", "bytes_sent"}}},
    {"cpu", "CPU", "percent", SUM, {{NULL, "cpu_percent"}}},
    {"memory", "Memory", "bytes", SUM, {{NULL, "rss_bytes"}}},
};

enum {
    KINDS = RW_COUNT_OF(kinds),
    HISTOGRAMS = 7, /* the kinds that are PERCENTILES */
};

typedef struct {
    int64_t number; /* of steps since 1970 */
    double values[KINDS];
    rw_histogram histograms[HISTOGRAMS];
} step;

struct rw_figures {
    step steps[STEPS];
    double totals[KINDS];
    int64_t first_ms; /* where the earliest summary began */
};

static size_t histogram_of(size_t kind) {
    size_t index = 0;
    for (size_t i = 0; i < kind; i++)
        index += kinds[i].fold == PERCENTILES;
    RW_ASSERT(index < HISTOGRAMS);
    return index;
}

/* A kind has two readings, since its parts may come from both of a process's summaries. */
_Static_assert(2 * KINDS <= RW_READINGS_MAX, "rw_readings is too small");

static double combine(size_t kind, double a, double b) {
    return kinds[kind].fold == PEAK ? fmax(a, b) : a + b;
}

rw_figures *rw_figures_create(void) {
    rw_figures *figures = RW_NEW(rw_figures);
    figures->first_ms = INT64_MAX;
    /* Pages left untouched would come in one by one, and look like a leak for 15 minutes. */
    for (size_t i = 0; i < STEPS; i++)
        figures->steps[i] = (step){INT64_MIN};
    return figures;
}

/* NULL if it is too old to be charted. */
static step *open_step(rw_figures *figures, int64_t number, int64_t now_ms) {
    if (number <= now_ms / STEP_MS - STEPS)
        return NULL;
    step *found = &figures->steps[number % STEPS];
    if (found->number != number)
        *found = (step){number};
    return found;
}

static const step *find_step(const rw_figures *figures, int64_t number) {
    const step *found = &figures->steps[RW_MAX(number, 0) % STEPS];
    return found->number == number ? found : NULL;
}

static void spread(rw_figures *figures, size_t kind, double value, int64_t from_ms, int64_t to_ms,
                   int64_t now_ms) {
    for (int64_t number = (to_ms - 1) / STEP_MS; (number + 1) * STEP_MS > from_ms; number--) {
        step *into = open_step(figures, number, now_ms);
        if (!into)
            return;
        int64_t overlap_ms =
            RW_MIN(to_ms, (number + 1) * STEP_MS) - RW_MAX(from_ms, number * STEP_MS);
        double share = kinds[kind].fold == PEAK ? 1 : (double)overlap_ms / STEP_MS;
        into->values[kind] = combine(kind, into->values[kind], value * share);
    }
}

void rw_figures_add(rw_figures *figures, const rw_record *record, int64_t span_ms, int64_t now_ms,
                    rw_readings *readings) {
    bool of_process = strcmp(record->event, "process_summary") == 0;
    int64_t from_ms = RW_MAX(record->ms - span_ms, 0);
    figures->first_ms = RW_MIN(figures->first_ms, from_ms);
    step *latest = open_step(figures, (record->ms - 1) / STEP_MS, now_ms);
    for (size_t kind = 0; kind < KINDS; kind++) {
        double value = 0;
        for (const part *at = kinds[kind].parts; at < kinds[kind].parts + PARTS_MAX && at->field;
             at++) {
            if (at->service ? of_process || strcmp(at->service, record->service) != 0 : !of_process)
                continue;
            if (kinds[kind].fold != PERCENTILES)
                value += rw_record_number(record->fields, at->field);
            else if (latest)
                rw_record_histogram(record->fields, at->field,
                                    &latest->histograms[histogram_of(kind)]);
        }
        if (kinds[kind].fold == RATE) {
            figures->totals[kind] += value;
            value *= 1000 / (double)span_ms;
        }
        readings->values[2 * kind + of_process] = value;
        if (value > 0)
            spread(figures, kind, value, from_ms, record->ms, now_ms);
    }
}

void rw_readings_merge(rw_readings *sum, const rw_readings *readings) {
    for (size_t i = 0; i < (size_t)2 * KINDS; i++)
        sum->values[i] = combine(i / 2, sum->values[i], readings->values[i]);
}

json_t *rw_amount_json(double amount) {
    double rounded = round(amount * 1000) / 1000;
    return rounded == floor(rounded) && rounded < 1e18 ? json_integer((json_int_t)rounded)
                                                       : json_real(rounded);
}

json_t *rw_percentile_json(const rw_histogram *histogram, double percent) {
    return histogram->count
               ? rw_amount_json((double)rw_histogram_percentile(histogram, percent) / 1000)
               : json_null();
}

static json_t *percentiles_now(const rw_figures *figures, size_t kind, int64_t now_ms,
                               int64_t period_ms) {
    rw_histogram sum = {0};
    int64_t steps = RW_MIN(RW_MAX(PERCENTILES_OVER_MS, period_ms) / STEP_MS + 1, STEPS);
    for (int64_t back = 0; back < steps; back++) {
        const step *found = find_step(figures, now_ms / STEP_MS - back);
        if (!found)
            continue;
        const rw_histogram *histogram = &found->histograms[histogram_of(kind)];
        sum.count += histogram->count;
        sum.max = RW_MAX(sum.max, histogram->max);
        for (size_t i = 0; i < RW_HISTOGRAM_BUCKETS; i++)
            sum.buckets[i] += histogram->buckets[i];
    }
    return json_pack("{so so so so sI}", "value", rw_percentile_json(&sum, 99), "p50",
                     rw_percentile_json(&sum, 50), "p99", rw_percentile_json(&sum, 99), "max",
                     rw_percentile_json(&sum, 100), "count", (json_int_t)sum.count);
}

json_t *rw_figures_now(const rw_figures *figures, const rw_readings *sum, int64_t now_ms,
                       int64_t period_ms) {
    json_t *all = json_object();
    for (size_t kind = 0; kind < KINDS; kind++) {
        json_t *figure = json_pack("{ss ss}", "label", kinds[kind].label, "unit", kinds[kind].unit);
        double value = combine(kind, sum->values[2 * kind], sum->values[2 * kind + 1]);
        if (kinds[kind].fold == PERCENTILES)
            json_object_update_new(figure, percentiles_now(figures, kind, now_ms, period_ms));
        else
            json_object_set_new(figure, "value", rw_amount_json(value));
        if (kinds[kind].fold == RATE)
            json_object_set_new(figure, "total", rw_amount_json(figures->totals[kind]));
        json_object_set_new(all, kinds[kind].name, figure);
    }
    return all;
}

static json_t *point_of(const step *found, size_t kind) {
    if (!found)
        return json_null();
    return kinds[kind].fold == PERCENTILES
               ? rw_percentile_json(&found->histograms[histogram_of(kind)], 99)
               : rw_amount_json(found->values[kind]);
}

json_t *rw_figures_series(const rw_figures *figures, int64_t now_ms, int64_t period_ms) {
    int64_t first = RW_MAX(figures->first_ms / STEP_MS + 1, now_ms / STEP_MS - STEPS + 1);
    int64_t end = (now_ms - period_ms) / STEP_MS;
    json_t *times = json_array(), *values = json_object();
    for (int64_t number = first; number < end; number++)
        json_array_append_new(times, rw_time_json((number + 1) * STEP_MS));
    for (size_t kind = 0; kind < KINDS; kind++) {
        json_t *points = json_array();
        for (int64_t number = first; number < end; number++)
            json_array_append_new(points, point_of(find_step(figures, number), kind));
        json_object_set_new(values, kinds[kind].name, points);
    }
    return json_pack("{si so so}", "step_ms", STEP_MS, "ts", times, "values", values);
}
