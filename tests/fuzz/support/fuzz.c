#include "support/fuzz.h"

#include "base/log.h"
#include "base/random.h"
#include "pack/pack.h"

#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

enum {
    /* libFuzzer's own timeout is by the wall clock, so it must be long enough for a busy machine.
     */
    INPUT_CPU_SECONDS_MAX = 10,
};

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

rw_arena fuzz_arena;

static const char *seed_folder;
static bool prints_logs;

void fuzz_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("FAILED: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

void fuzz_seed(rw_bytes input) {
    static unsigned count;
    const char *path = rw_arena_format(&fuzz_arena, "%s/%03u", seed_folder, count++);
    FILE *file = fopen(path, "wb");
    FUZZ_CHECK(file && fwrite(input.data, 1, input.length, file) == input.length && !fclose(file),
               "cannot write %s", path);
}

rw_bytes fuzz_bundle(const char *folder, rw_arena *arena) {
    rw_buffer bundle = {0};
    rw_problems problems = {0};
    bool read =
        rw_pack_bundle(rw_arena_format(arena, RW_SOURCE_DIR "/%s", folder), &bundle, &problems);
    rw_problems_print(&problems);
    FUZZ_CHECK(read, "cannot read %s", folder);
    rw_bytes copy = {rw_arena_copy(arena, bundle.data, bundle.length), bundle.length};
    rw_buffer_free(&bundle);
    return copy;
}

rw_bytes fuzz_file(const char *path) {
    static rw_arena kept;
    FILE *file = fopen(rw_arena_format(&kept, RW_SOURCE_DIR "/%s", path), "rb");
    struct stat status;
    FUZZ_CHECK(file && fstat(fileno(file), &status) == 0, "cannot read %s", path);
    uint8_t *data = rw_arena_alloc(&kept, (size_t)status.st_size + 1, 1);
    size_t length = fread(data, 1, (size_t)status.st_size, file);
    fclose(file);
    return (rw_bytes){data, length};
}

rw_bytes fuzz_join(const rw_bytes *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].length;
    uint8_t *data = rw_arena_alloc(&fuzz_arena, length, 1), *at = data;
    for (size_t i = 0; i < count; i++)
        if (parts[i].length)
            at = mempcpy(at, parts[i].data, parts[i].length);
    return (rw_bytes){data, length};
}

rw_bytes fuzz_take(rw_bytes *input, size_t length_max) {
    rw_bytes taken = {input->data, RW_MIN(input->length, length_max)};
    if (taken.length)
        *input = (rw_bytes){input->data + taken.length, input->length - taken.length};
    return taken;
}

uint8_t fuzz_take_byte(rw_bytes *input) {
    return input->length ? fuzz_take(input, 1).data[0] : 0;
}

static bool admit(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
    return true;
}

static void left_out(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
}

static void print(rw_log_sink *sink, rw_bytes line) {
    fwrite(line.data, 1, line.length, stderr);
}

static void take(rw_log_sink *sink, rw_log_level level, rw_bytes line) {
    if (prints_logs)
        print(sink, line);
}

/* Guests' accounts are random, and an input must do the same each time. */
static uint64_t random_state;

static const char *random_name(void) {
    return "seeded";
}

static uint32_t random_word(void) {
    return (uint32_t)rw_random(&random_state);
}

static void random_bytes(void *const bytes, const size_t count) {
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_word();
}

__attribute__((weak)) void fuzz_prepare(void) {
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    static rw_log_sink sink = {admit, left_out, take, print};
    static randombytes_implementation seeded = {random_name, random_word, .buf = random_bytes};
    randombytes_set_implementation(&seeded);
    FUZZ_CHECK(sodium_init() >= 0, "libsodium does not start");
    prints_logs = getenv("FUZZ_LOG") != NULL;
    rw_log_open("room", 1, RW_INFO);
    rw_log_divert(&sink);
    fuzz_prepare();
    seed_folder = getenv("FUZZ_WRITE_SEEDS");
    if (seed_folder) {
        fuzz_make_seeds();
        exit(EXIT_SUCCESS);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    random_state = 0;
    clock_t started = clock();
    fuzz_run((rw_bytes){data, size});
    rw_arena_free(&fuzz_arena);
    long seconds = (clock() - started) / CLOCKS_PER_SEC;
    FUZZ_CHECK(seconds < INPUT_CPU_SECONDS_MAX, "the input took %ld s", seconds);
    return 0;
}
