#include "fixture.h"

#include "base/assert.h"

static rw_value read_value(const char *text, rw_type type) {
    rw_value value = {0};
    rw_yaml_value(value_of(text), type, &arena, &value, &problems);
    return value;
}

static int64_t read_ms(const char *text) {
    int64_t ms = -1;
    rw_yaml_duration(value_of(text), 0, INT64_C(86400000) * 30, &ms, &problems);
    return ms;
}

TEST(an_absent_node_keeps_the_default_quietly) {
    int64_t number = 7;
    ck_assert(!rw_yaml_int(rw_yaml_get(parse("a: 1"), "b"), 0, 9, &number, &problems));
    ck_assert(!rw_yaml_require(NULL, "a", &problems));
    ck_assert_int_eq(number, 7);
    ck_assert_uint_eq(problems.count, 0);
}

TEST(an_empty_value_is_an_empty_map_that_lacks_its_keys) {
    ck_assert(rw_yaml_expect(value_of("~"), RW_YAML_LIST, &problems));
    ck_assert_ptr_null(rw_yaml_require(value_of(""), "speed", &problems));
    expect_problem("1:1: missing key \"speed\"");
    ck_assert(!rw_yaml_expect(value_of("''"), RW_YAML_MAP, &problems));
    expect_problem("expected a map");
}

TEST(an_unknown_key_gets_the_nearest_name_or_else_the_choices) {
    static const char *const keys[] = {"speed", "range", "every", NULL};
    ck_assert(rw_yaml_keys(parse("Rnage: 1"), keys, &problems));
    expect_problem("1:1: unknown key \"Rnage\"; did you mean \"range\"?");
    rw_yaml_keys(parse("colour: 1"), keys, &problems);
    expect_problem("; expected speed, range or every");
}

TEST(a_message_spells_out_what_cannot_be_seen) {
    rw_yaml_keys(parse("\"\xc2\xa0"
                       "a\\nb\": 1"),
                 (const char *const[]){NULL}, &problems);
    expect_problem("\"\\u00a0a\\u000ab\"");
}

TEST(numbers_are_read_exactly_or_refused) {
    ck_assert_int_eq(read_value("-9223372036854775808", RW_TYPE_INT).integer, INT64_MIN);
    ck_assert_int_eq(read_value("010", RW_TYPE_INT).integer, 10);
    ck_assert_int_eq(read_value("0xff", RW_TYPE_INT).integer, 255);
    ck_assert(read_value("-.5e1", RW_TYPE_FLOAT).number == -5);
    read_value("9223372036854775808", RW_TYPE_INT);
    expect_problem("key must be from");
    read_value("1.5", RW_TYPE_INT);
    expect_problem("1:6: expected a whole number, not \"1.5\"");
    read_value("1.01", RW_TYPE_UNIT);
    expect_problem("key must be from 0 to 1, not 1.01");
    static const char *const no_numbers[] = {"nan", ".inf", "1e999", "0,5", "5m", "", "[1]"};
    for (size_t i = 0; i < RW_COUNT_OF(no_numbers); i++) {
        ck_assert_int_eq(read_value(no_numbers[i], RW_TYPE_FLOAT).type, RW_TYPE_NONE);
        expect_problem("expected a number");
    }
}

TEST(a_duration_needs_a_unit_and_whole_milliseconds) {
    ck_assert_int_eq(read_ms("1.3s"), 1300);
    ck_assert_int_eq(read_ms("250 ms"), 250);
    ck_assert_int_eq(read_ms("5m"), 300000);
    ck_assert_int_eq(read_ms("30d"), INT64_C(2592000000));
    ck_assert_int_eq(read_ms("0"), 0);
    read_ms("250");
    expect_problem("expected a duration with its unit");
    read_ms("16.6ms");
    expect_problem("a whole number of milliseconds");
    read_ms("31d");
    expect_problem("key must be from 0ms to 30d, not 31d");
}

TEST(names_may_be_in_any_script) {
    const char *name = NULL;
    static const char *const good[] = {"move_x-2", "塔", "खिलाड़ी", "سهم", "1"};
    for (size_t i = 0; i < RW_COUNT_OF(good); i++) {
        ck_assert(rw_yaml_name(value_of(good[i]), &name, &problems));
        ck_assert_str_eq(name, good[i]);
    }
    static const char *const bad[] = {"two words", "a.b", "a/b", "''", "[a]"};
    for (size_t i = 0; i < RW_COUNT_OF(bad); i++) {
        ck_assert(!rw_yaml_name(value_of(bad[i]), &name, &problems));
        expect_problem("expected a name");
    }
}

TEST(the_expected_type_decides_what_a_scalar_means) {
    ck_assert_str_eq(read_value("no", RW_TYPE_TEXT).text, "no");
    ck_assert_str_eq(read_value("1.10", RW_TYPE_TEXT).text, "1.10");
    ck_assert(rw_value_equal(read_value("no", RW_TYPE_BOOL), RW_BOOL_VALUE(false)));
    ck_assert_uint_eq(read_value("'#ff8000'", RW_TYPE_COLOR).color, 0xff8000ff);
    read_value("#ff8000", RW_TYPE_COLOR);
    expect_problem("expected a color in quotes");
    read_value("[1, 2]", RW_TYPE_VEC3);
    expect_problem("three numbers as [x, y, z], not 2");
    read_value("[a, [b]]", RW_TYPE_LIST);
    expect_problem("1:10: expected a single value");
}

TEST(with_no_expected_type_the_spelling_decides) {
    static const struct {
        const char *text;
        rw_type type;
    } cases[] = {{"true", RW_TYPE_BOOL},      {"3", RW_TYPE_INT},
                 {"3.0", RW_TYPE_FLOAT},      {"'3'", RW_TYPE_TEXT},
                 {"no", RW_TYPE_TEXT},        {"'#00000080'", RW_TYPE_COLOR},
                 {"[1, 2, 3]", RW_TYPE_VEC3}, {"[1, 2]", RW_TYPE_LIST}};
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        ck_assert_int_eq(read_value(cases[i].text, RW_TYPE_NONE).type, cases[i].type);
}
