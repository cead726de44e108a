/* One arena and one list of problems for each test, which has a process to itself. */
#pragma once
#include "support/test.h"
#include "yaml/yaml.h"

extern rw_arena arena;
extern rw_problems problems;

const rw_yaml *parse_bytes(const void *data, size_t length);
const rw_yaml *parse(const char *text);
/* The value of the key in the document `key: TEXT`. */
const rw_yaml *value_of(const char *text);
/* Asserts that there is exactly one problem, whose "line:column: message" holds `part`.
 * Then it empties the list. */
void expect_problem(const char *part);
