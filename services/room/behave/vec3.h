/* Arithmetic on points and directions. */
#pragma once
#include "base/maths.h"
#include "value/value.h"

#include <math.h>

/* The way from one point to another. */
static inline rw_vec3 rw_vec3_between(rw_vec3 from, rw_vec3 to) {
    return (rw_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline rw_vec3 rw_vec3_along(rw_vec3 from, rw_vec3 way, double scale) {
    return (rw_vec3){from.x + way.x * scale, from.y + way.y * scale, from.z + way.z * scale};
}

static inline double rw_vec3_dot(rw_vec3 a, rw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double rw_vec3_length(rw_vec3 way) {
    return sqrt(rw_vec3_dot(way, way));
}

static inline rw_vec3 rw_vec3_flat(rw_vec3 way) {
    return (rw_vec3){way.x, 0, way.z};
}

static inline rw_vec3 rw_vec3_heading(double yaw, double pitch) {
    double level = rw_cos(pitch);
    return (rw_vec3){level * rw_cos(yaw), rw_sin(pitch), level * rw_sin(yaw)};
}

/* An offset whose +X is ahead, as seen in the world. */
static inline rw_vec3 rw_vec3_turned(rw_vec3 offset, double yaw) {
    double c = rw_cos(yaw), s = rw_sin(yaw);
    return (rw_vec3){offset.x * c - offset.z * s, offset.y, offset.x * s + offset.z * c};
}

/* With each part cut to the range from -limit to limit. */
static inline rw_vec3 rw_vec3_within(rw_vec3 v, double limit) {
    return (rw_vec3){fmax(-limit, fmin(v.x, limit)), fmax(-limit, fmin(v.y, limit)),
                     fmax(-limit, fmin(v.z, limit))};
}
