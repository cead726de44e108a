/* `roomwire rooms`, `room` and `jobs`. See docs/admin.md. */
#include "commands.h"

#include "admin/api.h"
#include "admin/command.h"
#include "admin/views.h"
#include "base/assert.h"
#include "json.h"
#include "text.h"

#include <inttypes.h>
#include <string.h>

#define ITEMS_A_PAGE "5000"

enum {
    OWN_OPTIONS = 6, /* of `room`, besides its plain orders */
    ROWS_SHOWN = 25, /* of a room's entities, and of its jobs, without --all */
};

static int by_id(const void *a, const void *b) {
    return strcmp(rw_get_text(*(json_t *const *)a, "id"), rw_get_text(*(json_t *const *)b, "id"));
}

static bool list_rooms(rw_api *api, const char *game) {
    json_t *answer = rw_api_pages(api, "rooms", RW_QUERY("game", game), NULL);
    if (!answer)
        return false;
    rw_sort_unique(json_object_get(answer, "rooms"), by_id);
    if (api->json)
        rw_print_json(answer);
    else
        rw_view_rooms(json_object_get(answer, "rooms"), &api->arena);
    return true;
}

int rw_cmd_rooms(int argc, char **argv) {
    rw_api api = {0};
    const char *game = NULL;
    const rw_option options[] = {{"game", RW_OPTION_TEXT, &game, "NAME", "Only this game's"}};
    const rw_command_line line = {"roomwire rooms [--game NAME] [--json]",
                                  "Lists the rooms, in every state.", options,
                                  RW_COUNT_OF(options)};
    return rw_api_close(&api, rw_api_parse(&api, line, 0, 0, argc, argv) && list_rooms(&api, game));
}

/* Adds the later pages of a room's "entities" or "jobs" to the first. */
static bool complete(rw_api *api, json_t *answer, const char *room, const char *part) {
    const char *key = rw_arena_format(&api->arena, "%s_next", part);
    const char *after = json_string_value(json_object_get(answer, key));
    if (after) {
        json_t *rest =
            rw_api_pages(api, part, RW_QUERY("room", room, "limit", ITEMS_A_PAGE), after);
        if (!rest)
            return false;
        json_array_extend(json_object_get(answer, part), json_object_get(rest, part));
    }
    json_object_del(answer, key);
    return true;
}

static bool show_room(rw_api *api, const char *room, bool all) {
    json_t *answer = rw_api_request(api, "GET", "room", RW_QUERY("room", room));
    if (!answer || !complete(api, answer, room, "jobs") ||
        ((all || api->json) && !complete(api, answer, room, "entities")))
        return false;
    rw_sort_jobs(json_object_get(answer, "jobs"));
    if (api->json)
        rw_print_json(answer);
    else
        rw_view_room(answer, all ? SIZE_MAX : ROWS_SHOWN, &api->arena);
    return !*rw_get_text(answer, "checkpoint_error");
}

typedef struct {
    bool given;
    const char *flag, *help, *method, *route, *done;
} order;

static bool give_order(rw_api *api, const char *room, const order *chosen, int64_t player) {
    const char *number = player ? rw_arena_format(&api->arena, "%" PRId64, player) : NULL;
    json_t *answer = rw_api_request(api, chosen->method, chosen->route,
                                    RW_QUERY("room", room, "player", number));
    if (answer && api->json)
        rw_print_json(answer);
    else if (answer)
        printf("%s %s\n", chosen->done, rw_show_text(room, &api->arena));
    return answer != NULL;
}

