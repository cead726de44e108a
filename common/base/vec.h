/* Growable arrays of any type. All zeroes is empty. Growing moves the items.
 * The macros take the array itself, and evaluate it more than once. */
#pragma once
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define RW_VEC(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

void *rw_vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
    __attribute__((returns_nonnull));
/* qsort, which allocates, is spared a list that is in order already. */
void rw_vec_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *a, const void *b));

#define RW_RESERVE(vec, wanted)                                                                    \
    ((vec).items && (vec).capacity >= (wanted)                                                     \
         ? (void)0                                                                                 \
         : (void)((vec).items =                                                                    \
                      rw_vec_grow((vec).items, &(vec).capacity, wanted, sizeof *(vec).items)))
/* The item must not be read from the same array. */
#define RW_PUSH(vec, ...)                                                                          \
    (RW_RESERVE(vec, (vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__),                   \
     (void)(vec).count++)
#define RW_POP(vec) ((vec).items[--(vec).count])
/* Removes `n` items from `at`, and keeps the order of the rest. */
#define RW_ERASE(vec, at, n)                                                                       \
    ((n) ? (void)(memmove((vec).items + (at), (vec).items + (at) + (n),                            \
                          ((vec).count - (at) - (n)) * sizeof *(vec).items),                       \
                  (vec).count -= (n))                                                              \
         : (void)0)
#define RW_SORT(vec, compare) rw_vec_sort((vec).items, (vec).count, sizeof *(vec).items, compare)
#define RW_FREE(vec) (free((vec).items), (vec).items = NULL, (vec).count = (vec).capacity = 0)

/* Points `item` at each item of anything with `items` and `count`, which must not grow meanwhile.
 */
#define RW_EACH(item, vec)                                                                         \
    for (__typeof__(*(vec).items) *item = (vec).items; item && item < (vec).items + (vec).count;   \
         item++)
