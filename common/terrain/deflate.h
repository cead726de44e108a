/* Writes a zlib stream (RFC 1950 and 1951) with only runs and Huffman codes.
 *
 * A chunk's bytes repeat only as runs, so the search for other matches, which is most of a general
 * compressor's time, finds nothing. The output also depends on no library's version. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"

/* Compresses the parts one after another, each with codes of its own. There is at least one, and
 * each has from 1 byte to 2 MiB. The result lives in the arena, and starts with `prefix`. */
rw_bytes rw_deflate(rw_bytes prefix, const rw_bytes *parts, size_t count, rw_arena *arena);
