#include "store/recording.h"

#include "base/assert.h"
#include "wire/wire.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

static const char magic[] = "roomwire recording\n";

enum {
    MAGIC_BYTES = sizeof magic - 1,
    NUMBER_BYTES = sizeof(uint64_t),
    HEADER_BYTES = MAGIC_BYTES + 2 * NUMBER_BYTES,
};

static void append_number(rw_buffer *file, uint64_t number) {
    number = htobe64(number);
    rw_buffer_append(file, &number, sizeof number);
}

static uint64_t number_at(rw_bytes file, size_t at) {
    uint64_t number = 0;
    memcpy(&number, file.data + at, sizeof number);
    return be64toh(number);
}

void rw_recording_seal(rw_bytes body, rw_buffer *file) {
    rw_buffer_append(file, magic, MAGIC_BYTES);
    append_number(file, RW_RECORDING_FORMAT);
    append_number(file, body.length);
    rw_buffer_append(file, body.data, body.length);
    append_number(file, rw_bytes_hash(rw_buffer_bytes(file)));
}

static const char *check(rw_bytes file, rw_arena *arena) {
    if (!file.length || memcmp(file.data, magic, RW_MIN(file.length, (size_t)MAGIC_BYTES)) != 0)
        return "it is not a recording; `roomwire recordings ROOM -o FILE` fetches one";
    if (file.length > RW_RECORDING_BYTES_MAX)
        return "it is larger than 256 MiB, which no recording is";
    if (file.length < HEADER_BYTES + NUMBER_BYTES)
        return "it is cut short, within its header";
    uint64_t format = number_at(file, MAGIC_BYTES);
    if (format > RW_RECORDING_FORMAT)
        return rw_arena_format(arena,
                               "it needs a newer Roomwire: it is in format %" PRIu64
                               ", and this version reads up to %d",
                               format, RW_RECORDING_FORMAT);
    size_t end = file.length - NUMBER_BYTES;
    uint64_t length = number_at(file, MAGIC_BYTES + NUMBER_BYTES);
    if (length > end - HEADER_BYTES)
        return rw_arena_format(arena, "it is cut short: %" PRIu64 " bytes are missing",
                               length - (end - HEADER_BYTES));
    if (length < end - HEADER_BYTES ||
        number_at(file, end) != rw_bytes_hash((rw_bytes){file.data, end}))
        return "it is damaged: its checksum does not match";
    return NULL;
}

const RwStore__Recording *rw_recording_open(rw_bytes file, rw_arena *arena, const char **problem) {
    *problem = check(file, arena);
    if (*problem)
        return NULL;
    rw_bytes body = {file.data + HEADER_BYTES, file.length - HEADER_BYTES - NUMBER_BYTES};
    const RwStore__Recording *recording =
        rw_wire_decode(&rw_store__recording__descriptor, body, arena);
    if (recording && recording->n_parts && strchr(recording->room, '/'))
        return recording;
    *problem = "it is damaged: it holds no room";
    return NULL;
}
