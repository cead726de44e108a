/* What a fuzz target defines, and what it is given. tools/fuzz.py runs the targets. */
#pragma once
#include "base/arena.h"
#include "base/assert.h"
#include "base/bytes.h"

#include <stdlib.h>

/* Runs one input, and aborts if the product breaks a promise. */
void fuzz_run(rw_bytes input);
/* Makes the inputs to start from, so that they follow the formats as those change. */
void fuzz_make_seeds(void);

/* Optional. Called once, before either. */
void fuzz_prepare(void);

void fuzz_seed(rw_bytes input);

/* Emptied after each input. */
extern rw_arena fuzz_arena;

/* A folder of the source tree as a bundle, in the arena. */
rw_bytes fuzz_bundle(const char *folder, rw_arena *arena);

/* A file of the source tree, followed by a NUL. It is never freed. */
rw_bytes fuzz_file(const char *path);

/* In fuzz_arena. */
rw_bytes fuzz_join(const rw_bytes *parts, size_t count);
#define FUZZ_JOIN(...)                                                                             \
    fuzz_join((rw_bytes[]){__VA_ARGS__}, sizeof((rw_bytes[]){__VA_ARGS__}) / sizeof(rw_bytes))

/* These take from the front of the input, and give zeroes once it is spent. */
uint8_t fuzz_take_byte(rw_bytes *input);
rw_bytes fuzz_take(rw_bytes *input, size_t length_max);

_Noreturn void fuzz_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define FUZZ_CHECK(condition, ...) ((condition) ? (void)0 : fuzz_fail(__VA_ARGS__))

/* libFuzzer's own. A target may define the second, to keep its inputs well formed. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t size_max);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed);
