#include "worker.h"

#include "runtime/runtime.h"

int main(int argc, char **argv) {
    const rw_service_def def = {
        .service = RW_SERVICE_TERRAIN_GEN,
        .core = &rw_worker_core,
        .peers = 1U << RW_SERVICE_ROOM,
    };
    return rw_runtime_main(&def, argc, argv);
}
