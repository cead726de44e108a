/* YAML's values as JSON, and JSON written as YAML. */
#pragma once
#include "yaml/yaml.h"

#include <jansson.h>

/* NULL unless it is a map with no fault. */
const rw_yaml *rw_values_parse(const char *text, rw_arena *arena);
/* A scalar is a number or a boolean only if it would be written back in the same way. */
json_t *rw_values_read(const rw_yaml *node);
/* Whether the file may stay as it is for this value, as `1.0` may for 1. Keys may be in any order.
 */
bool rw_values_match(const rw_yaml *node, const json_t *value);
/* Whether the whole text is a decimal number. */
bool rw_values_number(const char *text, double *number);

/* These append to the buffer, on one line, with quotes where any reader of YAML would need them. */
void rw_values_write_text(rw_buffer *out, const char *text);
void rw_values_write(rw_buffer *out, const json_t *value);
