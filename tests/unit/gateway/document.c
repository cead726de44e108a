/* Graph files to documents and back. */
#include "wiring/document.h"

#include "base/assert.h"
#include "base/bytes.h"
#include "base/random.h"
#include "pack/revisions.h"
#include "support/test.h"

#include <string.h>

static rw_arena arena;

static const char door[] = "# The door.\n"
                           "format: 1\n"
                           "nodes:\n"
                           "  # Sources\n"
                           "  plate:  {kind: object, name: '발판', at: [0, 1.50]}  # left\n"
                           "\n"
                           "  # Logic\n"
                           "  wait:\n"
                           "    kind: delay   # not a hold\n"
                           "    ms: 500\n"
                           "    at: [320, 80]\n"
                           "  door: {kind: object, name: no}\n"
                           "wires:\n"
                           "- plate.down->wait.in # tight\n"
                           "# Last\n"
                           "- wait.out -> door.open\n"
                           "comments:\n"
                           "  - text: |\n"
                           "      Two\n"
                           "      # lines\n"
                           "\n"
                           "    at: [0, 0]\n"
                           "# The end";

/* With ' for ". */
static json_t *json(const char *text) {
    char *plain = rw_arena_format(&arena, "%s", text);
    for (char *quote; (quote = strchr(plain, '\''));)
        *quote = '"';
    json_t *value = json_loads(plain, JSON_DECODE_ANY, NULL);
    ck_assert_ptr_nonnull(value);
    return value;
}

static json_t *item(const json_t *document, const char *section, size_t index) {
    return json_array_get(json_object_get(document, section), index);
}

/* Takes the document. */
static const char *written(json_t *document, const char *yaml) {
    const char *fault = NULL;
    const char *text = rw_document_write(document, yaml, &arena, &fault);
    json_decref(document);
    return text ? text : fault;
}

static const char *replaced(const char *text, const char *old, const char *new) {
    rw_buffer out = {0};
    ck_assert_ptr_nonnull(strstr(text, old));
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        rw_buffer_format(&out, "%.*s%s", (int)(at - text), text, new);
    text = rw_arena_format(&arena, "%s%s", (const char *)out.data, text);
    rw_buffer_free(&out);
    return text;
}

static const char *as_windows_saves(const char *text) {
    return rw_arena_format(&arena, "\xef\xbb\xbf%s", replaced(text, "\n", "\r\n"));
}

static void expect_change(json_t *document, const char *old, const char *new) {
    const char *expected = replaced(door, old, new);
    ck_assert_str_eq(written(json_incref(document), door), expected);
    ck_assert_str_eq(written(document, as_windows_saves(door)), as_windows_saves(expected));
}

TEST(a_file_reads_as_a_document_in_its_own_order) {
    json_t *expected =
        json("{'format': 1, 'nodes': ["
             "{'id': 'plate', 'kind': 'object', 'at': [0, 1.5], 'params': {'name': '발판'}},"
             "{'id': 'wait', 'kind': 'delay', 'at': [320, 80], 'params': {'ms': 500}},"
             "{'id': 'door', 'kind': 'object', 'params': {'name': 'no'}}], 'wires': ["
             "{'from': ['plate', 'down'], 'to': ['wait', 'in']},"
             "{'from': ['wait', 'out'], 'to': ['door', 'open']}],"
             "'comments': [{'text': 'Two\\n# lines\\n', 'at': [0, 0]}]}");
    const char *forms[] = {door, as_windows_saves(door)};
    for (size_t i = 0; i < RW_COUNT_OF(forms); i++) {
        json_t *document = rw_document_read(forms[i]);
        ck_assert(json_equal(document, expected));
        ck_assert_str_eq(written(document, forms[i]), forms[i]);
        ck_assert_str_eq(rw_revision_of(rw_bytes_of_text(forms[i]), &arena),
                         rw_revision_of(rw_bytes_of_text(door), &arena));
    }
    json_decref(expected);
}

TEST(a_changed_value_changes_nothing_else) {
    json_t *document = rw_document_read(door);
    json_object_set_new(item(document, "nodes", 0), "at", json("[-8, 1.5]"));
    expect_change(document, "[0, 1.50]", "[-8, 1.50]");
    document = rw_document_read(door);
    json_object_set_new(item(document, "nodes", 1), "params", json("{'ms': 0.1}"));
    expect_change(document, "ms: 500", "ms: 0.1");
    document = rw_document_read(door);
    json_object_set_new(item(document, "nodes", 2), "at", json("[1, 2]"));
    expect_change(document, "name: no}", "name: no, at: [1, 2]}");
    document = rw_document_read(door);
    json_object_set_new(item(document, "comments", 0), "text", json("'1.10'"));
    expect_change(document, "|\n      Two\n      # lines", "\"1.10\"");
}

