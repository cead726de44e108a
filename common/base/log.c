#include "base/log.h"

#include "base/random.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
    TEXT_BYTES_MAX = 1024,  /* longer text is cut, and ends with an ellipsis */
    FATAL_BYTES = 16 << 10, /* holds two texts with every byte escaped */
};

static const char *const level_names[] = {"debug", "info", "warn", "error"};

static struct {
    const char *service;
    uint64_t instance;
    rw_log_level level;
    rw_log_sink *sink;
    rw_buffer line;
} logger = {.service = "roomwire", .level = RW_ERROR};

static _Thread_local rw_log_context context;

void rw_log_open(const char *service, uint64_t instance, rw_log_level level) {
    logger.service = service;
    logger.instance = instance;
    logger.level = level;
}

void rw_log_divert(rw_log_sink *sink) {
    logger.sink = sink;
}

rw_log_context rw_log_swap_context(rw_log_context next) {
    rw_log_context before = context;
    context = next;
    return before;
}

rw_log_context rw_log_swap_player(uint32_t player) {
    return rw_log_swap_context((rw_log_context){context.request_id, player});
}

uint64_t rw_log_command_id(uint64_t session, uint64_t number) {
    return rw_mix(session ^ rw_mix(number)) | 1;
}

/* Whether it could end a line, steer a terminal, or turn round the text that follows. */
static bool is_unsafe(utf8proc_int32_t point) {
    return utf8proc_category(point) == UTF8PROC_CATEGORY_CC ||
           (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

static void append_text(rw_buffer *line, const char *text) {
    rw_buffer_append(line, "\"", 1);
    const char *at = text;
    while (*at && at - text < TEXT_BYTES_MAX) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width =
            utf8proc_iterate((const uint8_t *)at, (utf8proc_ssize_t)strnlen(at, 4), &point);
        if (width <= 0)
            rw_buffer_format(line, "\\ufffd");
        else if (point == '"' || point == '\\')
            rw_buffer_format(line, "\\%c", point);
        else if (is_unsafe(point))
            rw_buffer_format(line, "\\u%04x", (unsigned)point);
        else
            rw_buffer_append(line, at, (size_t)width);
        at += width > 0 ? width : 1;
    }
    rw_buffer_format(line, "%s\"", *at ? "\\u2026" : "");
}

static void append_histogram(rw_buffer *line, const rw_histogram *histogram) {
    rw_buffer_format(line,
                     "{\"count\":%" PRIu64 ",\"p50\":%" PRId64 ",\"p99\":%" PRId64
                     ",\"max\":%" PRId64 ",\"buckets\":[",
                     histogram->count, rw_histogram_percentile(histogram, 50),
                     rw_histogram_percentile(histogram, 99), histogram->max);
    const char *comma = "";
    for (unsigned i = 0; i < RW_HISTOGRAM_BUCKETS; i++) {
        if (!histogram->buckets[i])
            continue;
        rw_buffer_format(line, "%s[%" PRId64 ",%" PRIu32 "]", comma, rw_histogram_bound(i),
                         histogram->buckets[i]);
        comma = ",";
    }
    rw_buffer_format(line, "]}");
}

static void append_field(rw_buffer *line, const rw_field *field) {
    rw_buffer_format(line, ",\"%s\":", field->key);
    switch (field->kind) {
    case RW_FIELD_TEXT:
        append_text(line, field->text ? field->text : "");
        break;
    case RW_FIELD_INT:
        rw_buffer_format(line, "%" PRId64, field->integer);
        break;
    case RW_FIELD_FLOAT:
        rw_buffer_format(line, "%.9g", isfinite(field->number) ? field->number : 0);
        break;
    case RW_FIELD_BOOL:
        rw_buffer_format(line, "%s", field->integer ? "true" : "false");
        break;
    case RW_FIELD_ID:
        rw_buffer_format(line, "\"%016" PRIx64 "\"", field->id);
        break;
    case RW_FIELD_HISTOGRAM:
        append_histogram(line, field->histogram);
        break;
    }
}

static void append_head(rw_buffer *line, rw_log_level level, const char *event) {
    struct timespec now;
    struct tm utc;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    rw_buffer_format(line,
                     "{\"ts\":\"%s.%03ldZ\",\"level\":\"%s\",\"service\":\"%s\","
                     "\"instance\":\"%016" PRIx64 "\",\"pid\":%d,\"event\":\"%s\"",
                     seconds, now.tv_nsec / 1000000, level_names[level], logger.service,
                     logger.instance, (int)getpid(), event);
}

static const rw_field *find(const rw_field *fields, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++)
        if (fields[i].key && strcmp(fields[i].key, key) == 0)
            return &fields[i];
    return NULL;
}

static rw_bytes format(rw_buffer *line, rw_log_level level, const char *event,
                       const rw_field *fields, size_t count) {
    line->length = 0;
    append_head(line, level, event);
    for (size_t i = 0; i < count; i++)
        if (fields[i].key)
            append_field(line, &fields[i]);
    if (context.player && !find(fields, count, "player"))
        append_field(line, &RW_INT("player", context.player));
    if (context.request_id)
        append_field(line, &RW_ID("request_id", context.request_id));
    rw_buffer_append(line, "}\n", 2);
    return rw_buffer_bytes(line);
}

static void write_out(rw_bytes line) {
    for (size_t sent = 0; sent < line.length;) {
        ssize_t written = write(STDOUT_FILENO, line.data + sent, line.length - sent);
        if (written < 0 && errno != EINTR)
            return;
        sent += written > 0 ? (size_t)written : 0;
    }
}

/* What the sink logs meanwhile is about other requests. */
static bool admitted(rw_log_sink *sink, rw_log_level level, const char *event,
                     const rw_field *room) {
    rw_log_context own = rw_log_swap_context((rw_log_context){0});
    bool wanted =
        sink->admit(sink, level, event, room && room->kind == RW_FIELD_TEXT ? room->text : NULL);
    context = own;
    return wanted;
}

void rw_log_leave_out(rw_log_level level, const char *event, const char *room) {
    rw_log_context own = rw_log_swap_context((rw_log_context){0});
    if (logger.sink)
        logger.sink->left_out(logger.sink, level, event, room);
    context = own;
}

void rw_log(rw_log_level level, const char *event, const rw_field *fields, size_t count) {
    rw_log_sink *sink = logger.sink;
    if (level < logger.level ||
        (sink && !admitted(sink, level, event, find(fields, count, "room"))))
        return;
    rw_bytes line = format(&logger.line, level, event, fields, count);
    if (sink)
        sink->take(sink, level, line);
    else
        write_out(line);
}

void rw_log_fatal(const char *event, const rw_field *fields, size_t count) {
    uint8_t space[FATAL_BYTES]; /* since memory may be what has run out */
    rw_buffer buffer = {space, 0, sizeof space};
    rw_bytes line = format(&buffer, RW_ERROR, event, fields, count);
    if (logger.sink)
        logger.sink->take_fatal(logger.sink, line);
    else
        write_out(line);
}
