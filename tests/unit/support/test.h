/* Check tests that register themselves. Each runs in a process of its own.
 *
 *     TEST(a_stale_key_finds_nothing) { ck_assert(...); }
 *
 * CK_RUN_CASE=a_stale_key_finds_nothing runs one, and CK_FORK=no suits a debugger. */
#pragma once
#include <check.h>

void rw_test_register(const TTest *test);

#define TEST(name)                                                                                 \
    static void name(int iteration);                                                               \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        rw_test_register(&test);                                                                   \
    }                                                                                              \
    static void name(int iteration)
