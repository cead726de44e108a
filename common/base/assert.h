/* Invariants. They guard our own mistakes, and abort in release builds too. */
#pragma once

#define RW_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define RW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RW_MAX(a, b) ((a) > (b) ? (a) : (b))

#define RW_ASSERT(condition)                                                                       \
    (__builtin_expect(!!(condition), 1) ? (void)0 : rw_assert_fail(#condition, __FILE__, __LINE__))

_Noreturn void rw_assert_fail(const char *condition, const char *file, int line);
