#include "up/relay.h"

#include "base/assert.h"
#include "base/log.h"
#include "ops/record.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    BACKLOG_BYTES_MAX = 16 << 20, /* further lines are dropped, and counted */
    LINE_BYTES_MAX = 1 << 20,     /* a longer line is cut, and so counts as plain text */
    READ_BYTES = 16 << 10,
    LAST_PATIENCE_MS = 1000,
};

bool rw_relay_open(rw_relay *relay) {
    int ends[2];
    *relay = (rw_relay){.fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    if (relay->fd < 0 || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0 ||
        pipe2(relay->copies, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    relay->own = (rw_source){ends[0], "up"};
    return true;
}

void rw_relay_close(rw_relay *relay) {
    rw_relay_finish(relay, &relay->own);
    rw_relay_write(relay, LAST_PATIENCE_MS);
    rw_buffer_free(&relay->backlog);
    dup2(relay->fd, STDOUT_FILENO);
    close(relay->fd);
    close(relay->copies[0]);
    close(relay->copies[1]);
}

static bool copy_line(const rw_relay *relay, const char *line, size_t length) {
    const struct iovec parts[] = {{(char *)line, length}, {"\n", 1}};
    return length < PIPE_BUF && writev(relay->copies[1], parts, RW_COUNT_OF(parts)) > 0;
}

static void note_error(rw_source *source, rw_bytes line) {
    static const char mark[] = "\"level\":\"error\"";
    rw_record record;
    if (!memmem(line.data, line.length, mark, strlen(mark)) || !rw_record_parse(line, &record))
        return;
    snprintf(source->last_text, sizeof source->last_text, "%s: %s", record.event,
             rw_record_text(record.fields, "reason"));
    json_decref(record.fields);
}

static void take_line(rw_relay *relay, rw_source *source, const char *line, size_t length) {
    if (!length)
        return;
    if (source == &relay->own)
        copy_line(relay, line, length);
    if (line[0] != '{' || line[length - 1] != '}') {
        snprintf(source->last_text, sizeof source->last_text, "%.*s", (int)length, line);
        RW_LOG_FIELDS(source->chatty ? RW_DEBUG : RW_WARN, "child_output",
                      RW_TEXT("child", source->name), RW_TEXT("message", source->last_text));
        return;
    }
    note_error(source, (rw_bytes){(const uint8_t *)line, length});
    if (relay->backlog.length >= BACKLOG_BYTES_MAX) {
        relay->dropped_lines++;
    } else {
        rw_buffer_append(&relay->backlog, line, length);
        rw_buffer_append(&relay->backlog, "\n", 1);
    }
}

static void take_bytes(rw_relay *relay, rw_source *source, const char *at, const char *end) {
    rw_buffer *partial = &source->partial;
    while (at < end) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        rw_buffer_append(partial, at, (size_t)((newline ? newline : end) - at));
        if (newline || partial->length >= LINE_BYTES_MAX) {
            take_line(relay, source, (const char *)partial->data, partial->length);
            partial->length = 0;
        }
        at = newline ? newline + 1 : end;
    }
}

/* A line without its end was cut off by a kill, and is not passed on. */
static void close_source(rw_source *source) {
    if (source->fd >= 0)
        close(source->fd);
    source->fd = -1;
    rw_buffer_free(&source->partial);
}

bool rw_relay_read(rw_relay *relay, rw_source *source) {
    if (source->fd < 0)
        return false;
    char bytes[READ_BYTES];
    ssize_t count = read(source->fd, bytes, sizeof bytes);
    if (count > 0)
        take_bytes(relay, source, bytes, bytes + count);
    else if (count == 0)
        close_source(source);
    return count > 0;
}

void rw_relay_finish(rw_relay *relay, rw_source *source) {
    while (rw_relay_read(relay, source))
        continue;
    close_source(source);
}

/* Standard output is shared with others, so it cannot be made non-blocking. But a pipe that polls
 * as writable takes PIPE_BUF bytes at once. */
void rw_relay_write(rw_relay *relay, int patience_ms) {
    rw_buffer *backlog = &relay->backlog;
    struct pollfd out = {relay->fd, POLLOUT};
    while (!relay->broken && relay->written < backlog->length) {
        if (poll(&out, 1, patience_ms) <= 0)
            return;
        const uint8_t *from = backlog->data + relay->written;
        size_t length = RW_MIN(backlog->length - relay->written, PIPE_BUF);
        const uint8_t *newline = memrchr(from, '\n', length);
        ssize_t count = write(relay->fd, from, newline ? (size_t)(newline - from) + 1 : length);
        relay->broken = count < 0 && errno != EAGAIN && errno != EINTR;
        relay->written += (size_t)RW_MAX(count, 0);
    }
    backlog->length = relay->written = 0;
    if (relay->dropped_lines)
        RW_LOG_WARN("log_lines_dropped", RW_INT("count", relay->dropped_lines));
    relay->dropped_lines = 0;
}
