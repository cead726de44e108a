/* `roomwire pools`. See docs/pools.md. */
#include "commands.h"

#include "admin/api.h"
#include "base/assert.h"
#include "text.h"

static const char *const headings[] = {"GAME", "PREFAB", "ROOMS", "GRANTED", "IN USE",
                                       "FREE", "PEAK",   "QUOTA", "SPAWNS",  "REUSE"};
/* For every column but the last. */
static const char *const keys[] = {"game", "prefab", "rooms",      "granted", "in_use",
                                   "free", "peak",   "game_quota", "acquired"};

static void print_pools(const json_t *pools, rw_arena *arena) {
    rw_table table = {arena, RW_COUNT_OF(headings)};
    rw_table_add(&table, headings);
    for (size_t row = 0; row < json_array_size(pools); row++) {
        const json_t *pool = json_array_get(pools, row);
        const char *cells[RW_COUNT_OF(headings)];
        for (size_t i = 0; i < RW_COUNT_OF(keys); i++)
            cells[i] = rw_show_json(json_object_get(pool, keys[i]), arena);
        const json_t *rate = json_object_get(pool, "reuse_rate");
        cells[RW_COUNT_OF(keys)] =
            json_is_number(rate) ? rw_arena_format(arena, "%.1f%%", 100 * json_number_value(rate))
                                 : "-";
        rw_table_add(&table, cells);
    }
    rw_table_print(&table, stdout);
}

static bool list_pools(rw_api *api, const char *game) {
    const char *room = NULL;
    if (api->operands.count && game)
        return rw_api_misuse(api, "give a room or --game, and not both");
    if (api->operands.count && !(room = rw_api_find_room(api, api->operands.items[0])))
        return false;
    json_t *answer = rw_api_request(api, "GET", "pools", RW_QUERY("room", room, "game", game));
    if (!answer)
        return false;
    const json_t *pools = json_object_get(answer, "pools");
    if (api->json)
        rw_print_json(answer);
    else if (json_array_size(pools))
        print_pools(pools, &api->arena);
    else
        puts("There are no pools.");
    return true;
}

int rw_cmd_pools(int argc, char **argv) {
    rw_api api = {0};
    const char *game = NULL;
    const rw_option options[] = {{"game", RW_OPTION_TEXT, &game, "NAME", "Only this game's"}};
    const rw_command_line line = {"roomwire pools [[GAME/]NAME | --game NAME] [--json]",
                                  "Shows the pools of one room, or their sums for each game.",
                                  options, RW_COUNT_OF(options)};
    return rw_api_close(&api, rw_api_parse(&api, line, 0, 1, argc, argv) && list_pools(&api, game));
}
