#include "fixture.h"

#include "base/assert.h"

#include <uchar.h>

static void expect_refusal(const char *text, const char *part) {
    ck_assert_ptr_null(parse(text));
    expect_problem(part);
}

static void expect_buffer_refused(rw_buffer *text, const char *part) {
    ck_assert_ptr_null(parse_bytes(text->data, text->length));
    rw_buffer_free(text);
    expect_problem(part);
}

TEST(nodes_keep_their_order_and_position) {
    const rw_yaml *root = parse("b: 1\nдерево: [x, 'y']\n");
    ck_assert_uint_eq(root->count, 2);
    ck_assert_str_eq(root->items[0].key->text, "b");
    const rw_yaml *y = &rw_yaml_get(root, "дерево")->items[1];
    ck_assert(y->quoted && !y->key);
    ck_assert_uint_eq(y->line, 2);
    ck_assert_uint_eq(y->column, 13);
    ck_assert_str_eq(y->file, "test.yaml");
}

TEST(a_byte_order_mark_and_crlf_move_nothing) {
    const rw_yaml *root = parse("\xef\xbb\xbf"
                                "a: 1\r\nb: two\r\n");
    ck_assert_uint_eq(rw_yaml_get(root, "a")->column, 4);
    ck_assert_uint_eq(rw_yaml_get(root, "b")->line, 2);
    ck_assert_str_eq(rw_yaml_get(root, "b")->text, "two");
}

TEST(utf16_reads_in_either_byte_order) {
    static const char16_t units[] = u"\ufeff塔: 🏹\r\n";
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t bytes[sizeof units];
        for (size_t i = 0; i < RW_COUNT_OF(units); i++) {
            bytes[2 * i + big_endian] = (uint8_t)units[i];
            bytes[2 * i + 1 - big_endian] = (uint8_t)(units[i] >> 8);
        }
        ck_assert_str_eq(rw_yaml_get(parse_bytes(bytes, sizeof bytes - 2), "塔")->text, "🏹");
        ck_assert_ptr_null(parse_bytes(bytes, sizeof bytes - 3));
        expect_problem("2:1: this is not UTF-8");
    }
}

TEST(a_malformed_file_is_refused_with_its_cause) {
    expect_refusal("a: 1\nb: caf\xe9 noir\n", "2:8: this is not UTF-8");
    expect_refusal("a:\n\tb: 1\n", "2:1: YAML does not allow a tab");
    expect_refusal("a:\r\n  é: 1\r\n\tc: 2\r\n", "3:1: YAML does not allow a tab");
    expect_refusal("a: [1, 2\nb: 3\n", "from line 1");
    expect_refusal("a: 1\n---\nb: 2\n", "2:1: a second document");
    expect_refusal("[a]: 1\n", "1:1: a key must be a name");
    expect_refusal("a: !ref b\n", "1:4: YAML tags are not supported");
    expect_refusal("a: \"x\\0y\"\n", "1:4: text may not hold a NUL");
    expect_refusal("a:\xc2\xa0one\nb: 2\n", "no-break space");
    expect_refusal("```yaml\na: 1\n", "1:1: \"`\" cannot start a value");
    expect_refusal("", "1:1: the file is empty");
    expect_refusal("# nothing\n---\n", "1:1: the file is empty");
}

TEST(a_repeated_key_is_reported_and_the_first_is_kept) {
    const rw_yaml *root = parse("a: 1\nb: 2\na: 3\n");
    expect_problem("3:1: duplicate key \"a\"; the first is on line 1");
    ck_assert_uint_eq(root->count, 2);
    ck_assert_str_eq(rw_yaml_get(root, "a")->text, "1");
}

TEST(stray_document_markers_are_harmless) {
    ck_assert_str_eq(rw_yaml_get(parse("---\na: 1\n---\n"), "a")->text, "1");
}

TEST(a_merge_adds_only_the_keys_that_a_map_lacks) {
    const rw_yaml *root = parse("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n"
                                "d: *a\n");
    const rw_yaml *c = rw_yaml_get(root, "c");
    ck_assert_uint_eq(c->count, 3);
    ck_assert_str_eq(rw_yaml_get(c, "x")->text, "3");
    ck_assert_str_eq(rw_yaml_get(c, "y")->text, "1");
    ck_assert_str_eq(rw_yaml_get(c, "z")->text, "2");
    ck_assert_str_eq(rw_yaml_get(rw_yaml_get(root, "d"), "x")->text, "1");
}

TEST(an_alias_cannot_contain_itself) {
    expect_refusal("a: &a [*a]\n", "1:8: no anchor \"&a\"");
}

TEST(aliases_that_multiply_are_refused) {
    rw_buffer text = {0};
    rw_buffer_format(&text, "- &n0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        rw_buffer_format(&text, "- &n%d [*n%d, *n%d]\n", i, i - 1, i - 1);
    expect_buffer_refused(&text, "more than 500000 values");
}

TEST(depth_is_limited_with_or_without_aliases) {
    rw_buffer text = {0};
    memset(rw_buffer_extend(&text, 100000), '[', 100000);
    expect_buffer_refused(&text, "1:65: values are nested more than 64");
    rw_buffer_format(&text, "- &n0 x\n");
    for (int i = 1; i < 100; i++)
        rw_buffer_format(&text, "- &n%d [*n%d]\n", i, i - 1);
    expect_buffer_refused(&text, "nested more than 64");
}

TEST(an_oversized_file_is_refused_unread) {
    rw_buffer text = {0};
    memset(rw_buffer_extend(&text, RW_YAML_BYTES_MAX + 1), '#', RW_YAML_BYTES_MAX + 1);
    expect_buffer_refused(&text, "1:1: the file is larger than 8 MiB");
}

TEST(problems_are_capped_and_say_so) {
    rw_buffer text = {0};
    for (int i = 0; i < 1000; i++)
        rw_buffer_format(&text, "same: %d\n", i);
    ck_assert_ptr_null(parse_bytes(text.data, text.length));
    rw_buffer_free(&text);
    rw_problems_sort(&problems);
    ck_assert_uint_eq(problems.count, RW_PROBLEMS_MAX + 1);
    ck_assert_ptr_nonnull(strstr(problems.items[RW_PROBLEMS_MAX].message, "too many problems"));
}
