#include "support/mutate.h"

#include "base/random.h"
#include "base/vec.h"

#include <ctype.h>

enum {
    GROWTH_BYTES = 64
};

static uint64_t random_state;
static RW_VEC(rw_bytes) words, lines;

static const char *const edges[] = {
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "-0.0",
    "255",
    "256",
    "65536",
    "2147483648",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "1e15",
    "1e308",
    "-1e308",
    "1e-320",
    ".nan",
    "0s",
    "1ms",
    "366d",
    "true",
    "null",
    "[]",
    "{}",
    "\"\"",
    "[1e308, 0, -1e308]",
    "\"\\u0000\"",
};

void fuzz_mutation_begin(unsigned seed) {
    random_state = seed;
}

size_t fuzz_mutation_end(rw_bytes result, uint8_t *data, size_t size, size_t size_max) {
    if (result.length && result.length <= size_max) {
        memmove(data, result.data, result.length);
        size = result.length;
    }
    rw_arena_free(&fuzz_arena);
    return size;
}

size_t fuzz_below(size_t bound) {
    return bound ? rw_random(&random_state) % bound : 0;
}

rw_bytes fuzz_mutate_bytes(rw_bytes bytes) {
    uint8_t *copy = rw_arena_alloc(&fuzz_arena, bytes.length + GROWTH_BYTES, 1);
    if (bytes.length)
        memcpy(copy, bytes.data, bytes.length);
    return (rw_bytes){copy, LLVMFuzzerMutate(copy, bytes.length, bytes.length + GROWTH_BYTES)};
}

static bool in_word(uint8_t byte) {
    return isalnum(byte) || byte == '_';
}

static bool in_number(uint8_t byte) {
    return isalnum(byte) || byte == '.';
}

static bool in_line(uint8_t byte) {
    return byte && byte != '\n';
}

/* The run of such bytes that holds the one at `at`, or else the next. It may be empty. */
static rw_bytes run_at(rw_bytes text, size_t at, bool (*within)(uint8_t)) {
    while (at < text.length && !within(text.data[at]))
        at++;
    size_t end = at;
    while (at > 0 && within(text.data[at - 1]))
        at--;
    while (end < text.length && within(text.data[end]))
        end++;
    return (rw_bytes){text.data + at, end - at};
}

static size_t end_of(rw_bytes text, rw_bytes part) {
    return (size_t)(part.data - text.data) + part.length;
}

void fuzz_learn(rw_bytes text) {
    static rw_arena kept;
    text.data = rw_arena_copy(&kept, text.data, text.length);
    for (rw_bytes word = run_at(text, 0, in_word); word.length;) {
        RW_PUSH(words, word);
        size_t end = end_of(text, word);
        word = end < text.length ? run_at(text, end, in_word) : (rw_bytes){0};
    }
    for (rw_bytes line = run_at(text, 0, in_line); line.length;) {
        RW_PUSH(lines, line);
        size_t end = end_of(text, line);
        line = end < text.length ? run_at(text, end, in_line) : (rw_bytes){0};
    }
}

rw_bytes fuzz_word(void) {
    return words.count ? words.items[fuzz_below(words.count)] : rw_bytes_of_text("");
}

static rw_bytes replace(rw_bytes text, rw_bytes old, rw_bytes with) {
    rw_bytes before = fuzz_take(&text, (size_t)(old.data - text.data));
    fuzz_take(&text, old.length);
    return FUZZ_JOIN(before, with, text);
}

static rw_bytes any_run(rw_bytes text, bool (*within)(uint8_t)) {
    return run_at(text, fuzz_below(text.length), within);
}

static rw_bytes any_number(rw_bytes text) {
    rw_bytes run = any_run(text, in_number);
    for (int tries = 0; tries < 30 && !(run.length && isdigit(run.data[0])); tries++)
        run = any_run(text, in_number);
    return run;
}

rw_bytes fuzz_mutate_text(rw_bytes text) {
    if (!text.length || !lines.count)
        return fuzz_mutate_bytes(text);
    rw_bytes line = any_run(text, in_line), word = any_run(text, in_word);
    rw_bytes newline = rw_bytes_of_text("\n");
    rw_bytes edge = rw_bytes_of_text(edges[fuzz_below(RW_COUNT_OF(edges))]);
    switch (fuzz_below(10)) {
    case 0:
        return replace(text, word, fuzz_word());
    case 1:
        return replace(text, word, any_run(text, in_word));
    case 2:
        return replace(text, word, edge);
    case 3:
    case 4:
        return replace(text, any_number(text), edge);
    case 5:
        return replace(text, line, FUZZ_JOIN(line, newline, lines.items[fuzz_below(lines.count)]));
    case 6:
        return replace(text, line, FUZZ_JOIN(line, newline, any_run(text, in_line)));
    case 7:
        return replace(text, line, (rw_bytes){0});
    case 8:
        return replace(text, line, fuzz_mutate_bytes(line));
    default:
        return fuzz_mutate_bytes(text);
    }
}
