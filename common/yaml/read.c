/* Typed reading of nodes. */
#include "yaml/yaml.h"

#include "base/assert.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <utf8proc.h>

enum {
    SHOWN_BYTES_MAX = 60,
};

static const struct {
    const char *suffix;
    int64_t ms;
} units[] = {{"d", 86400000}, {"h", 3600000}, {"m", 60000}, {"s", 1000}, {"ms", 1}};

static bool mismatch(const rw_yaml *node, const char *wanted, rw_problems *problems) {
    if (node->kind != RW_YAML_SCALAR)
        rw_problem_at(problems, node, "expected %s, not a %s", wanted,
                      node->kind == RW_YAML_LIST ? "list" : "map");
    else if (!*node->text)
        rw_problem_at(problems, node, "expected %s, but the value is empty", wanted);
    else
        rw_problem_at(problems, node, "expected %s, not \"%.*s\"", wanted, SHOWN_BYTES_MAX,
                      node->text);
    return false;
}

static const char *subject(const rw_yaml *node) {
    return node->key ? node->key->text : "the value";
}

const rw_yaml *rw_yaml_get(const rw_yaml *map, const char *key) {
    for (size_t i = 0; map && map->kind == RW_YAML_MAP && i < map->count; i++)
        if (strcmp(map->items[i].key->text, key) == 0)
            return &map->items[i];
    return NULL;
}

const rw_yaml *rw_yaml_require(const rw_yaml *map, const char *key, rw_problems *problems) {
    const rw_yaml *node = rw_yaml_get(map, key);
    if (!node && map && (map->kind == RW_YAML_MAP || rw_yaml_empty(map)))
        rw_problem_at(problems, map->key ? map->key : map, "missing key \"%s\"", key);
    return node;
}

bool rw_yaml_empty(const rw_yaml *node) {
    return node && node->kind == RW_YAML_SCALAR && !node->quoted &&
           (!*node->text || strcmp(node->text, "~") == 0 || strcasecmp(node->text, "null") == 0);
}

bool rw_yaml_expect(const rw_yaml *node, rw_yaml_kind kind, rw_problems *problems) {
    static const char *const wanted[] = {"a single value", "a list", "a map of keys and values"};
    return node &&
           (node->kind == kind || rw_yaml_empty(node) || mismatch(node, wanted[kind], problems));
}

static size_t index_among(const char *text, const char *const *names, size_t count) {
    size_t i = 0;
    while (i < count && strcmp(names[i], text) != 0)
        i++;
    return i;
}

bool rw_yaml_keys(const rw_yaml *map, const char *const *keys, rw_problems *problems) {
    if (!rw_yaml_expect(map, RW_YAML_MAP, problems))
        return false;
    size_t count = 0;
    while (keys[count])
        count++;
    RW_EACH (item, *map)
        if (index_among(item->key->text, keys, count) == count)
            rw_problem_unknown(problems, item->key, "key", keys, count);
    return true;
}

bool rw_yaml_bool(const rw_yaml *node, bool *out, rw_problems *problems) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; node && i < RW_COUNT_OF(words); i++)
        if (strcasecmp(node->text, words[i]) == 0) {
            *out = i % 2;
            return true;
        }
    return node && mismatch(node, "true or false", problems);
}

