/* A chunk, as a client decodes it. No mutation of a compressed body passes its checksum, so after
 * an odd first byte the body is given plain, and is compressed here. */
#include "support/fuzz.h"

#include "terrain/deflate.h"
#include "terrain/terrain.h"

#include <zlib.h>

enum {
    AT_BODY_BYTES = 40, /* see docs/chunks.md */
    HEADER_BYTES = 44,
};

static rw_bytes compress_body(rw_bytes input) {
    uint8_t header[HEADER_BYTES];
    for (size_t i = 0; i < AT_BODY_BYTES; i++)
        header[i] = fuzz_take_byte(&input);
    for (size_t i = AT_BODY_BYTES; i < HEADER_BYTES; i++)
        header[i] = (uint8_t)(input.length >> 8 * (i - AT_BODY_BYTES));
    if (!input.length)
        return input;
    rw_bytes bytes = rw_deflate((rw_bytes){header, sizeof header}, &input, 1, &fuzz_arena);
    uLongf length = input.length;
    uint8_t *body = rw_arena_alloc(&fuzz_arena, length, 1);
    int status = uncompress(body, &length, bytes.data + HEADER_BYTES, bytes.length - HEADER_BYTES);
    FUZZ_CHECK(status == Z_OK && rw_bytes_equal((rw_bytes){body, length}, input),
               "zlib does not read what rw_deflate wrote");
    return bytes;
}

static bool same_content(const rw_chunk *a, const rw_chunk *b) {
    size_t grid = a->grid;
    return grid == b->grid && a->x == b->x && a->z == b->z && a->prop_count == b->prop_count &&
           memcmp(a->samples, b->samples, (grid + 2) * (grid + 2) * sizeof *a->samples) == 0 &&
           memcmp(a->materials, b->materials, grid * grid) == 0 &&
           memcmp(a->props, b->props, a->prop_count * sizeof *a->props) == 0;
}

void fuzz_run(rw_bytes input) {
    bool plain = fuzz_take_byte(&input) & 1;
    rw_chunk chunk, again;
    if (rw_chunk_decode(plain ? compress_body(input) : input, &fuzz_arena, &chunk))
        return;
    for (size_t i = 0; i < chunk.prop_count; i++)
        rw_chunk_prop(&chunk, &chunk.props[i]);
    rw_chunk_surface(&chunk, chunk.grid - 1, chunk.grid - 1);
    const char *why = rw_chunk_decode(rw_chunk_encode(&chunk, &fuzz_arena), &fuzz_arena, &again);
    FUZZ_CHECK(!why && same_content(&chunk, &again), "encoding changes it: %s", why ? why : "");
}

static void seed(uint8_t plain, rw_bytes header, rw_bytes body) {
    fuzz_seed(FUZZ_JOIN({&plain, 1}, header, body));
}

void fuzz_make_seeds(void) {
    static const rw_prop props[] = {{1, 2, 256, 3, 0}, {65535, 65535, 1, 255, 1}};
    for (uint32_t grid = 3; grid <= 17; grid = 2 * grid - 1) {
        RwBus__TerrainSettings settings = rw_terrain_defaults();
        settings.grid = grid;
        const char *why = NULL;
        const rw_terrain *terrain = rw_terrain_create(&settings, &fuzz_arena, &why);
        FUZZ_CHECK(terrain, "%s", why);
        rw_chunk chunk = rw_terrain_chunk(terrain, -1, 2, &fuzz_arena);
        chunk.props = props;
        chunk.prop_count = RW_COUNT_OF(props);
        rw_bytes body = rw_chunk_encode(&chunk, &fuzz_arena);
        rw_bytes header = fuzz_take(&body, HEADER_BYTES);
        seed(0, header, body);
        uint8_t plain[4096];
        uLongf length = sizeof plain;
        RW_ASSERT(uncompress(plain, &length, body.data, body.length) == Z_OK);
        seed(1, fuzz_take(&header, AT_BODY_BYTES), (rw_bytes){plain, length});
    }
}
