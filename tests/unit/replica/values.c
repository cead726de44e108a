/* The quick ways to encode and digest a value give what protobuf-c and zlib give. */
#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"
#include "value/digest.h"
#include "wire/wire.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

static void expect_as_protobuf_c(rw_value value) {
    rw_arena arena = {0};
    RwClient__Changes holder = RW_CLIENT__CHANGES__INIT;
    holder.values = (RwClient__Value *[]){rw_value_to_wire(value, &arena)};
    holder.n_values = 1;
    rw_bytes theirs = rw_wire_encode(&holder.base, &arena);
    uint8_t *ours = rw_arena_take(&arena, 2 * rw_value_bytes(value));
    ck_assert_ptr_eq(rw_value_put(ours, 3, &value, &arena), ours + theirs.length);
    ck_assert_mem_eq(ours, theirs.data, theirs.length);
    ck_assert_uint_lt(theirs.length, 2 * rw_value_bytes(value));
    rw_arena_free(&arena);
}

TEST(a_value_of_any_type_is_put_as_a_field) {
    const rw_value items[] = {RW_BOOL_VALUE(true),
                              RW_UNIT_VALUE(0.25),
                              RW_FLOAT_VALUE(-0.0),
                              RW_INT_VALUE(INT64_MIN),
                              RW_VEC3_VALUE(((rw_vec3){1, -2, 3})),
                              {RW_TYPE_COLOR, .color = 0x11223344},
                              RW_ENTITY_VALUE(UINT64_MAX),
                              RW_TEXT_VALUE("text")};
    for (size_t i = 0; i < RW_COUNT_OF(items); i++)
        expect_as_protobuf_c(items[i]);
    expect_as_protobuf_c((rw_value){RW_TYPE_LIST, .list = {items, RW_COUNT_OF(items)}});
    for (rw_type type = 0; type < RW_TYPE_COUNT; type++)
        expect_as_protobuf_c(rw_value_zero(type));
}

TEST(a_text_is_put_on_both_sides_of_a_longer_length) {
    static char text[RW_TEXT_BYTES_MAX + 1];
    memset(text, 'a', RW_TEXT_BYTES_MAX);
    for (size_t near = 0; near < 8; near++) {
        expect_as_protobuf_c(RW_TEXT_VALUE(text + near));
        expect_as_protobuf_c(RW_TEXT_VALUE(text + RW_TEXT_BYTES_MAX - 128 + near));
    }
}

TEST(a_digest_is_the_crc_of_its_words) {
    for (uint64_t seed = 0; seed < 1000; seed++) {
        uint64_t id = rw_mix(seed);
        uint32_t slot = (uint32_t)rw_mix(id);
        const uint64_t words[] = {htole64(slot), htole64(seed), htole64(RW_TYPE_ENTITY),
                                  htole64(id)};
        ck_assert_uint_eq(rw_digest_property(slot, (uint32_t)seed, RW_ENTITY_VALUE(id)),
                          crc32(0, (const Bytef *)words, sizeof words));
    }
}
