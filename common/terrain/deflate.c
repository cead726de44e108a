#include "terrain/deflate.h"

#include "base/assert.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

enum {
    PART_BYTES_MAX = 2 << 20,
    BLOCK_HEADER_BYTES_MAX = 512,
    STORED_HEADER_BYTES = 5,

    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    SYMBOL_BITS = 9,
    CODE_BITS_MAX = 14, /* one less than deflate allows, so that four codes fit in one write */
    RUN_MIN = 8,
    RUN_MAX = 258,

    /* The alphabet in which a block's header gives the lengths of its codes. */
    FEW_ZEROES = 17,
    MANY_ZEROES = 18,
    HEADER_SYMBOLS = 19,
    HEADER_CODE_BITS_MAX = 7,
};

typedef struct {
    uint8_t *at;
    uint64_t pending;
    unsigned pending_bits; /* under 8 */
} writer;

typedef struct {
    uint16_t bits[SYMBOLS]; /* reversed, as deflate sends them */
    uint8_t lengths[SYMBOLS];
} code;

/* A symbol, and the bits that follow it as they are. */
typedef struct {
    uint16_t symbol;
    uint8_t extra, extra_bits;
} token;

/* Bytes that repeat the one before them. */
typedef struct {
    uint32_t start, length;
} run;

/* At most 56 bits. It stores 8 bytes, whatever it keeps. */
static inline void put(writer *out, uint64_t bits, unsigned count) {
    out->pending |= bits << out->pending_bits;
    uint64_t word = htole64(out->pending);
    memcpy(out->at, &word, sizeof word);
    count += out->pending_bits;
    out->at += count / 8;
    out->pending >>= count & ~7U;
    out->pending_bits = count % 8;
}

static inline void put_token(writer *out, const code *codes, token item) {
    unsigned length = codes->lengths[item.symbol];
    put(out, codes->bits[item.symbol] | (uint64_t)item.extra << length, length + item.extra_bits);
}

static void finish_byte(writer *out) {
    put(out, 0, -out->pending_bits % 8);
}

/* A radix sort of keys that have a count above their symbol: qsort would take a third of a small
 * chunk's time. */
static void sort_by_count(uint32_t *keys, size_t count, uint32_t largest) {
    enum {
        DIGIT_BITS = 6,
        DIGITS = 1 << DIGIT_BITS
    };
    for (unsigned shift = SYMBOL_BITS; (uint64_t)largest >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        uint32_t sorted[SYMBOLS];
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
        memcpy(keys, sorted, count * sizeof *keys);
    }
}

/* Huffman's tree over sorted leaves, with no weight under `least`. Nodes are made in order of
 * weight, so two queues take the place of a heap. Returns the longest length. */
static unsigned measure_tree(const uint32_t *keys, size_t leaves, uint32_t least, code *codes) {
    uint32_t weights[2 * SYMBOLS] = {0};
    uint16_t parents[2 * SYMBOLS] = {0};
    for (size_t i = 0; i < leaves; i++)
        weights[i] = RW_MAX(keys[i] >> SYMBOL_BITS, least);
    size_t root = 2 * leaves - 2;
    for (size_t made = leaves, leaf = 0, node = leaves; made <= root; made++) {
        for (int child = 0; child < 2; child++) {
            bool take_leaf = leaf < leaves && (node == made || weights[leaf] <= weights[node]);
            size_t taken = take_leaf ? leaf++ : node++;
            weights[made] += weights[taken];
            parents[taken] = (uint16_t)made;
        }
    }
    uint8_t depths[2 * SYMBOLS] = {0};
    for (size_t i = root; i-- > 0;)
        depths[i] = (uint8_t)(depths[parents[i]] + 1);
    for (size_t i = 0; i < leaves; i++)
        codes->lengths[keys[i] % (1 << SYMBOL_BITS)] = depths[i];
    return depths[0];
}

static uint16_t reverse(unsigned bits, unsigned length) {
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return (uint16_t)(__builtin_bswap16((uint16_t)bits) >> (16 - length));
}

