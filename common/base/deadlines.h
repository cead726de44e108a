/* A priority queue of deadlines, in microseconds on any one clock that starts at or after 0.
 *
 * The caller numbers its entries densely from 0, and keeps what they mean in an array of its own,
 * so the queue holds neither payloads nor handles. Equal deadlines leave in the order set. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RW_NEVER INT64_MAX

typedef struct rw_deadlines rw_deadlines;

rw_deadlines *rw_deadlines_create(void);
void rw_deadlines_destroy(rw_deadlines **queue);

/* Adds the entry, or moves it if it is queued. The deadline may be past. */
void rw_deadlines_set(rw_deadlines *queue, uint32_t entry, int64_t due_us);
/* Harmless if the entry is not queued. */
void rw_deadlines_cancel(rw_deadlines *queue, uint32_t entry);
/* Removes the earliest entry if it is due. `now_us` never goes back. The work is bounded: with
 * hundreds of entries still to sort it may return false for now, and `next` is then not after
 * `now_us`. */
bool rw_deadlines_pop(rw_deadlines *queue, int64_t now_us, uint32_t *entry, int64_t *due_us);
/* When to call pop next: RW_NEVER if empty, and never after the earliest deadline. It may be
 * earlier, a few times for each entry at most, when the queue has sorting to do. */
int64_t rw_deadlines_next(rw_deadlines *queue);
size_t rw_deadlines_count(const rw_deadlines *queue);
