/* It looks at the files' times and sizes, and does not ask the kernel for events. That works alike
 * for editors that save by renaming, for new folders, for links and for a container's mounts. */
#include "up/watch.h"

#include "admin/publish.h"
#include "base/memory.h"
#include "json.h"
#include "text.h"
#include "up/stamp.h"

#include <signal.h>
#include <unistd.h>

enum {
    LOOK_US = 100000,
    RETRY_LOOKS = 20, /* after a deploy that the stack could not take */
};

typedef struct {
    const char *folder;
    uint64_t seen, handled; /* stamps */
    unsigned rest;          /* looks to skip */
} watched;

static bool is_final(const char *error_code) {
    return strcmp(error_code, "broken") == 0 || strcmp(error_code, "incompatible") == 0 ||
           strcmp(error_code, "edited") == 0;
}

/* False if the same should be tried again. */
static bool deploy(const rw_watch_def *def, const watched *game, rw_bytes bundle) {
    rw_api api = {
        .url = def->url, .redis = def->redis, .redis_password_file = def->redis_password_file};
    const json_t *answer = rw_publish(&api, bundle, "watch", (rw_consent){0});
    /* The first look deploys too, since a file may have changed after the gateway read it. */
    if (answer && (rw_get_true(answer, "changed") || game->handled))
        rw_publish_report(answer, "Reloaded", stderr, &api.arena);
    else if (!answer && strcmp(api.error_code, "incompatible") == 0)
        rw_complain("the running version stays; add a `migrate` hook, or accept the loss with "
                    "`roomwire deploy --force '%s'`",
                    game->folder);
    else if (!answer && strcmp(api.error_code, "edited") == 0)
        rw_complain("the running version stays; fetch those graphs with `roomwire pull '%s'`, or "
                    "let them go with `roomwire deploy --discard-edits '%s'`",
                    game->folder, game->folder);
    bool settled = answer || is_final(api.error_code);
    rw_api_close(&api, true);
    return settled;
}

static void reload(const rw_watch_def *def, watched *game) {
    rw_buffer bundle = {0};
    if (!rw_publish_check(game->folder, &bundle, NULL)) {
        rw_complain("%s is broken, so the running version stays", game->folder);
        game->handled = game->seen;
    } else if (deploy(def, game, rw_buffer_bytes(&bundle))) {
        game->handled = game->seen;
    } else {
        game->rest = RETRY_LOOKS;
    }
    rw_buffer_free(&bundle);
}

/* A save of several files is over once two looks in a row find the same. */
static void look(const rw_watch_def *def, watched *game) {
    uint64_t before = game->seen;
    game->seen = rw_folder_stamp(game->folder);
    if (game->rest)
        game->rest--;
    else if (game->seen == before && game->seen != game->handled)
        reload(def, game);
}

/* A deploy takes effect whole or not at all, so there is nothing to finish. */
static void stop(int signal_number) {
    _exit(RW_EXIT_OK);
}

_Noreturn void rw_watch(const void *user) {
    const rw_watch_def *def = user;
    signal(SIGTERM, stop);
    watched *games = rw_alloc(def->folders.count, sizeof *games);
    for (size_t i = 0; i < def->folders.count; i++)
        games[i].folder = def->folders.items[i];
    for (;; usleep(LOOK_US))
        for (size_t i = 0; i < def->folders.count; i++)
            look(def, &games[i]);
}
