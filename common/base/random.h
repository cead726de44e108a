/* Seeded random numbers (SplitMix64): the whole state is one integer. Not for secrets. */
#pragma once
#include <stdint.h>

/* Scatters the bits of `x`, one to one. */
static inline uint64_t rw_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

static inline uint64_t rw_random(uint64_t *state) {
    return rw_mix(*state += 0x9e3779b97f4a7c15U);
}

/* In [low, high). */
static inline double rw_random_between(uint64_t *state, double low, double high) {
    return low + (high - low) * ((double)(rw_random(state) >> 11) * 0x1p-53);
}
