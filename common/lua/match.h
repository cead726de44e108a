/* Lua's patterns, matched so that every step counts against the budget. */
#pragma once
#include "lua/sandbox.h"

enum {
    RW_CAPTURES_MAX = 32 /* more are an error */
};

typedef struct {
    const char *start;
    const char *end; /* NULL while it is open */
    bool position;
} rw_capture;

typedef struct {
    lua_State *L;
    const char *subject, *subject_end;
    const char *pattern, *pattern_end;
    int depth, count;
    size_t steps; /* not yet charged */
    rw_capture captures[RW_CAPTURES_MAX];
} rw_matcher;

/* The end of a match that starts exactly at `at`, or NULL. A "^" is for the caller to take off. */
const char *rw_match(rw_matcher *m, const char *at);
/* Pushes capture `index` of the match from `start` to `end`. With no captures, 0 is the whole. */
void rw_match_push(const rw_matcher *m, int index, const char *start, const char *end);
/* Pushes them all, and returns their number. */
int rw_match_push_all(const rw_matcher *m, const char *start, const char *end);
