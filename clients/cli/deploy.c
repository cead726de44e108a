/* `roomwire deploy`. See docs/updating.md. */
#include "commands.h"

#include "admin/publish.h"
#include "base/assert.h"
#include "base/text.h"
#include "json.h"
#include "text.h"

#include <time.h>

#define USAGE                                                                                      \
    "roomwire deploy (DIR | --rollback [HASH] [--game NAME]) [--force] [--discard-edits] "         \
    "| --list [--game NAME]"

static bool report(rw_api *api, const json_t *answer, const char *verb) {
    if (answer && api->json)
        rw_print_json(answer);
    else if (answer)
        rw_publish_report(answer, verb, stdout, &api->arena);
    else if (strcmp(api->error_code, "incompatible") == 0)
        rw_complain("the running version stays; the pack needs a `migrate` hook, or --force "
                    "accepts the loss");
    else if (strcmp(api->error_code, "edited") == 0)
        rw_complain("the running version stays; `roomwire pull DIR` writes those graphs into the "
                    "folder, or --discard-edits lets them go");
    return answer != NULL;
}

static bool deploy(rw_api *api, const char *folder, rw_consent consent) {
    rw_buffer bundle = {0};
    bool done =
        rw_publish_check(folder, &bundle, NULL) &&
        report(api, rw_publish(api, rw_buffer_bytes(&bundle), "deploy", consent), "Deployed");
    rw_buffer_free(&bundle);
    return done;
}

static const char *show_time(json_int_t utc_ms, rw_arena *arena) {
    time_t seconds = (time_t)(utc_ms / 1000);
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &parts);
    return rw_arena_format(arena, "%s", text);
}

static void print_versions(const json_t *versions, rw_arena *arena) {
    static const char *const headings[] = {"GAME", "PACK",  "VERSION", "PUBLISHED (UTC)",
                                           "BY",   "ROOMS", "NOTES"};
    rw_table table = {arena, RW_COUNT_OF(headings)};
    rw_table_add(&table, headings);
    for (size_t i = 0; i < json_array_size(versions); i++) {
        const json_t *row = json_array_get(versions, i);
        rw_table_add(&table, (const char *[]){
                                 rw_get_text(row, "game"),
                                 rw_get_text(row, "pack"),
                                 rw_show_json(json_object_get(row, "version"), arena),
                                 show_time(rw_get_int(row, "published_utc_ms"), arena),
                                 rw_arena_format(arena, "%s%s", rw_get_text(row, "source"),
                                                 rw_get_true(row, "forced") ? " --force" : ""),
                                 rw_show_json(json_object_get(row, "rooms"), arena),
                                 rw_get_true(row, "current") ? "current" : "",
                             });
    }
    rw_table_print(&table, stdout);
}

static bool list(rw_api *api, const char *game) {
    const json_t *answer = rw_api_request(api, "GET", "versions", RW_QUERY("game", game));
    if (answer && api->json)
        rw_print_json(answer);
    else if (answer)
        print_versions(json_object_get(answer, "versions"), &api->arena);
    return answer != NULL;
}

/* The one game that has this pack in its history or, with no hash, that has an earlier version. */
static const char *guess_game(rw_api *api, const char *hash) {
    const json_t *answer = rw_api_request(api, "GET", "versions", NULL);
    const json_t *versions = json_object_get(answer, "versions");
    const char *game = NULL;
    for (size_t i = 0; i < json_array_size(versions); i++) {
        const json_t *row = json_array_get(versions, i);
        if (hash ? !rw_text_starts(rw_get_text(row, "pack"), hash) : rw_get_true(row, "current"))
            continue;
        if (game && strcmp(game, rw_get_text(row, "game")) != 0) {
            rw_api_misuse(api, "several games could be meant, so name one with --game");
            return NULL;
        }
        game = rw_get_text(row, "game");
    }
    if (answer && !game && hash)
        rw_complain("no game's history has a pack %s; `roomwire deploy --list` shows them", hash);
    else if (answer && !game)
        rw_complain("no game has an earlier version");
    return game;
}

static bool roll_back(rw_api *api, const char *game, const char *hash, rw_consent consent) {
    if (!game && !(game = guess_game(api, hash)))
        return false;
    return report(api,
                  rw_api_request(api, "POST", "rollback",
                                 RW_QUERY("game", game, "pack", hash, RW_CONSENT_QUERY(consent))),
                  "Rolled back");
}

static bool run(rw_api *api, int argc, char **argv) {
    rw_consent consent = {0};
    bool listing = false;
    bool rollback = false;
    const char *game = NULL;
    const rw_option options[] = {
        {"force", RW_OPTION_FLAG, &consent.force, NULL,
         "Publish it even if rooms lose stored data"},
        {"discard-edits", RW_OPTION_FLAG, &consent.discard_edits, NULL,
         "Publish it even if it lacks graphs that were applied in the wiring editor"},
        {"list", RW_OPTION_FLAG, &listing, NULL, "List the versions, newest first"},
        {"rollback", RW_OPTION_FLAG, &rollback, NULL,
         "Go back to the version before the current one, or to HASH"},
        {"game", RW_OPTION_TEXT, &game, "NAME", "The game to list or to roll back"},
    };
    const rw_command_line line = {
        USAGE, "Publishes a version of a game. Its rooms reload, and players stay connected.",
        options, RW_COUNT_OF(options)};
    if (!rw_api_parse(api, line, 0, 1, argc, argv))
        return false;
    const char *operand = api->operands.count ? api->operands.items[0] : NULL;
    if (listing && !rollback && !operand && !consent.force && !consent.discard_edits)
        return list(api, game);
    if (rollback && !listing)
        return roll_back(api, game, operand, consent);
    if (operand && !listing && !game)
        return deploy(api, operand, consent);
    return rw_api_misuse(api, "usage: " USAGE);
}

int rw_cmd_deploy(int argc, char **argv) {
    rw_api api = {0};
    return rw_api_close(&api, run(&api, argc, argv));
}
