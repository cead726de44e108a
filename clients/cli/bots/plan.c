/* Finding the game's plan for bots, and saying why there is none. */
#include "bots/bot.h"

#include "wire/wire.h"

#include <stdarg.h>

enum {
    FAILURE_BYTES_MAX = 1024 /* a longer message is cut */
};

void rw_bots_fail(rw_bots *all, const char *format, ...) {
    if (all->failure)
        return;
    char *text = rw_arena_alloc(&all->arena, FAILURE_BYTES_MAX, 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, FAILURE_BYTES_MAX, format, arguments);
    va_end(arguments);
    all->failure = text;
}

static void fail_unknown(rw_bots *all, const RwClient__GameList *games) {
    rw_buffer known = {0};
    for (size_t i = 0; i < games->n_games; i++)
        rw_buffer_format(&known, "%s%s", i ? ", " : "", games->games[i]->name);
    rw_bots_fail(all, "there is no game \"%s\" at %s; it serves %s", all->def.game, all->def.url,
                 known.length ? (const char *)known.data : "no games");
    rw_buffer_free(&known);
}

static void adopt(rw_bots *all, const RwClient__Game *game) {
    const RwClient__BotPlan *plan = game->bots;
    if (!plan)
        rw_bots_fail(all, "the pack of \"%s\" has no `bots`", game->name);
    else if (all->def.durable && (!plan->durable || !plan->durable->every_ms))
        rw_bots_fail(all, "the `bots` of \"%s\" have no `durable` command", game->name);
    else
        all->plan = rw_wire_decode(&rw_client__bot_plan__descriptor,
                                   rw_wire_encode(&plan->base, &all->incoming), &all->arena);
}

void rw_bots_adopt_plan(rw_bots *all, const RwClient__GameList *games) {
    for (size_t i = 0; i < games->n_games; i++) {
        if (strcmp(games->games[i]->name, all->def.game) == 0) {
            adopt(all, games->games[i]);
            return;
        }
    }
    fail_unknown(all, games);
}
