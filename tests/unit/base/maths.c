#include "base/maths.h"

#include "base/assert.h"
#include "base/random.h"
#include "support/test.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static uint64_t all_bits;

/* The C library's results, in its widest type, are the reference. */
static void expect_near(const char *name, double x, double y, double got, long double truth) {
    double wanted = (double)truth;
    double unit = nextafter(fabs(wanted), INFINITY) - fabs(wanted);
    bool good = isnan(wanted) ? isnan(got)
                              : !signbit(got) == !signbit(wanted) &&
                                    (got == wanted || fabsl(got - truth) <= 3 * unit);
    if (!good)
        ck_abort_msg("%s(%a, %a) is %a, not %a", name, x, y, got, wanted);
    uint64_t bits = 0;
    memcpy(&bits, &got, sizeof bits);
    all_bits = rw_mix(all_bits + (isnan(got) ? 1 : bits));
}

static void expect_all_near(double x, double y) {
    if (fabs(x) <= 1e6 || !isfinite(x)) {
        expect_near("sin", x, 0, rw_sin(x), sinl(x));
        expect_near("cos", x, 0, rw_cos(x), cosl(x));
    }
    expect_near("atan2", y, x, rw_atan2(y, x), atan2l(y, x));
    expect_near("hypot", x, y, rw_hypot(x, y), hypotl(x, y));
    expect_near("exp", x, 0, rw_exp(x), expl(x));
    expect_near("pow", x, y, rw_pow(x, y), powl(x, y));
    expect_near("ln", x, 0, rw_ln(x), logl(x));
    expect_near("logarithm", x, y, rw_logarithm(x, y), logl(x) / logl(y));
}

TEST(elementary_functions_are_accurate_and_their_bits_are_pinned) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double x = ldexp(rw_random_between(&seed, -1, 1), i % 40 - 19);
        expect_all_near(x, ldexp(rw_random_between(&seed, -1, 1), i % 13 - 4));
    }
    ck_assert_uint_eq(all_bits, UINT64_C(9341668452549062768));
}

TEST(elementary_functions_take_edge_cases_as_the_c_library_does) {
    static const double edges[] = {0,      1,      0.5,   2,       3,      M_PI,     M_PI_2, 709.7,
                                   1e-300, 5e-324, 1e300, 1.7e308, 0x1p53, INFINITY, NAN};
    for (size_t i = 0; i < 2 * RW_COUNT_OF(edges); i++)
        for (size_t j = 0; j < 2 * RW_COUNT_OF(edges); j++)
            expect_all_near(i % 2 ? -edges[i / 2] : edges[i / 2],
                            j % 2 ? -edges[j / 2] : edges[j / 2]);
    ck_assert(fabs(rw_sin(1e300)) <= 1);
}

TEST(whole_powers_and_their_logarithms_are_exact) {
    for (int base = 2; base <= 100; base++) {
        int exponent = 0;
        for (uint64_t power = 1; power < UINT64_C(1) << 53; power *= (uint64_t)base, exponent++) {
            ck_assert(rw_pow(base, exponent) == (double)power);
            ck_assert(rw_logarithm((double)power, base) == exponent);
        }
    }
    ck_assert(rw_pow(2, -1074) == 5e-324 && rw_pow(10, -1) == 0.1 && rw_hypot(3, 4) == 5);
}
