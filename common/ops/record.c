#include "ops/record.h"

#include "base/assert.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define NUMBER_MAX 1e15

enum {
    NAME_BYTES_MAX = 64 /* of a service, an instance or an event */
};

bool rw_time_parse(const char *text, int64_t *ms) {
    struct tm civil = {0};
    const char *at = strptime(text, "%Y-%m-%dT%H:%M:%S", &civil);
    if (!at)
        return false;
    int64_t fraction_ms = 0;
    if (*at == '.')
        for (int weight = 100; isdigit((unsigned char)*++at); weight /= 10)
            fraction_ms += (int64_t)weight * (*at - '0');
    struct tm zone = {0};
    at = strptime(at, "%z", &zone);
    *ms = (timegm(&civil) - zone.tm_gmtoff) * 1000 + fraction_ms;
    return at && !*at && *ms > 0;
}

json_t *rw_time_json(int64_t ms) {
    struct tm civil;
    char seconds[32];
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){ms / 1000}, &civil));
    return json_sprintf("%s.%03dZ", seconds, (int)(ms % 1000));
}

bool rw_record_level(const char *name, rw_log_level *level) {
    static const char *const names[] = {"debug", "info", "warn", "error"};
    for (*level = RW_DEBUG; *level <= RW_ERROR; ++*level)
        if (strcmp(name, names[*level]) == 0)
            return true;
    return false;
}

const char *rw_record_text(const json_t *fields, const char *key) {
    const char *text = json_string_value(json_object_get(fields, key));
    return text ? text : "";
}

static double bounded(const json_t *value) {
    double number = json_number_value(value);
    return number > 0 ? RW_MIN(number, NUMBER_MAX) : 0;
}

double rw_record_number(const json_t *fields, const char *key) {
    return bounded(json_object_get(fields, key));
}

json_t *rw_record_copy(const json_t *fields, const char *key) {
    json_t *value = json_object_get(fields, key);
    return json_is_string(value) || json_is_number(value) ? json_incref(value) : json_null();
}

void rw_record_histogram(const json_t *fields, const char *key, rw_histogram *sum) {
    const json_t *histogram = json_object_get(fields, key);
    const json_t *pairs = json_object_get(histogram, "buckets");
    unsigned bucket = 0;
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        int64_t bound = (int64_t)bounded(json_array_get(pair, 0));
        while (bucket + 1 < RW_HISTOGRAM_BUCKETS && rw_histogram_bound(bucket) < bound)
            bucket++;
        double count = bounded(json_array_get(pair, 1));
        uint32_t added = (uint32_t)RW_MIN(count, (double)(UINT32_MAX - sum->buckets[bucket]));
        sum->buckets[bucket] += added;
        sum->count += added;
    }
    int64_t max = (int64_t)rw_record_number(histogram, "max");
    sum->max = RW_MAX(sum->max, max);
}

static bool read_name(const json_t *fields, const char *key, const char **name) {
    *name = rw_record_text(fields, key);
    return **name && strlen(*name) <= NAME_BYTES_MAX;
}

/* Prefixes, colours, timestamps and a byte order mark hold no brace, so a record starts at the
 * first one. No later brace is tried, so that nothing inside a foreign line passes for a record. */
bool rw_record_parse(rw_bytes line, rw_record *record) {
    const uint8_t *start = line.length ? memchr(line.data, '{', line.length) : NULL;
    const uint8_t *end = start ? memrchr(line.data, '}', line.length) : NULL;
    if (!end || end < start)
        return false;
    record->text = (rw_bytes){start, (size_t)(end - start) + 1};
    json_t *fields = json_loadb((const char *)start, record->text.length, 0, NULL);
    record->fields = fields;
    if (rw_time_parse(rw_record_text(fields, "ts"), &record->ms) &&
        rw_record_level(rw_record_text(fields, "level"), &record->level) &&
        read_name(fields, "service", &record->service) &&
        read_name(fields, "instance", &record->instance) &&
        read_name(fields, "event", &record->event))
        return true;
    json_decref(fields);
    return false;
}
