/* Arithmetic. Ints stop at their limits here, and floats when the evaluator makes them finite. */
#include "graph/nodes_rows.h"

#include "base/random.h"

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    MIN,
    MAX,
} operation;

static double on_floats(operation op, double a, double b) {
    switch (op) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return b == 0 ? 0 : a / b;
    case MODULO: {
        double rest = b == 0 ? 0 : fmod(a, b);
        if (rest != 0 && (rest < 0) != (b < 0))
            rest += b;
        return rest == b ? 0 : rest; /* a tiny rest is lost in that sum */
    }
    case MIN:
        return a < b ? a : b;
    default:
        return a > b ? a : b;
    }
}

static int64_t limit(bool negative) {
    return negative ? INT64_MIN : INT64_MAX;
}

static int64_t on_ints(operation op, int64_t a, int64_t b) {
    int64_t result;
    switch (op) {
    case ADD:
        return __builtin_add_overflow(a, b, &result) ? limit(b < 0) : result;
    case SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? limit(b > 0) : result;
    case MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? limit((a < 0) != (b < 0)) : result;
    case DIVIDE:
        if (a == INT64_MIN && b == -1)
            return INT64_MAX;
        return b == 0 ? 0 : a / b;
    case MODULO:
        result = b == 0 || b == -1 ? 0 : a % b;
        return result != 0 && (result < 0) != (b < 0) ? result + b : result;
    case MIN:
        return a < b ? a : b;
    default:
        return a > b ? a : b;
    }
}

/* Adding 0 turns -0 into 0, which a designer could not tell from it but `changed` could. */
static inline void calculate(rw_node_io *io, operation op) {
    const rw_value *a = &io->in[0], *b = &io->in[1];
    if (a->type == RW_TYPE_INT)
        io->out[0] = RW_INT_VALUE(on_ints(op, a->integer, b->integer));
    else if (a->type == RW_TYPE_FLOAT)
        io->out[0] = RW_FLOAT_VALUE(on_floats(op, a->number, b->number) + 0.0);
    else
        io->out[0] = RW_VEC3_VALUE(((rw_vec3){on_floats(op, a->vec3.x, b->vec3.x) + 0.0,
                                              on_floats(op, a->vec3.y, b->vec3.y) + 0.0,
                                              on_floats(op, a->vec3.z, b->vec3.z) + 0.0}));
}

static void run_add(rw_node_io *io) {
    calculate(io, ADD);
}

static void run_subtract(rw_node_io *io) {
    calculate(io, SUBTRACT);
}

static void run_multiply(rw_node_io *io) {
    calculate(io, MULTIPLY);
}

static void run_divide(rw_node_io *io) {
    calculate(io, DIVIDE);
}

static void run_modulo(rw_node_io *io) {
    calculate(io, MODULO);
}

static void run_min(rw_node_io *io) {
    calculate(io, MIN);
}

static void run_max(rw_node_io *io) {
    calculate(io, MAX);
}

static void run_abs(rw_node_io *io) {
    io->out[0] = RW_FLOAT_VALUE(fabs(io->in[0].number));
}

static const char *const roundings[] = {"nearest", "down", "up", "toward_zero", NULL};

static void run_round(rw_node_io *io) {
    static double (*const ways[])(double) = {round, floor, ceil, trunc};
    io->out[0] = rw_value_of_number(RW_TYPE_INT, ways[io->params[0].integer](io->in[0].number));
}

static double between(double x, double a, double b) {
    return fmax(fmin(a, b), fmin(x, fmax(a, b)));
}

static void run_clamp(rw_node_io *io) {
    io->out[0] = RW_FLOAT_VALUE(between(io->in[0].number, io->in[1].number, io->in[2].number));
}

static void run_range_map(rw_node_io *io) {
    double x = io->in[0].number / 2, low = io->in[1].number / 2, high = io->in[2].number / 2;
    double t = low == high ? x >= low : (x - low) / (high - low);
    if (io->params[0].flag)
        t = between(t, 0, 1);
    io->out[0] = RW_FLOAT_VALUE(rw_blend(io->in[3].number, io->in[4].number, t));
}

static uint32_t blend_colors(uint32_t a, uint32_t b, double t) {
    uint32_t color = 0;
    for (int shift = 0; shift < 32; shift += 8)
        color |= (uint32_t)lround(rw_blend(a >> shift & 255, b >> shift & 255, t)) << shift;
    return color;
}

static void run_lerp(rw_node_io *io) {
    const rw_value *a = &io->in[0], *b = &io->in[1];
    double t = io->in[2].number;
    if (a->type == RW_TYPE_FLOAT)
        io->out[0] = RW_FLOAT_VALUE(rw_blend(a->number, b->number, t));
    else if (a->type == RW_TYPE_COLOR)
        io->out[0] = (rw_value){RW_TYPE_COLOR, .color = blend_colors(a->color, b->color, t)};
    else
        io->out[0] = RW_VEC3_VALUE(
            ((rw_vec3){rw_blend(a->vec3.x, b->vec3.x, t), rw_blend(a->vec3.y, b->vec3.y, t),
                       rw_blend(a->vec3.z, b->vec3.z, t)}));
}

