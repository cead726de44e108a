/* Log records: one JSON object a line. See docs/logs.md.
 *
 *     RW_LOG_INFO("room_opened", RW_TEXT("room", id), RW_INT("epoch", epoch));
 *
 * Logging is output only, so cores may use it: nothing that they decide depends on it. */
#pragma once
#include "base/bytes.h"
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
/* The last record before an abort. Any thread may call it, and it waits a moment for the reader.
 * At most two of the fields are text. */
void rw_log_fatal(const char *event, const rw_field *fields, size_t count);

/* Counts a record that a caller's own limit has left out, for `repeats_suppressed`. */
void rw_log_leave_out(rw_log_level level, const char *event, const char *room);

/* What the process is working on. Records carry the fields that are not 0. */
typedef struct {
    uint64_t request_id;
    uint32_t player;
} rw_log_context;

/* Returns the one before, for the caller to put back. */
rw_log_context rw_log_swap_context(rw_log_context next);
/* The same, but keeps the request. */
rw_log_context rw_log_swap_player(uint32_t player);
/* The request id of a session's command, which the gateway and the room each work out. */
uint64_t rw_log_command_id(uint64_t session, uint64_t number);

/* Takes the records, which otherwise go straight to standard output. Lines end with a newline. */
typedef struct rw_log_sink rw_log_sink;
struct rw_log_sink {
    /* False leaves the record out. `room` may be NULL. */
    bool (*admit)(rw_log_sink *sink, rw_log_level level, const char *event, const char *room);
    void (*left_out)(rw_log_sink *sink, rw_log_level level, const char *event, const char *room);
    void (*take)(rw_log_sink *sink, rw_log_level level, rw_bytes line);
    void (*take_fatal)(rw_log_sink *sink, rw_bytes line);
};
/* NULL ends the diversion. */
void rw_log_divert(rw_log_sink *sink);

#define RW_LOG_FIELDS(level, event, ...)                                                           \
    rw_log(level, event, (const rw_field[]){__VA_ARGS__},                                          \
           sizeof((const rw_field[]){__VA_ARGS__}) / sizeof(rw_field))
#define RW_LOG_FATAL(event, ...)                                                                   \
    rw_log_fatal(event, (const rw_field[]){__VA_ARGS__},                                           \
                 sizeof((const rw_field[]){__VA_ARGS__}) / sizeof(rw_field))
#define RW_LOG_DEBUG(...) RW_LOG_FIELDS(RW_DEBUG, __VA_ARGS__, {0})
#define RW_LOG_INFO(...) RW_LOG_FIELDS(RW_INFO, __VA_ARGS__, {0})
#define RW_LOG_WARN(...) RW_LOG_FIELDS(RW_WARN, __VA_ARGS__, {0})
#define RW_LOG_ERROR(...) RW_LOG_FIELDS(RW_ERROR, __VA_ARGS__, {0})
