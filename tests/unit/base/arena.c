#include "base/arena.h"

#include "support/test.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

TEST(asan_sees_past_the_end_of_an_allocation_and_after_a_reset) {
    rw_arena arena = {0};
    char *first = rw_arena_alloc(&arena, 16, 1), *second = rw_arena_alloc(&arena, 5, 1);
    ck_assert(!__asan_region_is_poisoned(first, 16) && !__asan_region_is_poisoned(second, 5));
    ck_assert(__asan_address_is_poisoned(first + 16) && __asan_address_is_poisoned(second + 5));
    rw_arena_reset(&arena);
    ck_assert(__asan_address_is_poisoned(first) && __asan_address_is_poisoned(second));
    rw_arena_free(&arena);
}
#endif
