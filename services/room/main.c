#include "base/assert.h"
#include "host/host.h"
#include "replay/replay.h"
#include "runtime/courier.h"

#include <sodium.h>

typedef struct {
    rw_host_settings host; /* first, since the core is handed the same pointer */
    const char *webhook_secret;
} room_settings;

static bool open_courier(rw_runtime *runtime, void *settings) {
    return rw_courier_open(runtime, ((const room_settings *)settings)->webhook_secret);
}

static void close_courier(rw_runtime *runtime, void *settings) {
    rw_courier_close(runtime);
}

int main(int argc, char **argv) {
    if (sodium_init() < 0)
        return RW_EXIT_BAD;
    if (argc > 1 && strcmp(argv[1], "replay") == 0)
        return rw_replay_main(argc - 1, argv + 1);
    room_settings settings = {{.recordings_mib = 128, .recordings_hours = 72}};
    randombytes_buf(settings.host.invite_seed, sizeof settings.host.invite_seed);
    const rw_option options[] = {
        {"webhook-secret", RW_OPTION_TEXT, &settings.webhook_secret, "SECRET",
         "Sign webhooks with this, in place of the secret that is in Redis"},
        {"recordings-mib", RW_OPTION_INT, &settings.host.recordings_mib, "N",
         "The most that all recordings take in Redis; 0 records nothing", 0, 1 << 20},
        {"recordings-hours", RW_OPTION_INT, &settings.host.recordings_hours, "N",
         "How long a recording is kept after its last write", 1, 24 * 365},
    };
    rw_service_def def = {
        .service = RW_SERVICE_ROOM,
        .core = &rw_room_core,
        .peers = (1U << RW_SERVICE_COUNT) - 1,
        .admits = true,
        .options = options,
        .option_count = RW_COUNT_OF(options),
        .settings = &settings,
        .frontend = {open_courier, close_courier},
    };
    return rw_runtime_main(&def, argc, argv);
}
