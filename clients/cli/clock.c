/* `roomwire clock`. See docs/admin.md. */
#include "commands.h"

#include "admin/api.h"
#include "base/assert.h"
#include "json.h"
#include "text.h"
#include "yaml/yaml.h"

#include <inttypes.h>
#include <time.h>

#define ADVANCE_MS_MAX (INT64_C(3650) * 86400000)

/* A duration is written as in a pack. */
static json_t *advance_clock(rw_api *api, const char *duration) {
    const rw_yaml flag = {.text = "--advance"};
    const rw_yaml value = {.file = "", .text = duration, .key = &flag};
    rw_problems problems = {0};
    int64_t ms = 0;
    bool valid = rw_yaml_duration(&value, 1, ADVANCE_MS_MAX, &ms, &problems) ||
                 rw_api_misuse(api, problems.items[0].message);
    rw_problems_free(&problems);
    if (!valid)
        return NULL;
    return rw_api_request(api, "POST", "clock/advance",
                          RW_QUERY("by_ms", rw_arena_format(&api->arena, "%" PRId64, ms)));
}

static bool run_clock(rw_api *api, const char *advance) {
    json_t *clock =
        advance ? advance_clock(api, advance) : rw_api_request(api, "GET", "clock", NULL);
    if (!clock)
        return false;
    if (api->json) {
        rw_print_json(clock);
        return true;
    }
    time_t seconds = (time_t)(rw_get_int(clock, "utc_ms") / 1000);
    struct tm parts;
    char utc[64] = "";
    if (gmtime_r(&seconds, &parts))
        strftime(utc, sizeof utc, "%Y-%m-%d %H:%M:%S", &parts);
    printf("UTC         %s\nSkipped     %s\nTest clock  %s\n", utc,
           rw_show_duration(rw_get_int(clock, "skipped_ms"), &api->arena),
           rw_get_true(clock, "test_clock") ? "on" : "off");
    return true;
}

int rw_cmd_clock(int argc, char **argv) {
    rw_api api = {0};
    const char *advance = NULL;
    const rw_option options[] = {{"advance", RW_OPTION_TEXT, &advance, "DURATION",
                                  "Move the test clock on, by 8h for example"}};
    const rw_command_line line = {"roomwire clock [--advance DURATION] [--json]",
                                  "Shows the time that jobs go by.", options, RW_COUNT_OF(options)};
    return rw_api_close(&api,
                        rw_api_parse(&api, line, 0, 0, argc, argv) && run_clock(&api, advance));
}
