#include "host/host.h"
#include "runtime/runtime.h"

#include <sodium.h>

int main(int argc, char **argv) {
    if (sodium_init() < 0)
        return RW_EXIT_BAD;
    rw_host_settings settings;
    randombytes_buf(settings.invite_seed, sizeof settings.invite_seed);
    rw_service_def def = {
        .service = RW_SERVICE_ROOM,
        .core = &rw_room_core,
        .peers = (1U << RW_SERVICE_COUNT) - 1,
        .settings = &settings,
    };
    return rw_runtime_main(&def, argc, argv);
}
