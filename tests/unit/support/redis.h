/* A redis-server of the test's own, for testing scripts. The test's library must link hiredis. */
#pragma once
#include "call/port.h"

void test_redis_start(void);
void test_redis_stop(void);
/* Runs a script, or with NULL a command, on words that single spaces divide: two spaces make an
 * empty word. Returns the reply as text, such as "[a 1 nil]", which lasts until the next call. */
const char *test_redis_run(const rw_script *script, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The same, on words that may hold spaces and that end with NULL. */
const char *test_redis_run_with(const rw_script *script, const char *const *words);
/* The time that scripts see from now on, in place of Redis's own. */
void test_redis_set_time(int64_t now_ms);
