#include "text.h"

#include "base/assert.h"
#include "base/bytes.h"
#include "base/options.h"

#include <inttypes.h>
#include <utf8proc.h>

enum {
    COLUMN_GAP = 2,
    COLUMN_WIDTH_MAX = 48,        /* a wider cell pushes the rest of its own row along */
    MESSAGE_BYTES_MAX = 16 << 10, /* so that the cause still shows after the longest paths */
};

static const char *keep(rw_buffer *buffer, rw_arena *arena) {
    const char *text = buffer->length ? rw_arena_copy(arena, buffer->data, buffer->length) : "";
    rw_buffer_free(buffer);
    return text;
}

/* The two joiners stay, because words in some scripts need them. */
static bool is_safe(utf8proc_int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return point == 0x200c || point == 0x200d ||
           (category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
            category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP);
}

const char *rw_show_text(const char *text, rw_arena *arena) {
    rw_buffer shown = {0};
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t bytes = utf8proc_iterate(at, -1, &point);
        if (bytes <= 0)
            rw_buffer_format(&shown, "\\x%02x", *at);
        else if (is_safe(point))
            rw_buffer_append(&shown, at, (size_t)bytes);
        else
            rw_buffer_format(&shown, "\\u%04x", (unsigned)point);
        at += RW_MAX(bytes, 1);
    }
    return keep(&shown, arena);
}

const char *rw_show_duration(int64_t ms, rw_arena *arena) {
    static const struct {
        const char *suffix;
        int64_t ms;
    } units[] = {{"d", 86400000}, {"h", 3600000}, {"m", 60000}, {"s", 1000}};
    for (size_t i = 0; i + 1 < RW_COUNT_OF(units); i++) {
        if (ms < units[i].ms)
            continue;
        const char *whole =
            rw_arena_format(arena, "%" PRId64 "%s", ms / units[i].ms, units[i].suffix);
        int64_t rest = ms % units[i].ms / units[i + 1].ms;
        return rest ? rw_arena_format(arena, "%s %" PRId64 "%s", whole, rest, units[i + 1].suffix)
                    : whole;
    }
    int64_t tenths = ms / 100;
    return ms < 1000 ? rw_arena_format(arena, "%" PRId64 "ms", ms)
                     : rw_arena_format(arena, "%gs", (double)tenths / 10);
}

const char *rw_show_json(const json_t *value, rw_arena *arena) {
    if (!value || json_is_null(value) || (json_is_object(value) && !json_object_size(value)))
        return "-";
    if (json_is_string(value))
        return json_string_value(value);
    const size_t format = JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6);
    rw_buffer shown = {0};
    if (json_is_object(value)) {
        const char *key;
        json_t *member;
        json_object_foreach ((json_t *)value, key, member) {
            char *text = json_dumps(member, format);
            rw_buffer_format(&shown, "%s%s=%s", shown.length ? " " : "", key, text);
            free(text);
        }
    } else {
        size_t length = json_dumpb(value, NULL, 0, format);
        json_dumpb(value, (char *)rw_buffer_extend(&shown, length), length, format);
    }
    return keep(&shown, arena);
}

void rw_print_json(const json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
}

void rw_vcomplain(const char *format, va_list arguments) {
    char message[MESSAGE_BYTES_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    rw_arena arena = {0};
    fflush(stdout);
    fprintf(stderr, "roomwire: %s\n", rw_show_text(message, &arena));
    rw_arena_free(&arena);
}

int rw_complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rw_vcomplain(format, arguments);
    va_end(arguments);
    return RW_EXIT_BAD;
}

bool rw_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rw_vcomplain(format, arguments);
    va_end(arguments);
    return false;
}

int rw_misused(const char *usage, const char *mistake) {
    rw_complain("%s", mistake);
    fprintf(stderr, "usage: %s\n", usage);
    return RW_EXIT_USAGE;
}

void rw_table_add(rw_table *table, const char *const *cells) {
    for (size_t i = 0; i < table->columns; i++)
        RW_PUSH(table->cells, rw_show_text(cells[i], table->arena));
}

static int width_of(const char *valid_text) {
    int width = 0;
    for (const uint8_t *at = (const uint8_t *)valid_text; *at;) {
        utf8proc_int32_t point = 0;
        at += utf8proc_iterate(at, -1, &point);
        width += utf8proc_charwidth(point);
    }
    return width;
}

void rw_table_print(rw_table *table, FILE *to) {
    int *widths = RW_ARENA_NEW(table->arena, int, table->columns);
    for (size_t i = 0; i < table->cells.count; i++) {
        int width = width_of(table->cells.items[i]);
        if (width <= COLUMN_WIDTH_MAX && width > widths[i % table->columns])
            widths[i % table->columns] = width;
    }
    for (size_t row = 0; row < table->cells.count; row += table->columns) {
        int padding = 0; /* owed, so that empty last cells leave no spaces behind */
        for (size_t column = 0; column < table->columns; column++) {
            const char *cell = table->cells.items[row + column];
            if (*cell) {
                fprintf(to, "%*s%s", padding, "", cell);
                padding = 0;
            }
            int spare = widths[column] - width_of(cell);
            padding += RW_MAX(spare, 0) + COLUMN_GAP;
        }
        fputc('\n', to);
    }
    RW_FREE(table->cells);
}
