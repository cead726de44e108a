#include "runtime/log_repeats.h"
#include "runtime/log_writer.h"
#include "runtime/loop.h"
#include "runtime/process.h"

#include "base/assert.h"
#include "support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static rw_log_repeats repeats;
static rw_buffer output;
static int64_t now_us;

static bool admit(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
    return rw_log_repeats_admit(&repeats, level, event, room, now_us);
}

static void take(rw_log_sink *sink, rw_log_level level, rw_bytes line) {
    rw_buffer_format(&output, "%.*s", (int)line.length, line.data);
}

static void start(void) {
    static rw_log_sink sink = {.admit = admit, .take = take};
    rw_log_open("room", 1, RW_INFO);
    rw_log_divert(&sink);
    rw_buffer_format(&output, "%s", "");
}

static void stop(void) {
    rw_log_repeats_free(&repeats);
    rw_log_divert(NULL);
    rw_log_open("room", 1, RW_ERROR);
    rw_buffer_free(&output);
}

static size_t logged(const char *part) {
    size_t count = 0;
    for (const char *at = (const char *)output.data; (at = strstr(at, part)); at++)
        count++;
    return count;
}

TEST(repeats_are_limited_for_each_event_and_room_and_then_counted) {
    start();
    for (int i = 0; i < 250; i++) {
        RW_LOG_WARN("trouble", RW_TEXT("room", "g/a"));
        RW_LOG_INFO("news");
        RW_LOG_INFO("summary");
    }
    RW_LOG_WARN("trouble", RW_TEXT("room", "g/b"));
    ck_assert_uint_eq(logged("\"room\":\"g/a\""), 20);
    ck_assert_uint_eq(logged("\"room\":\"g/b\""), 1);
    ck_assert_uint_eq(logged("\"news\""), 200);
    ck_assert_uint_eq(logged("\"summary\""), 250);
    rw_log_repeats_sweep(&repeats, now_us + RW_REPEATS_WINDOW_US - 1);
    ck_assert_uint_eq(logged("repeats_suppressed"), 0);

    now_us += RW_REPEATS_WINDOW_US;
    rw_log_context before = rw_log_swap_context((rw_log_context){0xab, 7});
    RW_LOG_WARN("trouble", RW_TEXT("room", "g/a"));
    rw_log_swap_context(before);
    ck_assert_uint_eq(logged("\"repeated\":\"trouble\",\"room\":\"g/a\",\"count\":230}"), 1);
    ck_assert_uint_eq(logged("\"g/a\",\"player\":7,\"request_id\":\"00000000000000ab\"}"), 1);
    rw_log_repeats_sweep(&repeats, now_us);
    ck_assert_uint_eq(logged("\"repeated\":\"news\",\"count\":50}"), 1);
    ck_assert_uint_eq(repeats.windows.count, 1);
    ck_assert_uint_eq(repeats.suppressed, 280);
    stop();
}

TEST(rooms_past_the_size_of_the_table_share_one_allowance) {
    start();
    size_t admitted = 0;
    for (int i = 0; i < RW_REPEATS_KINDS_MAX + 100; i++) {
        char room[16];
        snprintf(room, sizeof room, "g/%d", i);
        admitted += rw_log_repeats_admit(&repeats, RW_WARN, "trouble", room, now_us);
    }
    ck_assert_uint_eq(admitted, RW_REPEATS_KINDS_MAX + RW_REPEATS_PROBLEMS_MAX);
    ck_assert_uint_eq(repeats.windows.count, RW_REPEATS_KINDS_MAX + 1);
    stop();
}

TEST(text_cannot_end_its_field_or_its_line) {
    start();
    RW_LOG_INFO(
        "news",
        RW_TEXT("text", "\"}\r\n{\\\x1b[2J\xc2\x85\xe2\x80\xa8\xe2\x80\xae\xe2\x80\xac\xff"));
    ck_assert_uint_eq(logged("\"text\":\"\\\"}\\u000d\\u000a{\\\\\\u001b["
                             "2J\\u0085\\u2028\\u202e\\u202c\\ufffd\"}\n"),
                      1);
    ck_assert_uint_eq(logged("\n"), 1);
    stop();
}

TEST(a_text_has_1024_bytes) {
    char text[1026] = {0};
    start();
    memset(text, 'x', 1024);
    RW_LOG_INFO("news", RW_TEXT("text", text));
    ck_assert_uint_eq(logged("x\"}"), 1);
    text[1024] = 'x';
    RW_LOG_INFO("news", RW_TEXT("text", text));
    ck_assert_uint_eq(logged("x\"}"), 1);
    ck_assert_uint_eq(logged(text), 0);
    ck_assert_uint_eq(logged(text + 1), 2);
    stop();
}

TEST(a_blocked_reader_loses_only_whole_lines_past_the_limit_and_gets_the_last_one) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    rw_log_writer *writer = rw_log_writer_create(ends[1]);
    char line[100];
    size_t taken = 0, offered = (size_t)4 * RW_LOG_WAITING_BYTES_MAX / sizeof line;
    for (size_t i = 0; i < offered; i++) {
        snprintf(line, sizeof line, "%099zu", taken);
        line[sizeof line - 1] = '\n';
        taken += rw_log_writer_put(writer, (rw_bytes){(uint8_t *)line, sizeof line}, false);
    }
    size_t bound = RW_LOG_WAITING_BYTES_MAX + (size_t)fcntl(ends[0], F_GETPIPE_SZ);
    ck_assert_uint_ge(taken, RW_LOG_WAITING_BYTES_MAX / sizeof line);
    ck_assert_uint_le(taken, bound / sizeof line);
    snprintf(line, sizeof line, "%099zu", taken);
    line[sizeof line - 1] = '\n';
    ck_assert(rw_log_writer_put(writer, (rw_bytes){(uint8_t *)line, sizeof line}, true));
    ck_assert(!rw_log_writer_flush(writer, 1));

    FILE *reader = fdopen(ends[0], "r");
    size_t in_order = 0;
    while (in_order <= taken && fread(line, sizeof line, 1, reader) == 1 &&
           line[sizeof line - 1] == '\n' && strtoull(line, NULL, 10) == in_order)
        in_order++;
    ck_assert_uint_eq(in_order, taken + 1);
    ck_assert(rw_log_writer_flush(writer, 10000));
    rw_log_writer_destroy(&writer, 0);
    ck_assert_int_eq(fclose(reader), 0);
    close(ends[1]);
}

TEST(copies_for_the_gateways_have_512_kib) {
    static const uint8_t line[1024];
    static const rw_service_def def = {.service = RW_SERVICE_TIMER};
    static rw_runtime runtime = {.def = &def,
                                 .settings = {.log_level = RW_ERROR, .redis_text = ""}};
    rw_journal *journal = &runtime.journal;
    uv_loop_init(&runtime.loop);
    rw_journal_open(&runtime);
    journal->copies.length = 0;
    for (int i = 0; i < 512; i++)
        journal->sink.take(&journal->sink, RW_INFO, (rw_bytes){line, sizeof line});
    ck_assert_uint_eq(rw_journal_take_stats(journal).copies_dropped, 0);
    journal->sink.take(&journal->sink, RW_INFO, (rw_bytes){line, 1});
    ck_assert_uint_eq(rw_journal_take_stats(journal).copies_dropped, 1);
    rw_timer_destroy(&journal->timer);
    rw_journal_close(journal);
    uv_run(&runtime.loop, UV_RUN_DEFAULT);
    uv_loop_close(&runtime.loop);
}
