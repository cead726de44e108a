/* What backup and restore read, cut and damaged at every byte. */
#include "backup/snapshot.h"

#include "support/test.h"

#include <stdlib.h>

#define BYTES(text) ((rw_bytes){(const uint8_t *)(text), sizeof(text) - 1})

/* A property, then a string, a hash with a compressed key, a key that expires and a lease. */
#define RDB                                                                                        \
    "REDIS0010\xfa\x01k\xc0\x40\xfe\x00\xfb\x04\x01"                                               \
    "\x00\x08rw:epoch\xc0\x07"                                                                     \
    "\x04\xc3\x07\x0a\x03rw:z\x80\x00\x01\x01k\x01v"                                               \
    "\xfc"                                                                                         \
    "12345678\x00\x07rw:hint\x01v"                                                                 \
    "\x02\x09rw:owners\x01\x01p\xff"

TEST(a_snapshot_gives_only_the_keys_that_last) {
    rw_arena arena = {0};
    rw_archive archive = {0};
    ck_assert_ptr_null(rw_snapshot_split(BYTES(RDB), &archive, &arena));
    ck_assert_uint_eq(archive.records.count, 2);
    ck_assert(rw_bytes_equal(archive.records.items[0].key, BYTES("rw:epoch")));
    ck_assert(rw_bytes_equal(archive.records.items[1].key, BYTES("rw:zzzzzzz")));
    for (size_t length = 0; length < BYTES(RDB).length; length++)
        ck_assert_ptr_nonnull(
            rw_snapshot_split((rw_bytes){BYTES(RDB).data, length}, &archive, &arena));
    ck_assert_ptr_nonnull(
        strstr(rw_snapshot_split(BYTES("REDIS0010\x13\x01k"), &archive, &arena), "RDB type 19"));
    RW_FREE(archive.records);
    rw_arena_free(&arena);
}

static bool is_readable(const char *data, size_t length) {
    rw_arena arena = {0};
    rw_archive archive = {0};
    bool readable = !rw_archive_read((rw_bytes){(const uint8_t *)data, length}, &archive, &arena);
    RW_FREE(archive.records);
    rw_arena_free(&arena);
    return readable;
}

TEST(a_backup_is_refused_wherever_it_is_cut_or_damaged) {
    rw_archive archive = {.layout = 1, .taken_ms = 2};
    RW_PUSH(archive.records, (rw_record){BYTES("rw:a"), BYTES("one")});
    RW_PUSH(archive.records, (rw_record){BYTES("rw:b"), BYTES("two")});
    char *data = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&data, &length);
    ck_assert(rw_archive_write(&archive, file));
    fclose(file);
    ck_assert(is_readable(data, length));
    for (size_t at = 0; at < length; at++) {
        ck_assert(!is_readable(data, at));
        data[at] = (char)~data[at];
        ck_assert(!is_readable(data, length));
        data[at] = (char)~data[at];
    }
    free(data);
    RW_FREE(archive.records);
}
