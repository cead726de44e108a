#include "fixture.h"

rw_arena arena;
rw_problems problems;

const rw_yaml *parse_bytes(const void *data, size_t length) {
    return rw_yaml_parse("test.yaml", (rw_bytes){data, length}, &arena, &problems);
}

const rw_yaml *parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

const rw_yaml *value_of(const char *text) {
    const rw_yaml *node = rw_yaml_get(parse(rw_arena_format(&arena, "key: %s", text)), "key");
    ck_assert_ptr_nonnull(node);
    return node;
}

void expect_problem(const char *part) {
    ck_assert_msg(problems.count == 1, "%zu problems, not just: %s", problems.count, part);
    const rw_problem *problem = problems.items;
    const char *line =
        rw_arena_format(&arena, "%u:%u: %s", problem->line, problem->column, problem->message);
    ck_assert_msg(strstr(line, part), "\"%s\" lacks \"%s\"", line, part);
    rw_problems_free(&problems);
}
