#include "value/digest.h"

#include "base/assert.h"

#include <string.h>
#include <zlib.h>

/* zlib takes input as short as a digest's a byte at a time, which is several times slower. Row n
 * holds the CRC of each byte followed by n zero bytes. */
static uint32_t crc_rows[8][256];

__attribute__((constructor)) static void fill_crc_rows(void) {
    const z_crc_t *of_byte = get_crc_table();
    for (int byte = 0; byte < 256; byte++) {
        uint32_t crc = (uint32_t)of_byte[byte];
        for (int row = 0; row < 8; row++, crc = (uint32_t)of_byte[crc & 0xff] ^ crc >> 8)
            crc_rows[row][byte] = crc;
    }
}

/* Continues a CRC-32 over little-endian 64-bit words. */
static uint32_t add_words(uint32_t crc, const uint64_t *words, size_t count) {
    crc = ~crc;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = words[i] ^ crc;
        crc = 0;
#pragma GCC unroll 8
        for (int byte = 0; byte < 8; byte++)
            crc ^= crc_rows[byte][word >> (56 - 8 * byte) & 0xff];
    }
    return ~crc;
}

#define ADD(crc, ...)                                                                              \
    add_words(crc, (uint64_t[]){__VA_ARGS__}, RW_COUNT_OF(((uint64_t[]){__VA_ARGS__})))

/* Adding 0 turns -0.0 into 0.0, which protobuf does too where it leaves out a zero field. */
static uint64_t bits(double number) {
    uint64_t word = 0;
    number += 0.0;
    memcpy(&word, &number, sizeof word);
    return word;
}

static uint32_t add_item(uint32_t crc, rw_value value) {
    switch (value.type) {
    case RW_TYPE_BOOL:
        return ADD(crc, value.type, value.flag);
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        return ADD(crc, value.type, bits(value.number));
    case RW_TYPE_INT:
        return ADD(crc, value.type, (uint64_t)value.integer);
    case RW_TYPE_VEC3:
        return ADD(crc, value.type, bits(value.vec3.x), bits(value.vec3.y), bits(value.vec3.z));
    case RW_TYPE_COLOR:
        return ADD(crc, value.type, value.color);
    case RW_TYPE_ENTITY:
        return ADD(crc, value.type, value.entity);
    case RW_TYPE_TEXT:
        crc = ADD(crc, value.type, strlen(value.text));
        return (uint32_t)crc32_z(crc, (const Bytef *)value.text, strlen(value.text));
    case RW_TYPE_LIST:
        return ADD(crc, value.type, value.list.count);
    default:
        return ADD(crc, value.type);
    }
}

uint32_t rw_digest_entity(uint32_t slot, uint64_t id, uint32_t prefab, uint32_t owner,
                          uint32_t team, const rw_pose *pose) {
    return ADD(0, slot, id, prefab, owner, team, (uint64_t)pose->x, (uint64_t)pose->y,
               (uint64_t)pose->z, pose->yaw, pose->pitch);
}

uint32_t rw_digest_property(uint32_t slot, uint32_t property, rw_value value) {
    uint32_t crc = add_item(ADD(0, slot, property), value);
    for (size_t i = 0; value.type == RW_TYPE_LIST && i < value.list.count; i++)
        crc = add_item(crc, value.list.items[i]);
    return crc;
}
