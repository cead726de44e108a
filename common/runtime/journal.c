#include "runtime/journal.h"

#include "base/assert.h"
#include "runtime/process.h"
#include "wire/wire.h"

#include <poll.h>
#include <unistd.h>

enum {
    COPIES_BYTES_MAX = 512 << 10,
    /* Copies wait for company, so that a busy log wakes a gateway only twice a second. */
    COPIES_WAIT_MS = 500,
    INPUT_BYTES = 64 << 10,
    LAST_PATIENCE_MS = 1000,
};

static bool admit(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
    return rw_log_repeats_admit(&((rw_journal *)sink)->repeats, level, event, room, rw_clock_us());
}

static void left_out(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
    rw_log_repeats_leave_out(&((rw_journal *)sink)->repeats, level, event, room, rw_clock_us());
}

static void on_timer(uv_timer_t *timer) {
    rw_journal_ship(timer->data);
}

static void ship_soon(rw_journal *journal) {
    if (journal->timer && !uv_is_active((uv_handle_t *)journal->timer))
        uv_timer_start(journal->timer, on_timer, COPIES_WAIT_MS, 0);
}

static void take(rw_log_sink *sink, rw_log_level level, rw_bytes line) {
    rw_journal *journal = (rw_journal *)sink;
    if (level >= journal->level && !rw_log_writer_put(journal->writer, line, false)) {
        journal->stats.lines_dropped++;
        journal->unreported++;
    }
    if (level == RW_DEBUG)
        return;
    if (journal->copies.length + line.length > COPIES_BYTES_MAX)
        journal->stats.copies_dropped++;
    else
        rw_buffer_append(&journal->copies, line.data, line.length);
    ship_soon(journal);
}

static void take_fatal(rw_log_sink *sink, rw_bytes line) {
    rw_log_writer *writer = ((rw_journal *)sink)->writer;
    rw_log_writer_put(writer, line, true);
    rw_log_writer_flush(writer, LAST_PATIENCE_MS);
}

/* `started` is written at any level, because readers of the log count instances by it. */
void rw_journal_open(rw_runtime *runtime) {
    rw_journal *journal = &runtime->journal;
    *journal = (rw_journal){.sink = {admit, left_out, take, take_fatal},
                            .level = RW_INFO,
                            .writer = rw_log_writer_create(STDOUT_FILENO),
                            .timer = rw_timer_create(&runtime->loop, runtime)};
    rw_log_open(rw_service_names[runtime->def->service], runtime->port.self,
                RW_MIN(runtime->settings.log_level, RW_INFO));
    rw_log_divert(&journal->sink);
    RW_LOG_INFO("started", RW_TEXT("version", RW_VERSION),
                RW_TEXT("redis", runtime->settings.redis_text));
    journal->level = runtime->settings.log_level;
}

void rw_runtime_copy_input(rw_runtime *runtime) {
    runtime->journal.copies_input = true;
}

/* One read empties a pipe, so it ends with a whole line. */
static void copy_input(rw_journal *journal) {
    rw_buffer *copies = &journal->copies;
    if (copies->length + INPUT_BYTES > COPIES_BYTES_MAX ||
        poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) <= 0)
        return;
    uint8_t *input = rw_buffer_extend(copies, INPUT_BYTES);
    ssize_t length = read(STDIN_FILENO, input, INPUT_BYTES);
    const uint8_t *last = length > 0 ? memrchr(input, '\n', (size_t)length) : NULL;
    copies->length = (size_t)((last ? last + 1 : input) - copies->data);
}

void rw_journal_report(rw_journal *journal) {
    if (journal->copies_input)
        copy_input(journal);
    rw_log_repeats_sweep(&journal->repeats, rw_clock_us());
    uint64_t count = journal->unreported;
    if (!count || !rw_log_writer_flush(journal->writer, 0))
        return;
    journal->unreported = 0;
    RW_LOG_WARN("log_lines_dropped", RW_INT("count", count));
}

void rw_journal_receive(rw_runtime *runtime, rw_bytes lines) {
    void (*log_line)(void *core, rw_bytes line) = runtime->def->core->log_line;
    void *core = rw_runtime_enter(runtime);
    for (size_t at = 0; core && log_line && at < lines.length;) {
        const uint8_t *start = lines.data + at, *end = memchr(start, '\n', lines.length - at);
        size_t length = end ? (size_t)(end - start) : lines.length - at;
        log_line(core, (rw_bytes){start, length});
        at += length + 1;
    }
}

static bool has_readers(const rw_runtime *runtime) {
    /* Its own records would be lost to a gateway that has no core yet. */
    if (runtime->def->core->log_line && !runtime->core && runtime->phase == RW_PHASE_RUNNING)
        return false;
    RW_EACH (member, runtime->members.list)
        if (member->service == RW_SERVICE_GATEWAY)
            return true;
    return false;
}

static uint64_t count_lines(rw_bytes lines) {
    uint64_t count = 0;
    for (size_t i = 0; i < lines.length; i++)
        count += lines.data[i] == '\n';
    return count;
}

/* Without a gateway the copies wait, and the next record or summary tries again. */
void rw_journal_ship(rw_runtime *runtime) {
    rw_journal *journal = &runtime->journal;
    uv_timer_stop(journal->timer);
    if (!journal->copies.length || !has_readers(runtime))
        return;
    rw_buffer copies = journal->copies; /* the core may log while it reads them */
    journal->copies = (rw_buffer){0};
    rw_bytes lines = rw_buffer_bytes(&copies);
    RwBus__Log log = RW_BUS__LOG__INIT;
    log.lines = rw_wire_field(lines);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_LOG;
    message.log = &log;
    RW_EACH (member, runtime->members.list)
        if (member->service == RW_SERVICE_GATEWAY && member->id != runtime->port.self &&
            !rw_bus_send(runtime->bus, member->id, RW_LANE_LOG, &message))
            journal->stats.copies_dropped += count_lines(lines);
    rw_journal_receive(runtime, lines); /* which also asks for the turn that sends them */
    rw_buffer_free(&copies);
}

void rw_journal_finish(rw_runtime *runtime) {
    rw_log_repeats_sweep(&runtime->journal.repeats, RW_NEVER);
    rw_journal_report(&runtime->journal);
    RW_LOG_INFO("stopped");
    rw_journal_ship(runtime);
    rw_bus_flush(runtime->bus);
}

void rw_journal_close(rw_journal *journal) {
    rw_timer_destroy(&journal->timer);
    rw_log_repeats_free(&journal->repeats);
    rw_log_divert(NULL);
    rw_log_writer_destroy(&journal->writer, LAST_PATIENCE_MS);
    rw_buffer_free(&journal->copies);
}

rw_journal_stats rw_journal_take_stats(rw_journal *journal) {
    rw_journal_stats stats = journal->stats;
    stats.lines_suppressed = journal->repeats.suppressed;
    journal->stats = (rw_journal_stats){0};
    journal->repeats.suppressed = 0;
    return stats;
}
