/* A backtracking matcher. Below, `s` is a place in the subject and `p` one in the pattern. */
#include "lua/match.h"

#include <ctype.h>
#include <string.h>

enum {
    DEPTH_MAX = 200,
    STEPS_PER_CHARGE = 256,
};

static void spend(rw_matcher *m, size_t steps) {
    m->steps += steps;
    if (m->steps < STEPS_PER_CHARGE)
        return;
    rw_lua_charge(m->L, m->steps);
    m->steps = 0;
}

static int is_nul(int c) {
    return !c;
}

/* Whether `c` is what "%" and this letter stand for. */
static bool in_class(uint8_t c, uint8_t letter) {
    static int (*const tests[128])(int) = {
        ['a'] = isalpha, ['c'] = iscntrl,  ['d'] = isdigit, ['g'] = isgraph,
        ['l'] = islower, ['p'] = ispunct,  ['s'] = isspace, ['u'] = isupper,
        ['w'] = isalnum, ['x'] = isxdigit, ['z'] = is_nul,
    };
    int (*test)(int) = letter < 128 ? tests[tolower(letter)] : NULL;
    return test ? (test(c) != 0) == (islower(letter) != 0) : c == letter;
}

/* The set runs from its "[" at `p` to just before `end`. */
static bool in_set(uint8_t c, const char *p, const char *end) {
    const uint8_t *at = (const uint8_t *)p + 1, *close = (const uint8_t *)end - 1;
    bool inverted = *at == '^';
    bool found = false;
    for (at += inverted; at < close && !found;) {
        int width = *at == '%' ? 2 : at[1] == '-' && at + 2 < close ? 3 : 1;
        found = width == 2 ? in_class(c, at[1]) : at[0] <= c && c <= at[width - 1];
        at += width;
    }
    return found != inverted;
}

/* Just past the character, class or set at `p`. */
static const char *item_end(rw_matcher *m, const char *p) {
    if (*p == '%' && p + 1 == m->pattern_end)
        rw_lua_fail(m->L, "the pattern ends with a lone %%");
    if (*p != '[')
        return p + (*p == '%' ? 2 : 1);
    const char *first = p + (p[1] == '^' ? 2 : 1);
    const char *at = first;
    while (at < m->pattern_end && (at == first || *at != ']')) {
        spend(m, 1);
        at += *at == '%' && at + 1 < m->pattern_end ? 2 : 1;
    }
    if (at >= m->pattern_end)
        rw_lua_fail(m->L, "the pattern has a [ with no ]");
    return at + 1;
}

static bool accepts(rw_matcher *m, const char *s, const char *p, const char *end) {
    spend(m, (size_t)(end - p));
    if (s == m->subject_end)
        return false;
    if (*p == '%')
        return in_class((uint8_t)*s, (uint8_t)p[1]);
    return *p == '[' ? in_set((uint8_t)*s, p, end) : *p == '.' || *p == *s;
}

static const char *match_rest(rw_matcher *m, const char *s, const char *p);

/* The item from `p` to `end` is followed by one of "*+-?". */
static const char *match_repeat(rw_matcher *m, const char *s, const char *p, const char *end) {
    if (*end == '-') {
        for (;; s++) {
            const char *found = match_rest(m, s, end + 1);
            if (found || !accepts(m, s, p, end))
                return found;
        }
    }
    ptrdiff_t taken = 0;
    while ((*end != '?' || !taken) && accepts(m, s + taken, p, end))
        taken++;
    const char *found = NULL;
    for (; !found && taken >= (*end == '+'); taken--)
        found = match_rest(m, s + taken, end + 1);
    return found;
}

static const char *match_open(rw_matcher *m, const char *s, const char *p) {
    if (m->count == RW_CAPTURES_MAX)
        rw_lua_fail(m->L, "the pattern has more than %d captures", RW_CAPTURES_MAX);
    bool position = p[1] == ')';
    m->captures[m->count++] = (rw_capture){s, position ? s : NULL, position};
    const char *found = match_rest(m, s, p + 1 + position);
    m->count -= !found;
    return found;
}

static const char *match_close(rw_matcher *m, const char *s, const char *p) {
    int open = m->count - 1;
    while (open >= 0 && m->captures[open].end)
        open--;
    if (open < 0)
        rw_lua_fail(m->L, "the pattern has a ) with no (");
    m->captures[open].end = s;
    const char *found = match_rest(m, s, p + 1);
    if (!found)
        m->captures[open].end = NULL;
    return found;
}