static int64_t random_int(uint64_t bits, int64_t a, int64_t b) {
    uint64_t low = (uint64_t)on_ints(MIN, a, b), span = (uint64_t)on_ints(MAX, a, b) - low + 1;
    return (int64_t)(low + (span ? bits % span : bits)); /* a span of 0 is every int */
}

/* The state counts the draws, so that a new `seed` takes effect at once. */
static void run_random(rw_node_io *io) {
    if (!rw_node_fired(io, 0))
        return;
    uint64_t draw = (uint64_t)rw_integer_or_zero(io->state[0]) + 1;
    io->state[0] = RW_INT_VALUE((int64_t)draw);
    const rw_value *seed = &io->params[1], *min = &io->in[1], *max = &io->in[2];
    uint64_t generator =
        rw_mix(seed->type == RW_TYPE_INT ? (uint64_t)seed->integer : rw_node_seed(io)) ^ draw;
    if (min->type == RW_TYPE_INT)
        io->out[0] = RW_INT_VALUE(random_int(rw_random(&generator), min->integer, max->integer));
    else
        io->out[0] =
            RW_FLOAT_VALUE(rw_blend(min->number, max->number, rw_random_between(&generator, 0, 1)));
}

static const char *const numbers[] = {"float", "int", NULL};
static const char *const operands[] = {"float", "int", "vec3", NULL};
static const char *const blendable[] = {"float", "vec3", "color", NULL};

#define TWO_OPERANDS                                                                               \
    .inputs = {{"a", RW_TYPE_CHOSEN}, {"b", RW_TYPE_CHOSEN}},                                      \
    .outputs = {{"out", RW_TYPE_CHOSEN}}, .params = {TYPE_PARAM(operands)}

static const rw_node_kind rows[] = {
    {"add", "Math", "Emits `a` plus `b`.", run_add, TWO_OPERANDS},
    {"subtract", "Math", "Emits `a` minus `b`.", run_subtract, TWO_OPERANDS},
    {"multiply", "Math", "Emits `a` times `b`.", run_multiply, TWO_OPERANDS},
    {"divide", "Math", "Emits `a` divided by `b`, or 0 if `b` is 0. Ints round toward zero.",
     run_divide, TWO_OPERANDS},
    {"modulo", "Math",
     "Emits the remainder of `a` divided by `b`, with the sign of `b`, or 0 if `b` is 0.",
     run_modulo, TWO_OPERANDS},
    {"min", "Math", "Emits the lesser.", run_min, TWO_OPERANDS},
    {"max", "Math", "Emits the greater.", run_max, TWO_OPERANDS},
    {"abs", "Math", "Emits a number without its sign.", run_abs, .inputs = {{"in", RW_TYPE_FLOAT}},
     .outputs = {{"out", RW_TYPE_FLOAT}}},
    {"round", "Math", "Rounds to a whole number.", run_round, .inputs = {{"in", RW_TYPE_FLOAT}},
     .outputs = {{"out", RW_TYPE_INT}},
     .params = {{"way", "Which way.", RW_PARAM_CHOICE, FALLBACK_INT(0), .choices = roundings}}},
    {"clamp", "Math", "Keeps a number between `min` and `max`.", run_clamp,
     .inputs = {{"in", RW_TYPE_FLOAT},
                {"min", RW_TYPE_FLOAT},
                {"max", RW_TYPE_FLOAT, FALLBACK_FLOAT(1)}},
     .outputs = {{"out", RW_TYPE_FLOAT}}},
    {"range_map", "Math",
     "Maps one range onto another: `in_min` gives `out_min`, and `in_max` gives `out_max`. If "
     "`in_min` equals `in_max`, it steps there.",
     run_range_map,
     .inputs = {{"in", RW_TYPE_FLOAT},
                {"in_min", RW_TYPE_FLOAT},
                {"in_max", RW_TYPE_FLOAT, FALLBACK_FLOAT(1)},
                {"out_min", RW_TYPE_FLOAT},
                {"out_max", RW_TYPE_FLOAT, FALLBACK_FLOAT(1)}},
     .outputs = {{"out", RW_TYPE_FLOAT}},
     .params = {{"clamp", "Whether the result stays within its range.", RW_PARAM_VALUE,
                 RW_TYPE_BOOL, FALLBACK_BOOL(true)}}},
    {"lerp", "Math", "Blends from `a` to `b` as `t` goes from 0 to 1.", run_lerp,
     .inputs = {{"a", RW_TYPE_CHOSEN}, {"b", RW_TYPE_CHOSEN}, {"t", RW_TYPE_UNIT}},
     .outputs = {{"out", RW_TYPE_CHOSEN}}, .params = {TYPE_PARAM(blendable)}},
    {"random", "Math",
     "Emits a random number from `min` to `max` on each trigger. An int may be either of them.",
     run_random,
     .inputs = {TRIGGER("in"), {"min", RW_TYPE_CHOSEN}, {"max", RW_TYPE_CHOSEN, FALLBACK_FLOAT(1)}},
     .outputs = {{"out", RW_TYPE_CHOSEN}},
     .params = {TYPE_PARAM(numbers),
                {"seed",
                 "Gives the same numbers in every room. Without it, each room, instance and node "
                 "has its own.",
                 RW_PARAM_VALUE, RW_TYPE_INT}},
     .state_count = 1},
};

const rw_node_rows rw_math_nodes = {rows, RW_COUNT_OF(rows)};