/* True if it is written as a whole number. errno is then ERANGE if it does not fit. */
static bool scan_int(const char *text, int64_t *out) {
    const char *digits = text + (*text == '-' || *text == '+');
    char *end = NULL;
    errno = 0;
    *out = strtoll(text, &end, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
    return *digits >= '0' && *digits <= '9' && !*end;
}

/* Returns what follows a decimal number, or NULL. strtod alone would take "nan" and hex too. */
static const char *scan_float(const char *text, double *out) {
    char *end = NULL;
    *out = strtod(text, &end);
    return end > text && end <= text + strspn(text, "0123456789+-.eE") ? end : NULL;
}

static bool is_float(const char *text, double *out) {
    const char *rest = scan_float(text, out);
    return rest && !*rest;
}

bool rw_yaml_int(const rw_yaml *node, int64_t min, int64_t max, int64_t *out,
                 rw_problems *problems) {
    int64_t value = 0;
    if (!node)
        return false;
    if (!scan_int(node->text, &value))
        return mismatch(node, "a whole number", problems);
    if (errno == ERANGE || value < min || value > max) {
        rw_problem_at(problems, node, "%s must be from %" PRId64 " to %" PRId64 ", not %.*s",
                      subject(node), min, max, SHOWN_BYTES_MAX, node->text);
        return false;
    }
    *out = value;
    return true;
}

bool rw_yaml_float(const rw_yaml *node, double min, double max, double *out,
                   rw_problems *problems) {
    double value = 0;
    if (!node)
        return false;
    if (!is_float(node->text, &value) || !isfinite(value))
        return mismatch(node, "a number such as 2 or 0.5", problems);
    if (value < min || value > max) {
        rw_problem_at(problems, node, "%s must be from %.10g to %.10g, not %.*s", subject(node),
                      min, max, SHOWN_BYTES_MAX, node->text);
        return false;
    }
    *out = value;
    return true;
}

/* The largest unit that holds the duration a whole number of times. */
static size_t unit_of(int64_t ms) {
    size_t unit = 0;
    while (units[unit].ms > 1 && (ms == 0 || ms % units[unit].ms))
        unit++;
    return unit;
}

bool rw_yaml_duration(const rw_yaml *node, int64_t min_ms, int64_t max_ms, int64_t *out_ms,
                      rw_problems *problems) {
    if (!node)
        return false;
    double number = 0, ms = NAN;
    const char *suffix = scan_float(node->text, &number);
    for (size_t i = 0; suffix && i < RW_COUNT_OF(units); i++)
        if (strcmp(suffix + (*suffix == ' '), units[i].suffix) == 0 || (number == 0 && !*suffix))
            ms = number * (double)units[i].ms;
    if (isnan(ms))
        return mismatch(node, "a duration with its unit, such as 250ms, 1.5s, 5m, 8h or 30d",
                        problems);
    if (round(ms) < (double)min_ms || round(ms) > (double)max_ms || fabs(ms) >= 0x1p63) {
        size_t low = unit_of(min_ms), high = unit_of(max_ms);
        rw_problem_at(problems, node, "%s must be from %" PRId64 "%s to %" PRId64 "%s, not %.*s",
                      subject(node), min_ms / units[low].ms, units[low].suffix,
                      max_ms / units[high].ms, units[high].suffix, SHOWN_BYTES_MAX, node->text);
        return false;
    }
    if (fabs(ms - round(ms)) > 1e-3)
        return mismatch(node, "a whole number of milliseconds", problems);
    *out_ms = llround(ms);
    return true;
}

/* Many scripts need combining marks to spell a word, and some need the two joiners. */
static bool name_character(utf8proc_int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return point == '_' || point == '-' || point == 0x200c || point == 0x200d ||
           (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL);
}

size_t rw_yaml_name_length(const char *text) {
    for (size_t length = 0;;) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width = utf8proc_iterate((const uint8_t *)text + length, -1, &point);
        if (width <= 0 || !name_character(point))
            return length;
        length += (size_t)width;
    }
}

bool rw_yaml_name(const rw_yaml *node, const char **out, rw_problems *problems) {
    if (!node)
        return false;
    if (!*node->text || node->text[rw_yaml_name_length(node->text)])
        return mismatch(node, "a name made of letters, digits, \"_\" and \"-\"", problems);
    if (strlen(node->text) > RW_NAME_BYTES_MAX) {
        rw_problem_at(problems, node, "a name may be at most %d bytes long", RW_NAME_BYTES_MAX);
        return false;
    }
    *out = node->text;
    return true;
}

bool rw_yaml_choice(const rw_yaml *node, const char *what, const char *const *names, size_t count,
                    size_t *out, rw_problems *problems) {
    if (!rw_yaml_expect(node, RW_YAML_SCALAR, problems))
        return false;
    size_t index = index_among(node->text, names, count);
    if (index == count) {
        rw_problem_unknown(problems, node, what, names, count);
        return false;
    }
    *out = index;
    return true;
}

bool rw_yaml_type(const rw_yaml *node, rw_type *out, rw_problems *problems) {
    size_t index = 0;
    if (!rw_yaml_choice(node, "type", rw_type_names + 1, RW_TYPE_COUNT - 1, &index, problems))
        return false;
    *out = (rw_type)(index + 1);
    return true;
}

static bool is_plain_number(const rw_yaml *node) {
    return !node->quoted && is_float(node->text, &(double){0});
}

