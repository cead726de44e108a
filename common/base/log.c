#include "base/log.h"

#include "base/bytes.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
    TEXT_BYTES_MAX = 1024 /* longer text is cut, and ends with an ellipsis */
};

static const char *const level_names[] = {"debug", "info", "warn", "error"};

static struct {
    const char *service;
    uint64_t instance;
    rw_log_level level;
    rw_buffer line;
} logger = {.service = "roomwire", .level = RW_ERROR};

void rw_log_open(const char *service, uint64_t instance, rw_log_level level) {
    logger.service = service;
    logger.instance = instance;
    logger.level = level;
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
        else if (utf8proc_category(point) == UTF8PROC_CATEGORY_CC || point == 0x2028 ||
                 point == 0x2029)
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

void rw_log(rw_log_level level, const char *event, const rw_field *fields, size_t count) {
    if (level < logger.level)
        return;
    rw_buffer *line = &logger.line;
    line->length = 0;
    append_head(line, level, event);
    for (size_t i = 0; i < count; i++)
        if (fields[i].key)
            append_field(line, &fields[i]);
    rw_buffer_append(line, "}\n", 2);
    for (size_t sent = 0; sent < line->length;) {
        ssize_t written = write(STDOUT_FILENO, line->data + sent, line->length - sent);
        if (written < 0 && errno != EINTR)
            return;
        sent += written > 0 ? (size_t)written : 0;
    }
}
