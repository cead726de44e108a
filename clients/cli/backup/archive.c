#include "backup/archive.h"

#include "backup/cursor.h"

#include <endian.h>
#include <inttypes.h>
#include <sodium.h>

#define MAGIC "roomwire backup\n"

typedef struct {
    crypto_generichash_state hash;
    FILE *file;
} writer;

static void put(writer *to, rw_bytes bytes) {
    crypto_generichash_update(&to->hash, bytes.data, bytes.length);
    fwrite(bytes.data, 1, bytes.length, to->file);
}

static void put_number(writer *to, uint64_t number) {
    uint64_t big = htobe64(number);
    put(to, (rw_bytes){(const uint8_t *)&big, sizeof big});
}

static void put_sized(writer *to, rw_bytes bytes) {
    put_number(to, bytes.length);
    put(to, bytes);
}

bool rw_archive_write(const rw_archive *archive, FILE *to) {
    writer out = {.file = to};
    uint8_t sum[crypto_generichash_BYTES];
    crypto_generichash_init(&out.hash, NULL, 0, sizeof sum);
    put(&out, rw_bytes_of_text(MAGIC));
    put_number(&out, RW_ARCHIVE_FORMAT);
    put_number(&out, archive->layout);
    put_number(&out, archive->taken_ms);
    put_number(&out, archive->records.count);
    RW_EACH (record, archive->records) {
        put_sized(&out, record->key);
        put_sized(&out, record->value);
    }
    crypto_generichash_final(&out.hash, sum, sizeof sum);
    fwrite(sum, 1, sizeof sum, to);
    return fflush(to) == 0 && !ferror(to);
}

static uint64_t take_number(rw_cursor *from) {
    return rw_cursor_number(from, sizeof(uint64_t));
}

bool rw_archive_recognised(rw_bytes file) {
    return rw_bytes_start_with(file, MAGIC);
}

const char *rw_archive_read(rw_bytes file, rw_archive *out, rw_arena *arena) {
    if (!rw_archive_recognised(file))
        return file.length ? "it is not a Roomwire backup" : "it is empty";
    rw_cursor from = {file};
    rw_cursor_take(&from, strlen(MAGIC));
    uint64_t format = take_number(&from);
    if (format > RW_ARCHIVE_FORMAT)
        return rw_arena_format(arena,
                               "it is in format %" PRIu64 ", which needs a newer Roomwire: "
                               "this version reads up to %d",
                               format, RW_ARCHIVE_FORMAT);
    out->layout = take_number(&from);
    out->taken_ms = take_number(&from);
    for (uint64_t left = take_number(&from); left && !from.failed; left--) {
        rw_record record;
        record.key = rw_cursor_take(&from, take_number(&from));
        record.value = rw_cursor_take(&from, take_number(&from));
        from.failed |= !rw_bytes_start_with(record.key, "rw:");
        RW_PUSH(out->records, record);
    }
    uint8_t sum[crypto_generichash_BYTES];
    if (from.failed || from.rest.length < sizeof sum)
        return "it is cut short or damaged";
    crypto_generichash(sum, sizeof sum, file.data, file.length - from.rest.length, NULL, 0);
    if (!rw_bytes_equal(from.rest, (rw_bytes){sum, sizeof sum}))
        return "it is damaged: its checksum is wrong";
    return NULL;
}

size_t rw_archive_count(const rw_archive *archive, const char *prefix) {
    size_t count = 0;
    RW_EACH (record, archive->records)
        count += rw_bytes_start_with(record->key, prefix);
    return count;
}