static bool run_room(rw_api *api, int argc, char **argv) {
    order orders[] = {
        {false, "lock", "Refuse new players", "POST", "room/lock", "Locked"},
        {false, "unlock", "Admit new players again", "POST", "room/unlock", "Unlocked"},
        {false, "finish", "End the room, even if it is persistent", "POST", "room/finish",
         "Finished"},
        {false, "unquarantine", "Take it out of quarantine, and try to run it", "POST",
         "room/unquarantine", "Ended the quarantine of"},
        {false, "delete", "Delete a room that is in quarantine", "DELETE", "room", "Deleted"},
    };
    bool all = false;
    int64_t player = 0;
    rw_backend_command command = {0};
    rw_option options[OWN_OPTIONS + RW_COUNT_OF(orders)] = {
        {"all", RW_OPTION_FLAG, &all, NULL, "Show every entity and job"},
        {"kick", RW_OPTION_INT, &player, "N", "Take the seat of player N", 1, UINT32_MAX},
        {"command", RW_OPTION_TEXT, &command.name, "NAME", "Run this `by: server` command"},
        {"args", RW_OPTION_TEXT, &command.arguments, "JSON", "Its arguments, as an object"},
        {"kind", RW_OPTION_TEXT, &command.kind, "KIND", "Create the room for it, if there is none"},
        {"key", RW_OPTION_TEXT, &command.key, "KEY", "Its idempotency key; by default a new one"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(orders); i++)
        options[OWN_OPTIONS + i] =
            (rw_option){orders[i].flag, RW_OPTION_FLAG, &orders[i].given, NULL, orders[i].help};
    const rw_command_line line = {
        "roomwire room [GAME/]NAME [--lock | --unlock | --kick N | --finish | --unquarantine | "
        "--delete | --command NAME]",
        "Shows a room as its last checkpoint has it, or gives it an order.", options,
        RW_COUNT_OF(options)};
    if (!rw_api_parse(api, line, 1, 1, argc, argv))
        return false;

    const order kick = {.method = "POST",
                        .route = "room/kick",
                        .done =
                            rw_arena_format(&api->arena, "Kicked player %" PRId64 " from", player)};
    const order *chosen = player ? &kick : NULL;
    for (size_t i = 0; i < RW_COUNT_OF(orders); i++) {
        if (orders[i].given && chosen)
            return rw_api_misuse(api, "give one order at a time");
        if (orders[i].given)
            chosen = &orders[i];
    }
    if (command.name && chosen)
        return rw_api_misuse(api, "give one order at a time");
    if (command.name)
        return rw_command_send(api, api->operands.items[0], &command);
    if (command.arguments || command.kind || command.key)
        return rw_api_misuse(api, "--args, --kind and --key go with --command");
    const char *room = rw_api_find_room(api, api->operands.items[0]);
    return room && (chosen ? give_order(api, room, chosen, player) : show_room(api, room, all));
}

int rw_cmd_room(int argc, char **argv) {
    rw_api api = {0};
    return rw_api_close(&api, run_room(&api, argc, argv));
}

static bool list_jobs(rw_api *api, const char *game) {
    const char *room = NULL;
    if (api->operands.count && game)
        return rw_api_misuse(api, "give a room or --game, and not both");
    if (api->operands.count && !(room = rw_api_find_room(api, api->operands.items[0])))
        return false;
    json_t *answer = rw_api_pages(
        api, "jobs", RW_QUERY("room", room, "game", game, "limit", ITEMS_A_PAGE), NULL);
    if (!answer)
        return false;
    rw_sort_jobs(json_object_get(answer, "jobs"));
    if (api->json)
        rw_print_json(answer);
    else
        rw_view_jobs(json_object_get(answer, "jobs"), &api->arena);
    const json_t *damaged = json_object_get(answer, "damaged");
    for (size_t i = 0; i < json_array_size(damaged); i++)
        rw_complain("the jobs of \"%s\" are left out, because its checkpoint is damaged",
                    rw_show_json(json_array_get(damaged, i), &api->arena));
    return json_array_size(damaged) == 0;
}

int rw_cmd_jobs(int argc, char **argv) {
    rw_api api = {0};
    const char *game = NULL;
    const rw_option options[] = {{"game", RW_OPTION_TEXT, &game, "NAME", "Only this game's"}};
    const rw_command_line line = {"roomwire jobs [[GAME/]NAME | --game NAME] [--json]",
                                  "Lists the jobs of one room or of all, soonest first.", options,
                                  RW_COUNT_OF(options)};
    return rw_api_close(&api, rw_api_parse(&api, line, 0, 1, argc, argv) && list_jobs(&api, game));
}