static rw_type written_type(const rw_yaml *node) {
    if (node->kind == RW_YAML_LIST)
        return node->count == 3 && is_plain_number(&node->items[0]) &&
                       is_plain_number(&node->items[1]) && is_plain_number(&node->items[2])
                   ? RW_TYPE_VEC3
                   : RW_TYPE_LIST;
    if (node->quoted)
        return rw_color_parse(node->text, &(uint32_t){0}) ? RW_TYPE_COLOR : RW_TYPE_TEXT;
    if (strcasecmp(node->text, "true") == 0 || strcasecmp(node->text, "false") == 0)
        return RW_TYPE_BOOL;
    if (scan_int(node->text, &(int64_t){0}))
        return RW_TYPE_INT;
    return is_plain_number(node) ? RW_TYPE_FLOAT : RW_TYPE_TEXT;
}

static bool read_vec3(const rw_yaml *node, rw_vec3 *out, rw_problems *problems) {
    if (node->kind != RW_YAML_LIST)
        return mismatch(node, "three numbers as [x, y, z]", problems);
    if (node->count != 3) {
        rw_problem_at(problems, node, "expected three numbers as [x, y, z], not %zu", node->count);
        return false;
    }
    double *parts[] = {&out->x, &out->y, &out->z};
    bool ok = true;
    for (size_t i = 0; i < 3; i++)
        ok &= rw_yaml_float(&node->items[i], -INFINITY, INFINITY, parts[i], problems);
    return ok;
}

static bool read_text(const rw_yaml *node, rw_arena *arena, const char **out,
                      rw_problems *problems) {
    size_t length = strlen(node->text);
    if (node->kind != RW_YAML_SCALAR || (!length && !node->quoted))
        return mismatch(node, "text", problems);
    if (length > RW_TEXT_BYTES_MAX) {
        rw_problem_at(problems, node, "text may be at most %d bytes long", RW_TEXT_BYTES_MAX);
        return false;
    }
    *out = rw_arena_copy(arena, node->text, length);
    return true;
}

static bool read_list(const rw_yaml *node, rw_arena *arena, rw_value *out, rw_problems *problems) {
    bool ok = rw_yaml_expect(node, RW_YAML_LIST, problems);
    if (ok && node->count > RW_LIST_ITEMS_MAX) {
        rw_problem_at(problems, node, "a list may have at most %d items", RW_LIST_ITEMS_MAX);
        ok = false;
    }
    if (!ok)
        return false;
    rw_value *items = RW_ARENA_NEW(arena, rw_value, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const rw_yaml *item = &node->items[i];
        rw_type type = written_type(item);
        ok &= type == RW_TYPE_LIST ? mismatch(item, "a single value or a vec3", problems)
                                   : rw_yaml_value(item, type, arena, &items[i], problems);
    }
    out->list.items = items;
    out->list.count = node->count;
    return ok;
}

static bool read_as(const rw_yaml *node, rw_arena *arena, rw_value *value, rw_problems *problems) {
    switch (value->type) {
    case RW_TYPE_BOOL:
        return rw_yaml_bool(node, &value->flag, problems);
    case RW_TYPE_UNIT:
        return rw_yaml_float(node, 0, 1, &value->number, problems);
    case RW_TYPE_FLOAT:
        return rw_yaml_float(node, -INFINITY, INFINITY, &value->number, problems);
    case RW_TYPE_INT:
        return rw_yaml_int(node, INT64_MIN, INT64_MAX, &value->integer, problems);
    case RW_TYPE_VEC3:
        return read_vec3(node, &value->vec3, problems);
    case RW_TYPE_COLOR:
        return rw_color_parse(node->text, &value->color) ||
               mismatch(node, "a color in quotes, as \"#rrggbb\" or \"#rrggbbaa\"", problems);
    case RW_TYPE_ENTITY:
        return strcmp(node->text, "none") == 0 || strcmp(node->text, "0") == 0 ||
               mismatch(node, "\"none\", the only entity that can be written down", problems);
    case RW_TYPE_LIST:
        return read_list(node, arena, value, problems);
    default:
        return read_text(node, arena, &value->text, problems);
    }
}

bool rw_yaml_value(const rw_yaml *node, rw_type type, rw_arena *arena, rw_value *out,
                   rw_problems *problems) {
    if (!node)
        return false;
    if (type == RW_TYPE_NONE && (node->kind == RW_YAML_MAP || rw_yaml_empty(node)))
        return mismatch(node, "a value", problems);
    rw_value value = rw_value_zero(type == RW_TYPE_NONE ? written_type(node) : type);
    if (!read_as(node, arena, &value, problems))
        return false;
    *out = value;
    return true;
}
