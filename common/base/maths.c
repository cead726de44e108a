#include "base/maths.h"

#include "base/assert.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* terms[0] + terms[1] * x + ... */
#define SERIES(x, ...)                                                                             \
    series(x, (const double[]){__VA_ARGS__}, RW_COUNT_OF(((const double[]){__VA_ARGS__})))

static inline double series(double x, const double *terms, size_t count) {
    double sum = terms[count - 1];
#pragma GCC unroll 16
    for (size_t i = count - 1; i > 0; i--)
        sum = terms[i - 1] + x * sum;
    return sum;
}

/* For numbers below 2^51. */
static double nearest_whole(double x) {
    return x + 0x1.8p52 - 0x1.8p52;
}

/* Two numbers that are worked on together. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

rw_heading rw_heading_of(double x) {
    /* Of the cosine and the sine, from the highest power down. */
    static const pair terms[] = {
        {1. / 20922789888000, 1. / 355687428096000},
        {-1. / 87178291200, -1. / 1307674368000},
        {1. / 479001600, 1. / 6227020800},
        {-1. / 3628800, -1. / 39916800},
        {1. / 40320, 1. / 362880},
        {-1. / 720, -1. / 5040},
        {1. / 24, 1. / 120},
        {-1. / 2, -1. / 6},
    };
    if (x == 0)
        return (rw_heading){1, x};
    if (!isfinite(x))
        return (rw_heading){NAN, NAN};
    if (fabs(x) > 1e6)
        x = fmod(x, 2 * M_PI);
    /* Pi/2 in three pieces, the first two so short that their products are exact. */
    double n = nearest_whole(x * M_2_PI);
    double r = x - n * 0x1.921fb544p0 - n * 0x1.0b4611a6p-34 - n * 0x1.3198a2e037073p-69;
    double q = r * r;
    pair sum = terms[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < RW_COUNT_OF(terms); i++)
        sum = terms[i] + q * sum;
    pair near = (pair){1, r} + (pair){q, r * q} * sum;
    /* A table, since a branch on the quarter would be guessed wrong half of the time. */
    const double by_quarter[] = {near[1], near[0], -near[1], -near[0]};
    unsigned quarter = (unsigned)(int)n;
    return (rw_heading){by_quarter[(quarter + 1) % 4], by_quarter[quarter % 4]};
}

double rw_sin(double x) {
    return rw_heading_of(x).sine;
}

double rw_cos(double x) {
    return rw_heading_of(x).cosine;
}

/* For t from 0 to 1. */
static double arc_tangent(double t) {
    static const double of_eighths[] = {0x0.0p+0,
                                        0x1.fd5ba9aac2f6ep-4,
                                        0x1.f5b75f92c80ddp-3,
                                        0x1.6f61941e4def1p-2,
                                        0x1.dac670561bb4fp-2,
                                        0x1.1e00babdefeb4p-1,
                                        0x1.4978fa3269ee1p-1,
                                        0x1.700a7c5784634p-1,
                                        0x1.921fb54442d18p-1};
    double eighths = nearest_whole(8 * t);
    double u = (t - eighths / 8) / (1 + t * eighths / 8);
    double q = u * u;
    return of_eighths[(int)eighths] +
           (u + u * q * SERIES(q, -1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13));
}

double rw_atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    double along = fabs(x), across = fabs(y);
    double angle = across == 0 ? 0 : M_PI_4;
    if (across < along)
        angle = arc_tangent(across / along);
    else if (across > along)
        angle = M_PI_2 - arc_tangent(along / across);
    return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double rw_hypot(double x, double y) {
    double squares = x * x + y * y;
    if (squares > 0x1p-900 && squares < 0x1p900)
        return sqrt(squares);
    if (isinf(x) || isinf(y))
        return INFINITY;
    double scale = squares < 1 ? 0x1p600 : 0x1p-600;
    x *= scale;
    y *= scale;
    return sqrt(x * x + y * y) / scale;
}

/* A number of twice the precision, as a sum. A power needs that of its logarithm. */
typedef struct {
    double high, low;
} wide;

static const wide ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static wide exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

static wide halves(double a) {
    double spread = a * (0x1p27 + 1), high = spread - (spread - a);
    return (wide){high, a - high};
}

static wide add(wide a, wide b) {
    wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + a.low + b.low);
}

static wide multiply(wide a, wide b) {
    wide x = halves(a.high), y = halves(b.high);
    double product = a.high * b.high;
    double lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    return exact_sum(product, lost + a.high * b.low + a.low * b.high);
}

static wide divide(wide a, wide b) {
    double first = a.high / b.high;
    return exact_sum(first, add(a, multiply(b, (wide){-first})).high / b.high);
}

/* Of a positive, finite number. With s = (m - 1) / (m + 1), ln m = 2 (s + s^3/3 + s^5/5 + ...). */
static wide logarithm(double x) {
    int twos = 0;
    double m = frexp(x, &twos);
    if (m < M_SQRT1_2) {
        m *= 2;
        twos--;
    }
    wide s = divide((wide){2 * (m - 1)}, exact_sum(m, 1));
    wide square = multiply(s, s);
    double q = square.high / 4;
    double rest = q * SERIES(q, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19,
                             1. / 21, 1. / 23, 1. / 25, 1. / 27);
    wide factor = add((wide){1. / 12, 0x1.5555555555555p-58}, (wide){rest / 4});
    return add(multiply(ln_2, (wide){twos}), add(s, multiply(multiply(s, square), factor)));
}

static double exponential(wide x) {
    if (fabs(x.high) > 800)
        return x.high > 0 ? INFINITY : 0;
    double twos = nearest_whole(x.high * M_LOG2E);
    wide r = add(x, multiply(ln_2, (wide){-twos}));
    double rest = r.high * SERIES(r.high, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040,
                                  1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800,
                                  1. / 479001600, 1. / 6227020800, 1. / 87178291200);
    wide sum = add(add((wide){1}, r), multiply(multiply(r, r), exact_sum(0.5, rest)));
    return ldexp(sum.high, (int)twos);
}

double rw_exp(double x) {
    return isnan(x) ? NAN : exponential((wide){x});
}

static double positive_power(double x, double y) {
    if (x == 1)
        return 1;
    if (x == 0 || isinf(x) || fabs(y) > 0x1p64)
        return (x > 1) == (y > 0) ? INFINITY : 0;
    return y == 0.5 ? sqrt(x) : exponential(multiply(logarithm(x), (wide){y}));
}

double rw_pow(double x, double y) {
    if (y == 0 || x == 1)
        return 1;
    if (isnan(x) || isnan(y) || (x < 0 && isfinite(x) && y != floor(y)))
        return NAN;
    double size = positive_power(fabs(x), y);
    bool odd = fabs(y) < 0x1p53 && y == floor(y) && ((int64_t)y & 1);
    return signbit(x) && odd ? -size : size;
}

static wide any_logarithm(double x) {
    if (x > 0 && isfinite(x))
        return logarithm(x);
    if (x == 0)
        return (wide){-INFINITY};
    return (wide){x > 0 ? INFINITY : NAN};
}

double rw_ln(double x) {
    return any_logarithm(x).high;
}

double rw_logarithm(double x, double base) {
    wide above = any_logarithm(x);
    wide below = any_logarithm(base);
    double rough = above.high / below.high;
    return isfinite(rough) && rough != 0 ? divide(above, below).high : rough;
}
