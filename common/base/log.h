/* Log records: one JSON object a line. See docs/logs.md.
 *
 *     RW_LOG_INFO("room_opened", RW_TEXT("room", id), RW_INT("epoch", epoch));
 *
 * Logging is output only, so cores may use it: nothing that they decide depends on it. */
#pragma once
#include "base/histogram.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    RW_DEBUG,
    RW_INFO,
    RW_WARN,
    RW_ERROR,
} rw_log_level;

typedef enum {
    RW_FIELD_TEXT,
    RW_FIELD_INT,
    RW_FIELD_FLOAT,
    RW_FIELD_BOOL,
    RW_FIELD_ID,
    RW_FIELD_HISTOGRAM,
} rw_field_kind;

typedef struct {
    const char *key; /* NULL is skipped */
    rw_field_kind kind;
    union {
        const char *text;
        int64_t integer;
        double number;
        uint64_t id;
        const rw_histogram *histogram;
    };
} rw_field;

/* Any bytes are safe: they are escaped, and what is not UTF-8 is replaced. */
#define RW_TEXT(k, v) ((rw_field){k, RW_FIELD_TEXT, .text = (v)})
#define RW_INT(k, v) ((rw_field){k, RW_FIELD_INT, .integer = (int64_t)(v)})
#define RW_FLOAT(k, v) ((rw_field){k, RW_FIELD_FLOAT, .number = (v)})
#define RW_BOOL(k, v) ((rw_field){k, RW_FIELD_BOOL, .integer = (v)})
/* An instance or session id, as 16 hex digits. */
#define RW_ID(k, v) ((rw_field){k, RW_FIELD_ID, .id = (v)})
/* An object with count, p50, p99, max, and buckets as [bound, count] pairs. */
#define RW_HISTOGRAM(k, v) ((rw_field){k, RW_FIELD_HISTOGRAM, .histogram = (v)})

/* Names the process in every later record. Until then, only errors are written. */
void rw_log_open(const char *service, uint64_t instance, rw_log_level level);
void rw_log(rw_log_level level, const char *event, const rw_field *fields, size_t count);

#define RW_LOG_FIELDS(level, event, ...)                                                           \
    rw_log(level, event, (const rw_field[]){__VA_ARGS__},                                          \
           sizeof((const rw_field[]){__VA_ARGS__}) / sizeof(rw_field))
#define RW_LOG_DEBUG(...) RW_LOG_FIELDS(RW_DEBUG, __VA_ARGS__, {0})
#define RW_LOG_INFO(...) RW_LOG_FIELDS(RW_INFO, __VA_ARGS__, {0})
#define RW_LOG_WARN(...) RW_LOG_FIELDS(RW_WARN, __VA_ARGS__, {0})
#define RW_LOG_ERROR(...) RW_LOG_FIELDS(RW_ERROR, __VA_ARGS__, {0})
