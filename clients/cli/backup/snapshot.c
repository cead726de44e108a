#include "backup/snapshot.h"

#include "backup/cursor.h"
#include "base/assert.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* The byte before each item of an RDB file: a value's type, or something else. */
enum {
    STRING = 0,
    SET = 2,
    HASH = 4,
    SORTED_SET = 5,
    PACKED_INTEGERS = 11,
    PACKED_HASH = 16,
    PACKED_SORTED_SET = 17,
    LIST = 18,
    PACKED_SET = 20,
    FUNCTION = 0xf5,
    IDLE_TIME = 0xf8,
    FREQUENCY = 0xf9,
    PROPERTY = 0xfa,
    TABLE_SIZES = 0xfb,
    EXPIRY = 0xfc,
    DATABASE = 0xfe,
    END = 0xff,
};

enum {
    KEY_BYTES_MAX = 4096, /* far more than any of ours */
    READ_BYTES = 1 << 20,
};

static const char *read_failure(ssize_t result) {
    if (result == 0)
        return "Redis closed the connection; its log says why";
    return errno == EAGAIN ? "Redis does not answer" : strerror(errno);
}

const char *rw_snapshot_fetch(redisContext *redis, rw_buffer *rdb, rw_arena *arena) {
    /* Spares Redis from queuing later writes for us. Nothing is lost if it is refused. */
    freeReplyObject(redisCommand(redis, "REPLCONF rdb-only 1"));
    static const char request[] = "SYNC\r\n";
    if (write(redis->fd, request, strlen(request)) < 0)
        return strerror(errno);
    /* Empty lines come while Redis writes the file, and then "$LENGTH". */
    char line[256] = "";
    for (size_t length = 0; length < sizeof line - 1;) {
        char next;
        ssize_t result = read(redis->fd, &next, 1);
        if (result <= 0)
            return read_failure(result);
        if (next == '\n' && length)
            break;
        if (next != '\n' && next != '\r')
            line[length++] = next;
    }
    if (line[0] != '$')
        return rw_arena_format(arena, "Redis refuses SYNC: %s", line + 1);
    for (size_t total = strtoull(line + 1, NULL, 10); rdb->length < total;) {
        size_t wanted = RW_MIN(total - rdb->length, (size_t)READ_BYTES);
        ssize_t result = read(redis->fd, rw_buffer_extend(rdb, wanted), wanted);
        if (result <= 0)
            return read_failure(result);
        rdb->length -= wanted - (size_t)result;
    }
    return NULL;
}

static uint64_t length_after(rw_cursor *from, uint64_t first) {
    if (first < 0x40)
        return first;
    if (first < 0x80)
        return (first & 0x3f) << 8 | rw_cursor_number(from, 1);
    from->failed |= first > 0x81;
    return rw_cursor_number(from, first == 0x80 ? 4 : 8);
}

static uint64_t take_length(rw_cursor *from) {
    return length_after(from, rw_cursor_number(from, 1));
}

typedef struct {
    rw_bytes stored;
    uint64_t expanded_length; /* 0 unless it is compressed */
} string;

static string take_string(rw_cursor *from) {
    uint64_t first = rw_cursor_number(from, 1);
    if (first >= 0xc0 && first <= 0xc2) /* an integer of 1, 2 or 4 bytes */
        return (string){rw_cursor_take(from, 1u << (first - 0xc0))};
    if (first != 0xc3)
        return (string){rw_cursor_take(from, length_after(from, first))};
    uint64_t stored_length = take_length(from);
    uint64_t expanded_length = take_length(from);
    return (string){rw_cursor_take(from, stored_length), expanded_length};
}

/* Undoes LZF, which is runs of plain bytes and references back into the output. */
static rw_bytes take_key(rw_cursor *from, rw_arena *arena) {
    string key = take_string(from);
    if (!key.expanded_length || key.expanded_length > KEY_BYTES_MAX)
        return key.stored;
    uint8_t *out = rw_arena_alloc(arena, key.expanded_length, 1);
    size_t at = 0;
    rw_cursor packed = {key.stored};
    while (packed.rest.length && !packed.failed) {
        uint64_t control = rw_cursor_number(&packed, 1);
        uint64_t count = control + 1, back = 0;
        if (control >= 32) {
            count = 2 + (control >> 5) + (control >> 5 == 7 ? rw_cursor_number(&packed, 1) : 0);
            back = 1 + ((control & 31) << 8 | rw_cursor_number(&packed, 1));
        }
        packed.failed |= back > at || count > key.expanded_length - at;
        for (; count && !packed.failed; count--, at++)
            out[at] = back ? out[at - back] : (uint8_t)rw_cursor_number(&packed, 1);
    }
    from->failed |= packed.failed || at != key.expanded_length;
    return (rw_bytes){out, at};
}

