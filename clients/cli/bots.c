/* `roomwire bots`: plays a game with many real clients, and checks what they see. */
#include "commands.h"

#include "admin/access.h"
#include "base/assert.h"
#include "base/options.h"
#include "base/random.h"
#include "base/text.h"
#include "bots/driver.h"
#include "text.h"

#include <inttypes.h>
#include <unistd.h>
#include <uv.h>

enum {
    BOTS_MAX = 50000,       /* about what one address has ports for */
    PREFIX_BYTES_MAX = 120, /* leaves room in a name for "-" and a number */
    SECONDS_MAX = 30 * 86400,
};

static const char usage[] = "roomwire bots --game NAME [OPTION]...";

static bool parse(int argc, char **argv, rw_swarm_def *def, bool *json, int *status) {
    int64_t rooms = 1, clients = 4, seed = 1;
    double seconds = 10, wait_seconds = 20;
    const rw_option options[] = {
        {"url", RW_OPTION_TEXT, &def->url, "URL",
         "the gateway, as ws://HOST:PORT or wss://HOST:PORT; without it, that of `roomwire up`"},
        {"game", RW_OPTION_TEXT, &def->game, "NAME", "the game to play"},
        {"rooms", RW_OPTION_INT, &rooms, "R", "how many rooms", 1, BOTS_MAX},
        {"clients", RW_OPTION_INT, &clients, "C", "bots in each room", 1, BOTS_MAX},
        {"seconds", RW_OPTION_FLOAT, &seconds, "S", "how long to play once all have joined", 0.001,
         SECONDS_MAX},
        {"durable", RW_OPTION_FLAG, &def->durable, NULL,
         "send durable commands, and check that each takes effect once"},
        {"json", RW_OPTION_FLAG, json, NULL, "print the report as one JSON object"},
        {"room-prefix", RW_OPTION_TEXT, &def->room_prefix, "TEXT",
         "play in TEXT-1, TEXT-2 and so on, not in rooms of this run's own"},
        {"seed", RW_OPTION_INT, &seed, "N", "decides what the bots do", 0, UINT32_MAX},
        {"wait-seconds", RW_OPTION_FLOAT, &wait_seconds, "S",
         "how long to wait for all to join, and at the end for answers", 0.001, SECONDS_MAX},
    };
    const rw_command_line line = {
        .usage = usage,
        .summary = "Plays a game as its pack says bots do, and checks each bot's copy of its room.",
        .options = options,
        .option_count = RW_COUNT_OF(options),
    };
    if (!rw_options_parse(&line, argc, argv, status))
        return false;
    def->rooms = (uint32_t)rooms;
    def->clients = (uint32_t)clients;
    def->seed = (uint64_t)seed;
    def->play_us = (int64_t)(seconds * 1e6);
    def->wait_us = (int64_t)(wait_seconds * 1e6);
    return true;
}

/* Names the mistake on standard error, if there is one. */
static bool check_usage(const rw_swarm_def *def, rw_url *url) {
    const char *bad_url = rw_url_parse(def->url, url);
    rw_bytes prefix = rw_bytes_of_text(def->room_prefix ? def->room_prefix : "");
    if (!def->game)
        rw_misused(usage, "--game is required");
    else if (bad_url)
        rw_complain("bad --url \"%s\": %s", def->url, bad_url);
    else if ((uint64_t)def->rooms * def->clients > BOTS_MAX)
        rw_complain("--rooms times --clients may be at most %d", BOTS_MAX);
    else if (prefix.length > PREFIX_BYTES_MAX || !rw_text_printable(prefix))
        rw_complain("--room-prefix must be printable text of at most %d bytes", PREFIX_BYTES_MAX);
    else
        return true;
    return false;
}

static int play(int argc, char **argv, rw_arena *arena) {
    rw_swarm_def def = {0};
    rw_url url;
    bool json = false;
    int status = RW_EXIT_OK;
    if (!parse(argc, argv, &def, &json, &status))
        return status;
    if (!def.url)
        def.url = rw_arena_format(arena, "ws://%s", rw_access_default_gateway(arena));
    if (!check_usage(&def, &url))
        return RW_EXIT_USAGE;
    char unique[32];
    snprintf(unique, sizeof unique, "bots-%012" PRIx64,
             rw_mix(rw_mix(uv_hrtime()) + (uint64_t)getpid()) >> 16);
    if (!def.room_prefix)
        def.room_prefix = unique;

    rw_swarm *swarm = rw_bots_drive(&def, &url);
    if (!swarm)
        return RW_EXIT_BAD;
    rw_bots_report report = rw_swarm_report(swarm);
    const char *failure = rw_swarm_failure(swarm);
    /* A run that failed before play began has nothing to report. */
    if (report.measured_us || !failure)
        rw_bots_report_print(&report, def.durable, json, stdout);
    if (failure)
        rw_complain("%s", failure);
    status = failure ? RW_EXIT_BAD : RW_EXIT_OK;
    rw_swarm_destroy(&swarm);
    return status;
}

int rw_cmd_bots(int argc, char **argv) {
    rw_arena arena = {0};
    int status = play(argc, argv, &arena);
    rw_arena_free(&arena);
    return status;
}
