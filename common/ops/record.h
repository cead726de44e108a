/* One log record, found in a line that Compose, kubectl or a terminal may have dressed up. */
#pragma once
#include "base/bytes.h"
#include "base/log.h"

#include <jansson.h>

typedef struct {
    json_t *fields;
    rw_bytes text; /* the part of the line that is the record */
    int64_t ms;
    rw_log_level level;
    const char *service, *instance, *event; /* these belong to `fields` */
} rw_record;

/* If true, the caller releases `fields`. */
bool rw_record_parse(rw_bytes line, rw_record *record);
bool rw_record_level(const char *name, rw_log_level *level);

/* "" if it is absent or no text. `fields` may be NULL. */
const char *rw_record_text(const json_t *fields, const char *key);
/* From 0 to 1e15, so that sums stay finite and casts defined; 0 if it is absent or no number. */
double rw_record_number(const json_t *fields, const char *key);
/* A new reference to the field if it is text or a number, and otherwise null. */
json_t *rw_record_copy(const json_t *fields, const char *key);
/* Adds a field's buckets to a histogram. */
void rw_record_histogram(const json_t *fields, const char *key, rw_histogram *sum);

/* RFC 3339, to milliseconds since 1970, which must be more than 0. */
bool rw_time_parse(const char *text, int64_t *ms);
json_t *rw_time_json(int64_t ms);
