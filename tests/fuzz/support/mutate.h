/* Mutations that keep an input well formed. libprotobuf-c, libyaml and jansson give the fuzzer no
 * coverage, so byte by byte it would seldom get past them. The results are in fuzz_arena. */
#pragma once
#include "support/fuzz.h"

#include <protobuf-c/protobuf-c.h>

/* Seeds what follows. */
void fuzz_mutation_begin(unsigned seed);
/* Writes the result over the input, if it fits. Returns the input's size. */
size_t fuzz_mutation_end(rw_bytes result, uint8_t *data, size_t size, size_t size_max);
size_t fuzz_below(size_t bound);

/* libFuzzer's own mutations. */
rw_bytes fuzz_mutate_bytes(rw_bytes bytes);
/* Changes a field. `payload` is what a Request or an Answer holds, or NULL. */
rw_bytes fuzz_mutate_message(const ProtobufCMessageDescriptor *type,
                             const ProtobufCMessageDescriptor *payload, rw_bytes bytes);
/* Changes a word, a number or a line. */
rw_bytes fuzz_mutate_text(rw_bytes text);

/* Adds the text's words and lines to those that mutations draw on. */
void fuzz_learn(rw_bytes text);
rw_bytes fuzz_word(void);
