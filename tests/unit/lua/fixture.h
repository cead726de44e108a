/* One sandbox at a time, whose module `main` is made from text. */
#pragma once
#include "base/assert.h"
#include "lua/sandbox.h"
#include "support/test.h"

enum {
    TEST_INSTRUCTIONS = 200000,
    TEST_MEMORY_BYTES = 8 << 20,
};

typedef struct {
    rw_lua *lua;
    /* A test may change these before it loads or calls. */
    int64_t instructions;
    size_t memory_bytes;
    uint64_t random;
} sandbox_fixture;

extern sandbox_fixture sandbox;

/* These give "line: message" for an error. Their text lasts until the next call. */

/* Loads and seals the module in a new sandbox, with no search for mistakes. "" if it loads. */
const char *load_module(const char *source);
/* Calls the function that the module returned, and gives its result as text. */
const char *call_module(void);
/* Both, on a module that runs `top` as it loads and `body` when it is called. Both start on
 * line 1. */
const char *run_after(const char *top, const char *body);
#define run(body) run_after("", body)

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        const char *got = (text);                                                                  \
        ck_assert_msg(strstr(got, part), "\"%s\" lacks \"%s\"", got, part);                        \
    } while (0)

/* Asserts that the outcome of each body, after `top`, holds `part`. */
void expect_all(const char *top, const char *part, const char *const *bodies);
#define EXPECT_ALL(top, part, ...) expect_all(top, part, (const char *const[]){__VA_ARGS__, NULL})
