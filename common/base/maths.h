/* Elementary functions that give the same bits on every machine, for whatever decides a room's
 * state.
 *
 * Those of the C library do not: they differ between its versions, and it picks among several by
 * processor. These use only what IEEE 754 defines exactly. They are within three units in the last
 * place, and take infinities and NaN as the C library does. Recordings depend on every bit. */
#pragma once

typedef struct {
    double cosine, sine;
} rw_heading;

/* Both cost what one does. Past a million radians the angle is first reduced by the nearest double
 * to 2 pi. */
rw_heading rw_heading_of(double x);
double rw_sin(double x);
double rw_cos(double x);
double rw_atan2(double y, double x);
double rw_hypot(double x, double y);

/* These four are exact wherever a double can hold the true result, as with 10^3. */
double rw_exp(double x);
double rw_pow(double x, double y);
double rw_ln(double x);
double rw_logarithm(double x, double base);