/* At least two of the counts are above 0. */
static void make_code(const uint32_t *counts, uint32_t symbols, unsigned bits_max, code *codes) {
    uint32_t keys[SYMBOLS];
    size_t used = 0;
    uint32_t largest = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
        keys[used] = counts[symbol] << SYMBOL_BITS | symbol;
        largest |= keys[used];
        used += counts[symbol] > 0;
    }
    RW_ASSERT(used >= 2);
    sort_by_count(keys, used, largest);
    memset(codes, 0, sizeof *codes);
    /* Making the rarest symbols seem commoner flattens a tree that is too deep. */
    for (uint32_t least = 1; measure_tree(keys, used, least, codes) > bits_max;)
        least *= 4;

    unsigned next[CODE_BITS_MAX + 2] = {0};
    for (size_t i = 0; i < used; i++)
        next[codes->lengths[keys[i] % (1 << SYMBOL_BITS)] + 1]++;
    for (unsigned length = 1; length <= bits_max; length++)
        next[length] = (next[length] + next[length - 1]) << 1;
    for (uint32_t symbol = 0; symbol < symbols; symbol++)
        if (codes->lengths[symbol])
            codes->bits[symbol] = reverse(next[codes->lengths[symbol]]++, codes->lengths[symbol]);
}

/* A bit is set where one of the 8 bytes at `at` differs from the byte before it. */
static inline uint64_t changes(const uint8_t *at) {
    uint64_t these;
    uint64_t earlier;
    memcpy(&these, at, sizeof these);
    memcpy(&earlier, at - 1, sizeof earlier);
    return le64toh(these ^ earlier);
}

/* The list ends with an empty run at the part's end. */
static void find_runs(rw_bytes part, run *runs) {
    for (size_t at = 1; at + RUN_MIN <= part.length;) {
        uint64_t changed = changes(part.data + at);
        if (changed >> 56) { /* the usual case in noise, where a branch beats counting bits */
            at += 8;
        } else if (changed) {
            at += 8 - (size_t)__builtin_clzll(changed) / 8;
        } else {
            size_t start = at;
            size_t end = RW_MIN(part.length, start + RUN_MAX);
            while (at + 8 <= end && !changes(part.data + at))
                at += 8;
            while (at < end && part.data[at] == part.data[at - 1])
                at++;
            *runs++ = (run){(uint32_t)start, (uint32_t)(at - start)};
        }
    }
    *runs = (run){(uint32_t)part.length, 0};
}

/* The last of the extra bits is the distance's code, which is always 0. */
static token token_of(run repeat) {
    if (repeat.length == 0)
        return (token){END_OF_BLOCK, 0, 0};
    if (repeat.length == RUN_MAX)
        return (token){SYMBOLS - 1, 0, 1};
    unsigned beyond = repeat.length - 3;
    unsigned bits = 29 - (unsigned)__builtin_clz(beyond);
    return (token){(uint16_t)(END_OF_BLOCK + 1 + 4 * bits + (beyond >> bits)),
                   (uint8_t)(beyond % (1U << bits)), (uint8_t)(bits + 1)};
}

static void count_symbols(rw_bytes part, const run *runs, uint32_t *counts) {
    uint32_t others[256] = {0}; /* so that a repeated byte need not wait for its last count */
    for (size_t at = 0;; at += runs++->length) {
        for (; at + 2 <= runs->start; at += 2) {
            counts[part.data[at]]++;
            others[part.data[at + 1]]++;
        }
        if (at < runs->start)
            counts[part.data[at++]]++;
        counts[token_of(*runs).symbol]++;
        if (runs->length == 0)
            break;
    }
    for (size_t i = 0; i < RW_COUNT_OF(others); i++)
        counts[i] += others[i];
}

