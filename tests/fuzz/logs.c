/* Log lines, as `roomwire top` and the gateway digest them, and all that is shown from a digest. */
#include "support/mutate.h"

#include "ops/digest.h"

enum {
    SEED_BYTES = 5000
};

static rw_bytes sample;

static void check_json(json_t *json, const char *what) {
    char *text = json_dumps(json, JSON_COMPACT);
    FUZZ_CHECK(text, "the %s cannot be written as JSON", what);
    free(text);
    json_decref(json);
}

void fuzz_run(rw_bytes input) {
    rw_digest *digest = rw_digest_create();
    size_t piece_bytes = 1 + input.length % 997;
    while (input.length)
        rw_digest_feed(digest, fuzz_take(&input, piece_bytes));
    rw_digest_feed(digest, input);
    check_json(rw_digest_report(digest), "report");
    check_json(rw_digest_tail(digest, &(rw_tail_query){.limit = 5, .text = "Room"}), "tail");
    rw_buffer metrics = {0};
    rw_digest_metrics(digest, &metrics);
    rw_buffer_free(&metrics);
    rw_digest_destroy(&digest);
}

void fuzz_prepare(void) {
    sample = fuzz_file("tests/fuzz/logs.jsonl");
    fuzz_learn(sample);
    fuzz_learn(fuzz_file("docs/logs.md"));
}

void fuzz_make_seeds(void) {
    fuzz_seed(sample);
    fuzz_seed(FUZZ_JOIN(rw_bytes_of_text("\033[36mroom-1  | \033[0m"), {sample.data, SEED_BYTES}));
    for (rw_bytes rest = sample; rest.length;)
        fuzz_seed(fuzz_take(&rest, SEED_BYTES));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t size_max, unsigned seed) {
    fuzz_mutation_begin(seed);
    return fuzz_mutation_end(fuzz_mutate_text((rw_bytes){data, size}), data, size, size_max);
}
