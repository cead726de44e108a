#include "fixture.h"

#include "base/assert.h"
#include "base/random.h"
#include "ops/record.h"
#include "ops/state.h"

#include <stdio.h>
#include <string.h>

#define HEAD "{\"ts\":\"2026-01-02T03:04:05.678Z\",\"level\":\"warn\",\"service\":\"room\","
#define RECORD HEAD "\"instance\":\"a\",\"event\":\"started\"}"

static void feed(const char *text) {
    rw_digest_feed(digest, rw_bytes_of_text(text));
}

TEST(records_are_found_however_the_stream_is_dressed_and_cut) {
    const char *stream = "\xef\xbb\xbf" RECORD "\r\n"
                         "room-1  | " RECORD "\n"
                         "\033[36mgame_room_1  |\033[0m 2026-01-02T03:04:05.678901234Z " RECORD "\n"
                         "\033[2K\033[33mroom-1  | \033[0m" RECORD "\033[0m\n"
                         "redis-1 | 1:M Ready to accept connections\n" HEAD "\n"
                         "proxy-1 | {\"path\":" RECORD "}\n}{\n" RECORD;
    for (size_t size = 1; size < 200; size += 33) {
        digest = rw_digest_create();
        for (size_t at = 0, length = strlen(stream); at < length; at += size)
            rw_digest_feed(digest,
                           (rw_bytes){(const uint8_t *)stream + at, RW_MIN(size, length - at)});
        feed("");
        expect("lines", "{'read':9,'skipped':4}");
        expect("now", "'2026-01-02T03:04:05.678Z'");
        rw_digest_destroy(&digest);
    }
}

TEST(a_huge_line_costs_only_itself) {
    digest = rw_digest_create();
    feed(RECORD);
    for (int i = 0; i < RW_DIGEST_LINE_BYTES_MAX; i++)
        feed("  ");
    feed(RECORD "\n" RECORD "\n");
    expect("lines", "{'read':2,'skipped':1}");
}

TEST(percentiles_merge_and_levels_add_up) {
    start();
    launch("room2");
    now_ms += 5000;
    say("room", "summary", ",'players':3,'signals':50,'flush_us':{'max':7,'buckets':[[7,98]]}");
    say("room2", "summary", ",'players':4,'flush_us':{'max':2000,'buckets':[[2047,2]]}");
    expect("figures/flush_time/p50", "0.007");
    expect("figures/flush_time/p99", "2");
    expect("figures/players/value", "7");
    expect("figures/signals/value", "10");
    stop("room");
    expect("figures/players/value", "4");
    expect("figures/signals/total", "50");
}

TEST(a_steady_level_charts_flat_whenever_summaries_fall) {
    now_ms += 1234;
    room_summary = ",'players':4";
    start();
    expect("series/values/players", "[4,4]");
    pass(2000);
    expect("series/values/cpu/177", "9");
}

TEST(one_process_after_another_reads_as_interleaved) {
    const char *processes[] = {"room", "timer"};
    const int64_t start_ms = now_ms;
    digest = rw_digest_create();
    for (size_t i = 0; i < 2; i++) {
        now_ms = start_ms;
        launch(processes[i]);
        pass(60);
        crash(processes[i]);
    }
    expect("services/room/running", "1");
    expect("series/values/cpu/3", "3");
}

TEST(time_follows_a_clock_that_is_put_back_and_can_be_stopped) {
    start();
    now_ms -= 3600000;
    pass(5);
    expect("now", "'2023-11-14T21:13:45.000Z'");
    expect_alerts("", "");
    ck_assert(!rw_digest_stop_at(digest, "yesterday"));
    ck_assert(rw_digest_stop_at(digest, "2023-11-14T23:13:51+02:00"));
    pass(60);
    expect("now", "'2023-11-14T21:13:50.000Z'");
}

TEST(a_room_follows_its_owner) {
    start();
    launch("room2");
    say("room2", "room_opened", ",'room':'g/a','epoch':2");
    say("room", "room_handed_over", ",'room':'g/a','epoch':1");
    say("room2", "room_load", ",'room':'g/a','players':5");
    expect("rooms/0/players", "5");
    crash("room2");
    pass(15);
    expect("rooms/0/state", "'lost'");
    say("room", "room_closed", ",'room':'g/a'");
    expect("rooms", "[]");
}

