#include "fixture.h"

#include "base/maths.h"

#include <stdio.h>

TEST(the_math_library_takes_its_arguments_as_lua_does) {
    ck_assert_str_eq(run("return table.concat({10^3, math.log(1000, 10), math.log(8, 2), "
                         "math.exp(0), math.log(1), math.cos(math.pi), math.tan(0)}, ' ')"),
                     "1000.0 3.0 3.0 1.0 0.0 -1.0 0.0");
    ck_assert_str_eq(run("return math.atan(1) == math.pi / 4 and math.atan(0, -1) == math.pi and "
                         "math.asin(1) == math.pi / 2 and math.acos(-1) == math.pi"),
                     "true");
    assert_holds(run("return math.sin({})"), "number expected");
}

/* The C library's power differs from ours in some of these, and its sine in many. */
TEST(powers_and_sines_do_not_come_from_the_c_library) {
    uint64_t sum = 0;
    for (int i = 1; i <= 5000; i++) {
        double x = i / 5001.0;
        sum += (uint64_t)(int64_t)(rw_pow(x, 0.7) * 0x1p62) +
               (uint64_t)(int64_t)(rw_sin(3 * x) * 0x1p62);
    }
    char expected[32];
    snprintf(expected, sizeof expected, "%lld", (long long)sum);
    ck_assert_str_eq(run("local sum = 0 for i = 1, 5000 do local x = i / 5001 "
                         "sum = sum + math.floor(x ^ 0.7 * 2^62) + math.floor(math.sin(3 * x) * "
                         "2^62) end return sum"),
                     expected);
}
