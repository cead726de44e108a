/* The backup file. docs/backup.md gives its layout. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"
#include "base/vec.h"

#include <stdio.h>

enum {
    RW_ARCHIVE_FORMAT = 1
};

typedef struct {
    rw_bytes key;
    rw_bytes value; /* as Redis's DUMP gives it, and RESTORE takes it */
} rw_record;

/* The records' bytes are borrowed. The caller frees the list. */
typedef struct {
    uint64_t layout; /* of the keys in Redis */
    uint64_t taken_ms;
    RW_VEC(rw_record) records;
} rw_archive;

/* False, with errno, if it could not be written. */
bool rw_archive_write(const rw_archive *archive, FILE *to);
/* Whether it starts as a backup does. */
bool rw_archive_recognised(rw_bytes file);
/* NULL if the file is whole and of a format that this version reads, or else why not. */
const char *rw_archive_read(rw_bytes file, rw_archive *out, rw_arena *arena);
/* How many records' keys start with `prefix`. */
size_t rw_archive_count(const rw_archive *archive, const char *prefix);
