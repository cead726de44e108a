#include "runtime/runtime.h"
#include "timer.h"

int main(int argc, char **argv) {
    const rw_service_def def = {.service = RW_SERVICE_TIMER,
                                .core = &rw_timer_core,
                                .peers = 1 << RW_SERVICE_ROOM | 1 << RW_SERVICE_GATEWAY};
    return rw_runtime_main(&def, argc, argv);
}
