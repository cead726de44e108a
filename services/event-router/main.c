#include "router.h"

#include "runtime/runtime.h"

int main(int argc, char **argv) {
    const rw_service_def def = {
        .service = RW_SERVICE_EVENT_ROUTER,
        .core = &rw_router_core,
        .peers = 1U << RW_SERVICE_ROOM,
    };
    return rw_runtime_main(&def, argc, argv);
}
