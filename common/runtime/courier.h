/* Gives a port its `post`: keeps the webhook secret in step with Redis, signs, and sends. A service
 * calls these from its frontend. */
#pragma once
#include "runtime/runtime.h"

/* `secret` replaces the one in Redis, unless it is NULL or empty. False after logging why. */
bool rw_courier_open(rw_runtime *runtime, const char *secret);
void rw_courier_close(rw_runtime *runtime);