/* "%bxy". */
static const char *match_balanced(rw_matcher *m, const char *s, const char *p) {
    if (m->pattern_end - p < 4)
        rw_lua_fail(m->L, "%%b in a pattern needs two characters after it");
    if (s == m->subject_end || *s != p[2])
        return NULL;
    for (size_t open = 1; ++s < m->subject_end;) {
        spend(m, 1);
        if (*s != p[3])
            open += *s == p[2];
        else if (!--open)
            return match_rest(m, s + 1, p + 4);
    }
    return NULL;
}

/* "%f[set]". A Lua string has a NUL after its end, which is what the subject's end counts as. */
static const char *match_frontier(rw_matcher *m, const char *s, const char *p) {
    if (p[2] != '[')
        rw_lua_fail(m->L, "%%f in a pattern needs a [set] after it");
    const char *end = item_end(m, p + 2);
    uint8_t before = s == m->subject ? 0 : (uint8_t)s[-1];
    bool edge = !in_set(before, p + 2, end) && in_set((uint8_t)*s, p + 2, end);
    return edge ? match_rest(m, s, end) : NULL;
}

/* "%1". */
static const char *match_again(rw_matcher *m, const char *s, const char *p) {
    int index = p[1] - '1';
    if (index < 0 || index >= m->count || !m->captures[index].end)
        rw_lua_fail(m->L, "%%%d in the pattern names no finished capture", index + 1);
    const rw_capture *capture = &m->captures[index];
    size_t length = (size_t)(capture->end - capture->start);
    spend(m, length / 16);
    bool same = !capture->position && length <= (size_t)(m->subject_end - s) &&
                memcmp(capture->start, s, length) == 0;
    return same ? match_rest(m, s + length, p + 2) : NULL;
}

static const char *match_items(rw_matcher *m, const char *s, const char *p) {
    for (; p < m->pattern_end; s++) {
        if (*p == '(')
            return match_open(m, s, p);
        if (*p == ')')
            return match_close(m, s, p);
        if (*p == '$' && p + 1 == m->pattern_end)
            return s == m->subject_end ? s : NULL;
        if (*p == '%' && p[1] == 'b')
            return match_balanced(m, s, p);
        if (*p == '%' && p[1] == 'f')
            return match_frontier(m, s, p);
        if (*p == '%' && isdigit((uint8_t)p[1]))
            return match_again(m, s, p);
        const char *end = item_end(m, p);
        if (*end == '*' || *end == '+' || *end == '-' || *end == '?')
            return match_repeat(m, s, p, end);
        if (!accepts(m, s, p, end))
            return NULL;
        p = end;
    }
    return s;
}

static const char *match_rest(rw_matcher *m, const char *s, const char *p) {
    if (m->depth++ > DEPTH_MAX)
        rw_lua_fail(m->L, "the pattern has more than %d repeats and captures", DEPTH_MAX);
    spend(m, 1);
    const char *found = match_items(m, s, p);
    m->depth--;
    return found;
}

const char *rw_match(rw_matcher *m, const char *at) {
    m->depth = m->count = 0;
    m->steps = 0;
    const char *found = match_rest(m, at, m->pattern);
    rw_lua_charge(m->L, m->steps);
    return found;
}

void rw_match_push(const rw_matcher *m, int index, const char *start, const char *end) {
    if (index && index >= m->count)
        rw_lua_fail(m->L, "%%%d in the replacement names no capture", index + 1);
    rw_capture capture = m->count ? m->captures[index] : (rw_capture){start, end};
    if (!capture.end)
        rw_lua_fail(m->L, "the pattern has a ( with no )");
    if (capture.position)
        lua_pushinteger(m->L, capture.start - m->subject + 1);
    else
        lua_pushlstring(m->L, capture.start, (size_t)(capture.end - capture.start));
}

int rw_match_push_all(const rw_matcher *m, const char *start, const char *end) {
    int count = m->count ? m->count : 1;
    luaL_checkstack(m->L, count, NULL);
    for (int i = 0; i < count; i++)
        rw_match_push(m, i, start, end);
    return count;
}
