#pragma once
#include "support/test.h"

#include <uv.h>

/* Turns the default loop until the condition holds. Check's timeout ends a test that hangs. */
#define RUN_UNTIL(condition)                                                                       \
    while (!(condition))                                                                           \
    uv_run(uv_default_loop(), UV_RUN_ONCE)

/* Fails if a handle was left open. */
static inline void close_loop(void) {
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(uv_default_loop()), 0);
}
