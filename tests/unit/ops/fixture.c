#include "fixture.h"

#include "base/arena.h"
#include "base/dict.h"
#include "ops/record.h"

#include <stdlib.h>
#include <string.h>

rw_digest *digest;
int64_t now_ms = 1700000000000;
const char *room_summary = "";

static rw_arena arena;
static rw_dict running;

static char *swap(char *text, char from, char to) {
    for (char *at = text; (at = strchr(at, from));)
        *at = to;
    return text;
}

void say(const char *process, const char *event, const char *members) {
    json_t *time = rw_time_json(now_ms);
    char *line = rw_arena_format(
        &arena,
        "{'ts':'%s','level':'info','service':'%.*s','instance':'%s','pid':7,'event':'%s'%s}",
        json_string_value(time), (int)strcspn(process, "0123456789"), process, process, event,
        members);
    json_decref(time);
    rw_digest_line(digest, rw_bytes_of_text(swap(line, '\'', '"')));
}

void launch(const char *process) {
    rw_dict_put(&running, process, (void *)process);
    say(process, "started", "");
}

void crash(const char *process) {
    ck_assert(rw_dict_remove(&running, process));
}

void stop(const char *process) {
    say(process, "stopping", "");
    say(process, "stopped", "");
    crash(process);
}

void pass(int seconds) {
    for (; seconds > 0; seconds -= 5) {
        now_ms += 5000;
        const char *process;
        for (rw_dict cursor = running; (process = rw_dict_next(&cursor));) {
            say(process, "summary", strncmp(process, "room", 4) == 0 ? room_summary : "");
            say(process, "process_summary",
                rw_arena_format(&arena, ",'period_ms':5000,'cpu_percent':1.5,'members':%zu",
                                rw_dict_count(&running)));
        }
    }
}

void start(void) {
    static const char *const services[] = {"gateway",     "room",         "timer", "spawn-pool",
                                           "terrain-gen", "event-router", NULL};
    digest = rw_digest_create();
    for (size_t i = 0; services[i]; i++)
        launch(services[i]);
    pass(20);
}

void expect(const char *path, const char *value) {
    json_t *report = rw_digest_report(digest), *at = report;
    for (char *rest = rw_arena_format(&arena, "%s", path), *key; (key = strsep(&rest, "/"));)
        at = json_is_array(at) ? json_array_get(at, strtoul(key, NULL, 10))
                               : json_object_get(at, key);
    char *text = json_dumps(at, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(9));
    ck_assert_msg(text && strcmp(swap(text, '"', '\''), value) == 0, "%s is %.900s, not %s", path,
                  text ? text : "absent", value);
    free(text);
    json_decref(report);
}

/* An `up` that names no service scales all the others back to one instance. */
static void expect_a_remedy_that_scales_one_service(const json_t *alert) {
    const char *command = strstr(rw_record_text(alert, "remedy"), "--scale");
    if (!command)
        return;
    char scaled[32], named[32];
    ck_assert_msg(sscanf(command, "--scale %31[^=]=N %31[^`]", scaled, named) == 2 &&
                      strcmp(scaled, named) == 0,
                  "\"%s\" names no service", command);
}

void expect_alerts(const char *ids, const char *words) {
    json_t *report = rw_digest_report(digest), *alerts = json_object_get(report, "alerts");
    const char *actual = "";
    for (size_t i = 0; i < json_array_size(alerts); i++) {
        const json_t *alert = json_array_get(alerts, i);
        actual = rw_arena_format(&arena, "%s%s ", actual, rw_record_text(alert, "id"));
        expect_a_remedy_that_scales_one_service(alert);
    }
    ck_assert_str_eq(actual, ids);
    const char *cause = rw_record_text(json_array_get(alerts, 0), "cause");
    ck_assert_msg(strstr(cause, words), "\"%s\" lacks \"%s\"", cause, words);
    json_decref(report);
}
