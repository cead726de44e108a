/* Runs a core as a process: the libuv loop, the bus, Redis, the lease, health and signals. */
#pragma once
#include "base/options.h"
#include "call/port.h"

#include <uv.h>

typedef struct rw_runtime rw_runtime;

/* For a service with sockets of its own. Every function is optional. */
typedef struct {
    /* Before Redis is reached, so there is no core yet. False, after logging why, exits with 1. */
    bool (*open)(rw_runtime *runtime, void *settings);
    /* After the core is destroyed; never if `open` failed. The loop then runs until its handles
     * have closed. */
    void (*close)(rw_runtime *runtime, void *settings);
} rw_frontend;

typedef struct {
    rw_service service;
    const rw_core_type *core;
    /* The services that this one talks to, as bits: 1 << RW_SERVICE_ROOM. */
    unsigned peers;
    /* Its core turns newcomers away at capacity, so it has --max-load-percent. */
    bool admits;
    /* Its flags, beside those that every service has. They fill in `settings`. */
    const rw_option *options;
    size_t option_count;
    /* Handed to the core's `create`, and to the frontend. */
    void *settings;
    rw_frontend frontend;
} rw_service_def;

/* The whole of a service's main(). */
int rw_runtime_main(const rw_service_def *def, int argc, char **argv);

/* With each summary, the log records that have come on standard input join the copies that this
 * process sends to the gateways. */
void rw_runtime_copy_input(rw_runtime *runtime);

uv_loop_t *rw_runtime_loop(rw_runtime *runtime);
/* For a frontend that is about to call its core: sets the port's time, and makes sure that a step
 * follows in this turn of the loop. NULL while there is no core. */
void *rw_runtime_enter(rw_runtime *runtime);
