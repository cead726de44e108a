/* Each limit of a YAML file, at it and one past it. */
#include "fixture.h"

#include "support/test.h"

static const char *repeated(const char *piece, size_t count) {
    size_t length = strlen(piece);
    char *text = rw_arena_alloc(&arena, count * length + 1, 1);
    for (size_t i = 0; i < count * length; i++)
        text[i] = piece[i % length];
    return text;
}

#define FORMAT(...) rw_arena_format(&arena, __VA_ARGS__)

static void expect_edge(const char *at, const char *past, const char *refusal) {
    ck_assert_ptr_nonnull(parse(at));
    ck_assert_uint_eq(problems.count, 0);
    ck_assert_ptr_null(parse(past));
    expect_problem(refusal);
}

TEST(a_yaml_file_holds_8_mebibytes) {
    const char *full = FORMAT("a #%s", repeated("x", (8 << 20) - 3));
    expect_edge(full, FORMAT("%s\n", full), "larger than 8 MiB");
}

TEST(a_yaml_file_holds_500000_values) {
    const char *items = repeated("1,", 499998), *refusal = "more than 500000 values";
    expect_edge(FORMAT("[%s1]", items), FORMAT("[%s1,1]", items), refusal);
    /* The outer list, and 499 times a list of 1,000 values, leave room for 999. */
    items = FORMAT("&a [%s], %s%s", repeated("1,", 999), repeated("*a,", 498), repeated("1,", 998));
    expect_edge(FORMAT("[%s%s]", items, repeated("x", 63)),
                FORMAT("[%s%s]", items, repeated("x", 64)), refusal);
}

TEST(a_yaml_file_nests_64_deep) {
    const char *deepest = FORMAT("%s%s", repeated("[", 64), repeated("]", 64));
    expect_edge(deepest, FORMAT("[%s]", deepest), "more than 64 levels");
}

TEST(names_texts_and_lists_have_their_lengths) {
    const char *name = NULL;
    ck_assert(rw_yaml_name(value_of(repeated("é", 64)), &name, &problems));
    ck_assert(!rw_yaml_name(value_of(FORMAT("%sx", name)), &name, &problems));
    expect_problem("at most 128 bytes");

    rw_value value;
    for (size_t past = 0; past < 2; past++) {
        const rw_yaml *text = value_of(repeated("x", 16384 + past));
        ck_assert(rw_yaml_value(text, RW_TYPE_TEXT, &arena, &value, &problems) == !past);
    }
    expect_problem("at most 16384 bytes");
    for (size_t past = 0; past < 2; past++) {
        const rw_yaml *list = value_of(FORMAT("[%s]", repeated("1,", 4096 + past)));
        ck_assert(rw_yaml_value(list, RW_TYPE_LIST, &arena, &value, &problems) == !past);
    }
    expect_problem("at most 4096 items");
}
