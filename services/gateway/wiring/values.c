#include "wiring/values.h"

#include "base/assert.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <utf8proc.h>

#define EXACT_MAX 0x1p53 /* a browser rounds whole numbers beyond it */

enum {
    NUMBER_BYTES_MAX = 32,
};

const rw_yaml *rw_values_parse(const char *text, rw_arena *arena) {
    rw_problems problems = {0};
    const rw_yaml *root = rw_yaml_parse("", rw_bytes_of_text(text), arena, &problems);
    bool sound = root && !problems.count && root->kind == RW_YAML_MAP;
    rw_problems_free(&problems);
    return sound ? root : NULL;
}

/* In the fewest digits that read back the same. */
static const char *spell(double number, char text[NUMBER_BYTES_MAX]) {
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, NUMBER_BYTES_MAX, "%.*g", digits, number == 0 ? 0 : number);
        if (strtod(text, NULL) == number)
            break;
    }
    return text;
}

bool rw_values_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return *text && !*end && !text[strspn(text, "0123456789+-.eE")] && isfinite(*number);
}

static json_t *read_scalar(const rw_yaml *node) {
    double number = 0;
    if (node->quoted)
        return json_string(node->text);
    if (rw_yaml_empty(node))
        return json_null();
    if (strcmp(node->text, "true") == 0 || strcmp(node->text, "false") == 0)
        return json_boolean(*node->text == 't');
    if (!rw_values_number(node->text, &number) || fabs(number) >= EXACT_MAX ||
        strcmp(spell(number, (char[NUMBER_BYTES_MAX]){0}), node->text) != 0)
        return json_string(node->text);
    return number == trunc(number) ? json_integer((json_int_t)number) : json_real(number);
}

json_t *rw_values_read(const rw_yaml *node) {
    if (node->kind == RW_YAML_SCALAR)
        return read_scalar(node);
    json_t *value = node->kind == RW_YAML_MAP ? json_object() : json_array();
    RW_EACH (item, *node) {
        if (node->kind == RW_YAML_MAP)
            json_object_set_new(value, item->key->text, rw_values_read(item));
        else
            json_array_append_new(value, rw_values_read(item));
    }
    return value;
}

static bool scalar_matches(const rw_yaml *node, const json_t *value) {
    double number = 0;
    if (rw_yaml_empty(node))
        return json_is_null(value) || ((json_is_array(value) || json_is_object(value)) &&
                                       !json_array_size(value) && !json_object_size(value));
    if (json_is_number(value))
        return !node->quoted && rw_values_number(node->text, &number) &&
               number == json_number_value(value);
    if (json_is_boolean(value))
        return !node->quoted && strcmp(node->text, json_is_true(value) ? "true" : "false") == 0;
    return json_is_string(value) && strcmp(node->text, json_string_value(value)) == 0;
}

bool rw_values_match(const rw_yaml *node, const json_t *value) {
    if (node->kind == RW_YAML_SCALAR)
        return scalar_matches(node, value);
    bool map = node->kind == RW_YAML_MAP;
    if (map ? !json_is_object(value) || json_object_size(value) != node->count
            : !json_is_array(value) || json_array_size(value) != node->count)
        return false;
    for (size_t i = 0; i < node->count; i++) {
        const rw_yaml *item = &node->items[i];
        if (!rw_values_match(item, map ? json_object_get(value, item->key->text)
                                       : json_array_get(value, i)))
            return false;
    }
    return true;
}

static bool may_be_plain(const char *text) {
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", "null"};
    for (size_t i = 0; i < RW_COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return false;
    bool numeric =
        *text >= '0' && *text <= '9' && !text[strspn(text, "0123456789_-.xoabcdefABCDEF")];
    if (numeric || *text == '-' || !rw_yaml_name_length(text) || text[strlen(text) - 1] == ' ')
        return false;
    while (*(text += rw_yaml_name_length(text)))
        if (!strchr(" .>", *text++))
            return false;
    return true;
}

static bool needs_escape(utf8proc_int32_t point) {
    return point < ' ' || (point >= 0x7f && point <= 0xa0) || point == 0x2028 || point == 0x2029 ||
           point == 0xfeff || point == 0xfffe || point == 0xffff;
}

void rw_values_write_text(rw_buffer *out, const char *text) {
    if (may_be_plain(text)) {
        rw_buffer_format(out, "%s", text);
        return;
    }
    rw_buffer_format(out, "\"");
    while (*text) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width = utf8proc_iterate((const uint8_t *)text, -1, &point);
        RW_ASSERT(width > 0); /* jansson holds only UTF-8 */
        if (point == '"' || point == '\\' || point == '\n')
            rw_buffer_format(out, "\\%c", point == '\n' ? 'n' : *text);
        else if (needs_escape(point))
            rw_buffer_format(out, "\\u%04x", (unsigned)point);
        else
            rw_buffer_append(out, text, (size_t)width);
        text += width;
    }
    rw_buffer_format(out, "\"");
}

static void write_map(rw_buffer *out, json_t *map) {
    const char *key, *separator = "";
    json_t *item;
    rw_buffer_format(out, "{");
    json_object_foreach (map, key, item) {
        rw_buffer_format(out, "%s", separator);
        rw_values_write_text(out, key);
        rw_buffer_format(out, ": ");
        rw_values_write(out, item);
        separator = ", ";
    }
    rw_buffer_format(out, "}");
}

void rw_values_write(rw_buffer *out, const json_t *value) {
    if (json_is_object(value)) {
        write_map(out, (json_t *)value);
    } else if (json_is_array(value)) {
        rw_buffer_format(out, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            rw_buffer_format(out, "%s", i ? ", " : "");
            rw_values_write(out, json_array_get(value, i));
        }
        rw_buffer_format(out, "]");
    } else if (json_is_string(value)) {
        rw_values_write_text(out, json_string_value(value));
    } else if (json_is_integer(value)) {
        rw_buffer_format(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        rw_buffer_format(out, "%s", spell(json_real_value(value), (char[NUMBER_BYTES_MAX]){0}));
    } else {
        rw_buffer_format(out, "%s",
                         json_is_null(value) ? "null" : (json_is_true(value) ? "true" : "false"));
    }
}