TEST(a_live_digest_keeps_nothing_of_a_room_that_ended_long_ago) {
    digest = rw_digest_create_live();
    launch("room");
    say("room", "room_hibernated", ",'room':'g/asleep'");
    say("room", "room_load", ",'room':'g/a'");
    say("room", "pool_load", ",'game':'g','prefab':'p'");
    say("room", "worker_load", ",'peer':'w'");
    say("room", "room_closed", ",'room':'g/a'");
    pass(20);
    now_ms -= 21000;
    say("room2", "room_opened", ",'room':'g/a'");
    now_ms += 21000;
    expect("rooms/0/room", "'g/asleep'");
    pass(15);
    expect("rooms/0/room", "'g/asleep'");
    ck_assert_uint_eq(rw_dict_count(&digest->rooms), 1);
    ck_assert_uint_eq(rw_dict_count(&digest->room_loads), 0);
    ck_assert_uint_eq(rw_dict_count(&digest->pools), 0);
    ck_assert_uint_eq(rw_dict_count(&digest->workers), 0);
}

static size_t found(rw_tail_query query) {
    query.limit = query.limit ? query.limit : UINT64_MAX;
    json_t *tail = rw_digest_tail(digest, &query);
    size_t count = json_array_size(json_object_get(tail, "records"));
    json_decref(tail);
    return count;
}

TEST(the_tail_is_searched_and_leaves_out_summaries) {
    start();
    feed(RECORD "\n");
    ck_assert_uint_eq(found((rw_tail_query){0}), 7);
    ck_assert_uint_eq(found((rw_tail_query){.after = 5}), 2);
    ck_assert_uint_eq(found((rw_tail_query){.limit = 3}), 3);
    ck_assert_uint_eq(found((rw_tail_query){.level = RW_WARN}), 1);
    ck_assert_uint_eq(found((rw_tail_query){.service = "room"}), 2);
    ck_assert_uint_eq(found((rw_tail_query){.text = "SPAWN"}), 1);
}

TEST(floods_are_bounded_and_spare_a_quarantine) {
    start();
    say("room", "room_quarantined", ",'room':'g/bad'");
    for (int i = 0; i < RW_DIGEST_ROWS_MAX + 10; i++) {
        char process[32], members[32];
        snprintf(process, sizeof process, "room%d", i);
        snprintf(members, sizeof members, ",'room':'g/%d'", i);
        now_ms++;
        say(i < 1100 ? process : "room1099", "room_opened", members);
    }
    expect("services/room/instances", "1101");
    expect("rooms/0/room", "'g/bad'");
    ck_assert_uint_eq(found((rw_tail_query){0}), RW_DIGEST_TAIL_LINES_MAX);
}

TEST(fields_of_any_type_or_size_still_give_a_report) {
    static const char *const events[] = {
        "summary",      "process_summary", "room_load",     "pool_load",        "worker_load",
        "script_error", "peer_left",       "pool_at_quota", "room_quarantined", "child_exited"};
    static const char *const keys[] = {"players",  "period_ms",  "room",    "peer",
                                       "flush_us", "at_quota",   "prefab",  "outbox_age_ms",
                                       "closed_x", "latency_us", "signals", "outbox_pending"};
    static const char *const values[] = {
        "-1", "1e308", "true", "null", "'é\\n\\''", "[]", "{'max':1e99,'buckets':[[1e99,1e99],5]}"};
    uint64_t seed = 1;
    start();
    for (int i = 0; i < 200; i++) {
        rw_buffer members = {0}, page = {0};
        for (size_t key = 0; key < RW_COUNT_OF(keys); key++)
            rw_buffer_format(&members, ",'%s':%s", keys[key],
                             values[rw_random(&seed) % RW_COUNT_OF(values)]);
        now_ms += (int64_t)(rw_random(&seed) % 3000) - 1000;
        say(i % 3 ? "room" : "gateway", events[rw_random(&seed) % RW_COUNT_OF(events)],
            (const char *)members.data);
        rw_digest_metrics(digest, &page);
        ck_assert(strstr((const char *)page.data, "\nroomwire_players "));
        ck_assert(!strstr((const char *)page.data, "é\n") &&
                  !strstr((const char *)page.data, " inf"));
        rw_buffer_free(&members);
        rw_buffer_free(&page);
    }
}

TEST(a_line_has_64_kib_and_the_tail_4_mib) {
    static char line[RW_DIGEST_LINE_BYTES_MAX + 1];
    digest = rw_digest_create();
    memset(line, ' ', sizeof line);
    memcpy(line, RECORD, sizeof RECORD - 2); /* less its closing brace */
    line[sizeof line - 2] = '}';
    rw_digest_line(digest, (rw_bytes){(uint8_t *)line, sizeof line});
    for (int i = 0; i < 65; i++)
        rw_digest_line(digest, (rw_bytes){(uint8_t *)line, sizeof line - 1});
    expect("lines", "{'read':66,'skipped':1}");
    ck_assert_uint_eq(found((rw_tail_query){0}), 64);
}
