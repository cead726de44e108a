/* The columns of moves in a Delta. They are most of what a room sends, so they are written as they
 * are found, and not through protobuf-c. */
#pragma once
#include "base/arena.h"
#include "wire/put.h"

#include <stdint.h>

/* In steps of the room kind's precision. */
typedef struct {
    int64_t x, y, z;
    int16_t yaw, pitch;
} rw_move;

/* In the order of their fields. */
enum {
    RW_MOVE_GAPS,
    RW_MOVE_X,
    RW_MOVE_Y,
    RW_MOVE_Z,
    RW_MOVE_YAW,
    RW_MOVE_PITCH,
    RW_MOVE_COLUMNS,
};

typedef struct {
    uint8_t *starts[RW_MOVE_COLUMNS], *ends[RW_MOVE_COLUMNS];
    uint32_t last_slot;
} rw_moves;

/* Empty columns with room for so many moves. */
rw_moves rw_moves_create(size_t count_max, rw_arena *arena);

/* Slots must rise. A move of no steps is left out. */
static inline void rw_moves_add(rw_moves *moves, uint32_t slot, const rw_move *move) {
    if (!(move->x | move->y | move->z | move->yaw | move->pitch))
        return;
    uint8_t **ends = moves->ends;
    ends[RW_MOVE_GAPS] = rw_wire_put_varint(ends[RW_MOVE_GAPS], slot - moves->last_slot);
    ends[RW_MOVE_X] = rw_wire_put_varint(ends[RW_MOVE_X], rw_wire_zigzag(move->x));
    ends[RW_MOVE_Y] = rw_wire_put_varint(ends[RW_MOVE_Y], rw_wire_zigzag(move->y));
    ends[RW_MOVE_Z] = rw_wire_put_varint(ends[RW_MOVE_Z], rw_wire_zigzag(move->z));
    ends[RW_MOVE_YAW] = rw_wire_put_varint(ends[RW_MOVE_YAW], rw_wire_zigzag(move->yaw));
    ends[RW_MOVE_PITCH] = rw_wire_put_varint(ends[RW_MOVE_PITCH], rw_wire_zigzag(move->pitch));
    moves->last_slot = slot;
}

size_t rw_moves_bytes_max(const rw_moves *moves);
/* Writes the fields, and returns their end. A column of steps that are all 0 is left out. */
uint8_t *rw_moves_put(const rw_moves *moves, uint8_t *at);