static void put_code_lengths(writer *out, const code *codes) {
    static const uint8_t order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    token tokens[SYMBOLS + 2];
    size_t count = 0;
    for (size_t at = 0; at < SYMBOLS;) {
        size_t zeroes = 0;
        while (at + zeroes < SYMBOLS && zeroes < 138 && codes->lengths[at + zeroes] == 0)
            zeroes++;
        tokens[count++] = zeroes >= 11  ? (token){MANY_ZEROES, (uint8_t)(zeroes - 11), 7}
                          : zeroes >= 3 ? (token){FEW_ZEROES, (uint8_t)(zeroes - 3), 3}
                                        : (token){codes->lengths[at], 0, 0};
        at += zeroes >= 3 ? zeroes : 1;
    }
    /* Two distances of one bit each, since some inflaters refuse a code with a gap. */
    tokens[count++] = (token){1, 0, 0};
    tokens[count++] = (token){1, 0, 0};

    uint32_t counts[HEADER_SYMBOLS] = {0};
    for (size_t i = 0; i < count; i++)
        counts[tokens[i].symbol]++;
    code header;
    make_code(counts, HEADER_SYMBOLS, HEADER_CODE_BITS_MAX, &header);
    put(out, SYMBOLS - 257, 5);
    put(out, 2 - 1, 5);
    put(out, HEADER_SYMBOLS - 4, 4);
    for (size_t i = 0; i < HEADER_SYMBOLS; i++)
        put(out, header.lengths[order[i]], 3);
    for (size_t i = 0; i < count; i++)
        put_token(out, &header, tokens[i]);
}

/* The writer is passed by value, so that it stays in registers. */
static writer put_symbols(writer out, rw_bytes part, const run *runs, const code *codes) {
    for (size_t at = 0;; at += runs++->length) {
        size_t end = runs->start;
        for (; at + 4 <= end; at += 4) {
            uint64_t bits = 0;
            unsigned count = 0;
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++) {
                bits |= (uint64_t)codes->bits[part.data[at + i]] << count;
                count += codes->lengths[part.data[at + i]];
            }
            put(&out, bits, count);
        }
        for (; at < end; at++)
            put_token(&out, codes, (token){part.data[at], 0, 0});
        put_token(&out, codes, token_of(*runs));
        if (runs->length == 0)
            return out;
    }
}

static void put_stored(writer *out, rw_bytes part, bool last) {
    put(out, last, 3);
    finish_byte(out);
    put(out, part.length | (part.length ^ UINT16_MAX) << 16, 32);
    memcpy(out->at, part.data, part.length);
    out->at += part.length;
}

static void put_block(writer *out, rw_bytes part, bool last, run *runs) {
    enum {
        DYNAMIC_CODES = 2
    };
    uint32_t counts[SYMBOLS] = {0};
    code codes;
    find_runs(part, runs);
    count_symbols(part, runs, counts);
    make_code(counts, SYMBOLS, CODE_BITS_MAX, &codes);

    writer coded = *out;
    put(&coded, DYNAMIC_CODES << 1 | last, 3);
    put_code_lengths(&coded, &codes);
    coded = put_symbols(coded, part, runs, &codes);
    if (part.length <= UINT16_MAX &&
        (size_t)(coded.at - out->at) > part.length + STORED_HEADER_BYTES)
        put_stored(out, part, last);
    else
        *out = coded;
}

rw_bytes rw_deflate(rw_bytes prefix, const rw_bytes *parts, size_t count, rw_arena *arena) {
    enum {
        ZLIB_HEADER = 0x0178
    };
    size_t bound = prefix.length;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        RW_ASSERT(parts[i].length > 0 && parts[i].length <= PART_BYTES_MAX);
        bound += BLOCK_HEADER_BYTES_MAX + parts[i].length * CODE_BITS_MAX / 8;
        longest = RW_MAX(longest, parts[i].length);
    }
    run *runs = RW_ARENA_NEW(arena, run, longest / RUN_MIN + 1);
    uint8_t *start = rw_arena_alloc(arena, bound, 1);
    if (prefix.length)
        memcpy(start, prefix.data, prefix.length);

    writer out = {.at = start + prefix.length};
    put(&out, ZLIB_HEADER, 16);
    uLong checksum = 1;
    for (size_t i = 0; i < count; i++) {
        put_block(&out, parts[i], i + 1 == count, runs);
        checksum = adler32_z(checksum, parts[i].data, parts[i].length);
    }
    finish_byte(&out);
    put(&out, __builtin_bswap32((uint32_t)checksum), 32);
    return (rw_bytes){start, (size_t)(out.at - start)};
}