/* False for a type that Roomwire does not store, whose length is therefore unknown. */
static bool skip_value(rw_cursor *from, uint64_t type) {
    if (type == STRING || type == PACKED_INTEGERS || type == PACKED_HASH ||
        type == PACKED_SORTED_SET || type == PACKED_SET) {
        take_string(from);
        return true;
    }
    if (type != SET && type != HASH && type != SORTED_SET && type != LIST)
        return false;
    for (uint64_t left = take_length(from); left && !from->failed; left--) {
        if (type == LIST)
            take_length(from);
        take_string(from);
        if (type == HASH)
            take_string(from);
        if (type == SORTED_SET)
            rw_cursor_take(from, sizeof(double));
    }
    return true;
}

/* CRC-64 with Jones's polynomial, reflected. */
static uint64_t dump_checksum(const uint8_t *bytes, size_t length) {
    static uint64_t table[256];
    for (size_t i = table[255] ? 256 : 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? UINT64_C(0x95ac9329ac4bc9b5) : 0);
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum = table[(sum ^ bytes[i]) & 0xff] ^ sum >> 8;
    return sum;
}

static rw_bytes as_dump(uint8_t type, rw_bytes value, uint16_t version, rw_arena *arena) {
    size_t summed = 1 + value.length + sizeof version;
    uint8_t *dump = rw_arena_alloc(arena, summed + sizeof(uint64_t), 1);
    uint16_t little = htole16(version);
    dump[0] = type;
    memcpy(mempcpy(dump + 1, value.data, value.length), &little, sizeof little);
    uint64_t sum = htole64(dump_checksum(dump, summed));
    memcpy(dump + summed, &sum, sizeof sum);
    return (rw_bytes){dump, summed + sizeof sum};
}

static bool is_lasting(rw_bytes key) {
    static const char *const of_processes[] = {"rw:members", "rw:owners", "rw:owned:"};
    for (size_t i = 0; i < RW_COUNT_OF(of_processes); i++)
        if (rw_bytes_start_with(key, of_processes[i]))
            return false;
    return rw_bytes_start_with(key, "rw:");
}

/* True if the item says nothing that a backup needs. */
static bool skip_remark(rw_cursor *from, uint64_t item) {
    for (int left = item == PROPERTY ? 2 : item == FUNCTION; left; left--)
        take_string(from);
    for (int left = item == TABLE_SIZES ? 2 : item == IDLE_TIME; left; left--)
        take_length(from);
    rw_cursor_take(from, item == FREQUENCY);
    return item == FUNCTION || (item >= IDLE_TIME && item <= TABLE_SIZES);
}

const char *rw_snapshot_split(rw_bytes rdb, rw_archive *archive, rw_arena *arena) {
    rw_cursor from = {rdb};
    rw_cursor_take(&from, strlen("REDIS"));
    rw_bytes digits = rw_cursor_take(&from, 4);
    if (from.failed || !rw_bytes_start_with(rdb, "REDIS"))
        return "what Redis sent is not an RDB file";
    uint16_t version =
        (uint16_t)strtoul(rw_arena_copy(arena, digits.data, digits.length), NULL, 10);
    bool expires = false;
    while (!from.failed) {
        uint64_t item = rw_cursor_number(&from, 1);
        /* Databases come in order, and Roomwire uses only the first. */
        if (item == END || (item == DATABASE && take_length(&from) != 0))
            return NULL;
        if (item == EXPIRY) {
            rw_cursor_take(&from, sizeof(uint64_t));
            expires = true;
        }
        if (item == DATABASE || item == EXPIRY || skip_remark(&from, item))
            continue;
        rw_bytes key = take_key(&from, arena);
        rw_bytes value = from.rest;
        if (!skip_value(&from, item))
            return rw_arena_format(arena,
                                   "Redis holds a value of RDB type %d, which Roomwire "
                                   "does not store; it needs a Redis 7 of its own",
                                   (int)item);
        value.length -= from.rest.length;
        if (!from.failed && !expires && is_lasting(key))
            RW_PUSH(archive->records,
                    (rw_record){key, as_dump((uint8_t)item, value, version, arena)});
        expires = false;
    }
    return "the RDB file that Redis sent is damaged";
}
