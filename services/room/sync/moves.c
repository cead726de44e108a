#include "sync/moves.h"

#include <string.h>

enum {
    DELTA_MOVE_GAPS_FIELD = 8
};

rw_moves rw_moves_create(size_t count_max, rw_arena *arena) {
    rw_moves moves = {0};
    for (int i = 0; i < RW_MOVE_COLUMNS; i++)
        moves.starts[i] = moves.ends[i] = rw_arena_take(arena, count_max * RW_VARINT_BYTES_MAX);
    return moves;
}

static size_t length_of(const rw_moves *moves, int column) {
    return (size_t)(moves->ends[column] - moves->starts[column]);
}

size_t rw_moves_bytes_max(const rw_moves *moves) {
    size_t bytes = 0;
    for (int i = 0; i < RW_MOVE_COLUMNS; i++)
        bytes += RW_WIRE_FIELD_BYTES_MAX + length_of(moves, i);
    return bytes;
}

static bool all_zero(const uint8_t *bytes, size_t length) {
    return !bytes[0] && !memcmp(bytes, bytes + 1, length - 1);
}

uint8_t *rw_moves_put(const rw_moves *moves, uint8_t *at) {
    for (int i = 0; i < RW_MOVE_COLUMNS; i++) {
        size_t length = length_of(moves, i);
        if (length && (i == RW_MOVE_GAPS || !all_zero(moves->starts[i], length)))
            at = rw_wire_put_bytes(at, DELTA_MOVE_GAPS_FIELD + (uint32_t)i,
                                   (rw_bytes){moves->starts[i], length});
    }
    return at;
}