TEST(adding_removing_and_renaming_keep_the_other_lines_and_the_headings) {
    json_t *document = rw_document_read(door);
    json_array_append_new(json_object_get(document, "nodes"), json("{'id': 'on', 'kind': 'hub'}"));
    expect_change(document, "wires:", "  \"on\": {kind: hub}\nwires:");
    document = rw_document_read(door);
    json_array_remove(json_object_get(document, "nodes"), 1);
    expect_change(document,
                  "  wait:\n    kind: delay   # not a hold\n    ms: 500\n    at: [320, 80]\n", "");
    document = rw_document_read(door);
    json_array_remove(json_object_get(document, "wires"), 0);
    expect_change(document, "- plate.down->wait.in # tight\n", "");
    document = rw_document_read(door);
    json_array_clear(json_object_get(document, "wires"));
    expect_change(document, "\n- plate.down->wait.in # tight\n# Last\n- wait.out -> door.open",
                  " []\n# Last");
    document = rw_document_read(door);
    json_object_set_new(item(document, "nodes", 0), "id", json("'pad'"));
    expect_change(document, "  plate:", "  pad:");
}

TEST(a_new_graph_has_a_line_for_each_thing) {
    const char *text = "format: 1\nnodes:\n  a: {kind: add, b: 1, at: [1, 2]}\nwires:\n"
                       "  - a.out -> a.b\ncomments:\n  - {text: Two words, at: [0, 0]}\n";
    ck_assert_str_eq(written(rw_document_read(text), ""), text);
    ck_assert_str_eq(written(rw_document_read(text), "format: 1\nnodes: {}\nwires:\n"), text);
}

TEST(an_anchor_changes_without_its_aliases) {
    const char *text = "format: 1\nnodes:\n  a: &wait {kind: delay, ms: 5} # a\n  b: *wait # b\n"
                       "  c: {<<: *wait, at: [1, 2]}\n";
    json_t *document = rw_document_read(text);
    ck_assert_str_eq(written(json_incref(document), text), text);
    json_object_set_new(item(document, "nodes", 0), "params", json("{'ms': 6}"));
    ck_assert_str_eq(written(json_incref(document), text),
                     "format: 1\nnodes:\n  a: &wait {kind: delay, ms: 6} # a\n"
                     "  b: {kind: delay, ms: 5} # b\n  c: {<<: *wait, at: [1, 2], ms: 5}\n");
    json_array_remove(json_object_get(document, "nodes"), 0);
    ck_assert_str_eq(written(document, text), "# a\n# b\nformat: 1\nnodes:\n"
                                              "  b: {kind: delay, ms: 5}\n"
                                              "  c: {kind: delay, ms: 5, at: [1, 2]}\n");
}

