/* malloc keeps the pages of the busiest moment for ever, unless it is told to give them back.
 * Telling it, or even asking how much is free, takes tens of milliseconds on a large heap. So it is
 * told only when the thread's work has fallen a long way, and stayed there. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t since_us, ran_us; /* the clock and the thread's CPU time at the last update */
    double peak;              /* share of a core in the busiest period since the last trim */
    int lulls;                /* periods in a row that were far below it */
} rw_heap;

void rw_heap_start(rw_heap *heap, int64_t now_us);
/* Call it every few seconds. */
void rw_heap_update(rw_heap *heap, int64_t now_us);
/* Whether to trim after a period that took this share of a core. */
bool rw_heap_judge(rw_heap *heap, double share);
