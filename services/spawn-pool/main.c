#include "runtime/runtime.h"
#include "spawn_pool.h"

int main(int argc, char **argv) {
    const rw_service_def def = {.service = RW_SERVICE_SPAWN_POOL,
                                .core = &rw_spawn_pool_core,
                                .peers = 1 << RW_SERVICE_ROOM};
    return rw_runtime_main(&def, argc, argv);
}