TEST(what_is_not_shaped_like_a_graph_is_refused) {
    const char *files[] = {"",
                           "[",
                           "- a",
                           "nodes: [a]",
                           "nodes: {a: {}}",
                           "wires: [a -> b]",
                           "nodes: {a: {kind: hub}, a: {kind: hub}}",
                           "comments: [a]"};
    for (size_t i = 0; i < RW_COUNT_OF(files); i++)
        ck_assert_msg(!rw_document_read(files[i]), "%s", files[i]);
    const char *documents[][2] = {
        {"[]", "needs `nodes`"},
        {"{'nodes': [{'id': 1, 'kind': 'hub'}]}", "needs an `id`"},
        {"{'nodes': [{'id': 'a', 'kind': 'hub'}, {'id': 'a', 'kind': 'or'}]}", "two nodes"},
        {"{'nodes': [{'id': 'a', 'kind': 'hub', 'params': {'at': 1}}]}", "among its `params`"},
        {"{'nodes': [], 'wires': [{'from': ['a'], 'to': ['b', 'in']}]}", "a wire needs"},
        {"{'nodes': [], 'comments': [1]}", "a comment must"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(documents); i++)
        ck_assert_ptr_nonnull(strstr(written(json(documents[i][0]), door), documents[i][1]));
}

static uint64_t seed;

static size_t below(size_t count) {
    return (size_t)(rw_random(&seed) % count);
}

#define ANY(list) (list)[below(RW_COUNT_OF(list))]

static const char *any_name(void) {
    static const char *const names[] = {"a", "no", "문", "1", "null", "-x", "1e3", "é_", "Off"};
    return below(2) ? ANY(names) : rw_arena_format(&arena, "%s%zu", ANY(names), below(50));
}

static json_t *any_text(void) {
    static const char *const parts[] = {
        "no", "1.10", "true", "\n", "\r", "\"", "'",  " ",      " # ",  ": ", "안녕 😀", "\xc2\x85",
        "\t", "~",    "\\",   "<<", ",",  "]",  "*a", "\u2028", "\x7f", "-",  "5",      "\ufeff"};
    const char *text = "";
    for (size_t count = below(4); count; count--)
        text = rw_arena_format(&arena, "%s%s", text, ANY(parts));
    return json_string(text);
}

static json_t *any_point(void) {
    return json_pack("[If]", (json_int_t)below(9) - 4, rw_random_between(&seed, -1e3, 1e3));
}

static void edit_node(json_t *nodes, size_t index) {
    json_t *node = json_array_get(nodes, index), *params = json_object_get(node, "params");
    const char *name = any_name();
    bool taken = false;
    for (size_t i = 0; i < json_array_size(nodes); i++)
        taken |= !strcmp(json_string_value(json_object_get(json_array_get(nodes, i), "id")), name);
    size_t what = node ? below(6) : 0;
    if (what == 0 && !taken)
        json_array_insert_new(nodes, index,
                              json_pack("{ss ss s{}}", "id", name, "kind", "hub", "params"));
    else if (what == 1 && !taken)
        json_object_set_new(node, "id", json_string(name));
    else if (what == 2)
        json_object_set_new(node, "at", any_point());
    else if (what == 3)
        json_object_clear(params);
    else if (what > 3)
        json_object_set_new(params, name, below(3) ? any_text() : json_boolean(below(2)));
}

static void edit(json_t *document) {
    static const char *const sections[] = {"nodes", "nodes", "wires", "comments"};
    const char *section = ANY(sections);
    json_t *list = json_object_get(document, section);
    size_t count = json_array_size(list), index = below(count + 1), what = below(6);
    if (what == 0 && index < count)
        json_array_append(list, json_array_get(list, index));
    if (what <= 1)
        json_array_remove(list, index);
    else if (*section == 'n')
        edit_node(list, index);
    else if (*section == 'w')
        json_array_insert_new(
            list, index,
            json_pack("{s[ss] s[ss]}", "from", any_name(), "out", "to", any_name(), any_name()));
    else if (index < count)
        json_object_set_new(json_array_get(list, index), "text", any_text());
    else
        json_array_append_new(list, json_pack("{so so}", "text", any_text(), "at", any_point()));
}

TEST(random_edits_read_back_the_same_and_keep_the_file_s_form) {
    const char *const starts[] = {
        door,
        "# The door.\nformat: 1 # one\nnodes: {\n   a: {kind: hub}, # a\n   b: {kind: hub}\n }\n"
        "wires: [a.out -> b.in]\n# The end",
        "# The door.\n---\nnodes:\n    a:\n        at:\n          - 1\n          - 2\n        "
        "kind: hub\n"
        "format: 1\nwires:\ncomments:\n-\n  text: >-\n    é\n# The end",
    };
    for (uint64_t round = 0; round < 300; round++, rw_arena_reset(&arena)) {
        seed = round;
        const char *text = ANY(starts);
        for (int step = 0; step < 12; step++) {
            json_t *document = rw_document_read(text);
            for (size_t count = 1 + below(3); count; count--)
                edit(document);
            const char *before = text;
            text = written(json_incref(document), text);
            json_t *back = rw_document_read(text);
            ck_assert_msg(json_equal(back, document), "seed %d gave\n%.1500s", (int)round, text);
            ck_assert_msg(text == strstr(text, "# The door.\n") && strstr(text, "\n# The end") &&
                              !strstr(text, "# The end\n"),
                          "seed %d turned\n%.1500s\ninto\n%.1500s", (int)round, before, text);
            ck_assert_str_eq(written(back, text), text);
            json_decref(document);
        }
    }
}
