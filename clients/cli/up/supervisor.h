/* Runs the stack's processes, restarts those that die, and stops them in order. */
#pragma once
#include "base/options.h"

/* In the order of stopping. Rooms go before the other services, because their last checkpoints need
 * all the rest. */
typedef enum {
    RW_TIER_WATCH, /* it also starts last, once the stack is ready */
    RW_TIER_ROOMS,
    RW_TIER_SERVICES,
    RW_TIER_REDIS,
    RW_TIER_COUNT,
} rw_tier;

typedef struct {
    const char *name;
    rw_tier tier;
    const char *const *argv; /* starts with the program's path, and ends with NULL */
    /* In place of a program: what a copy of this process runs. It does not return. */
    void (*run)(const void *user);
    const void *user;
} rw_child_def;

typedef struct {
    RW_VEC(rw_child_def) children;
    const char *redis_socket, *redis_password;
    /* Once a GET of `ready_path` succeeds there, the banner goes to standard error.
     * With no path, it goes as soon as the services have been started. */
    const char *gateway_ip;
    int gateway_port;
    const char *ready_path;
    const char *banner;
} rw_stack_def;

/* Returns the exit status, once every child has ended. */
int rw_supervise(const rw_stack_def *stack);
