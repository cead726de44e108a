#include "yaml/yaml.h"

#include "base/assert.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

enum {
    MESSAGE_BYTES_MAX = 512, /* the rest is cut */
    CHOICES_LISTED_MAX = 32,
};

static bool invisible(utf8proc_int32_t point) {
    utf8proc_category_t category = utf8proc_category(point);
    return point != ' ' && category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF;
}

/* Spells out what cannot be seen: a pasted no-break space is otherwise a baffling error. */
static char *one_line(const char *text) {
    rw_buffer line = {0};
    rw_buffer_format(&line, "%s", "");
    while (*text) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width = utf8proc_iterate((const uint8_t *)text, -1, &point);
        if (width <= 0)
            rw_buffer_format(&line, "?");
        else if (invisible(point))
            rw_buffer_format(&line, "\\u%04x", (unsigned)point);
        else
            rw_buffer_format(&line, "%.*s", (int)width, text);
        text += RW_MAX(width, 1);
    }
    return (char *)line.data;
}

static int compare(const void *left, const void *right) {
    const rw_problem *a = left, *b = right;
    int by_file = strcmp(a->file, b->file);
    if (by_file)
        return by_file;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return strcmp(a->message, b->message);
}

void rw_problem_at(rw_problems *problems, const rw_yaml *node, const char *format, ...) {
    if (problems->count > RW_PROBLEMS_MAX)
        return;
    char message[MESSAGE_BYTES_MAX] = "too many problems; the rest are left out";
    if (problems->count < RW_PROBLEMS_MAX) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
    }
    RW_PUSH(*problems,
            (rw_problem){rw_strdup(node->file), one_line(message), node->line, node->column});
}

/* Edits from one name to the other, ignoring ASCII case. A swap of neighbours is one edit. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][RW_NAME_BYTES_MAX + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool same = tolower((uint8_t)a[i - 1]) == tolower((uint8_t)b[j - 1]);
            row[j] = RW_MIN(above[j - 1] + !same, RW_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = RW_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static const char *nearest(const char *text, const char *const *names, size_t count) {
    size_t length = strlen(text), best = RW_MAX(length / 3, 1) + 1;
    const char *found = NULL;
    for (size_t i = 0; i < count && length && length <= RW_NAME_BYTES_MAX; i++) {
        size_t name_length = strlen(names[i]);
        if (name_length > RW_NAME_BYTES_MAX)
            continue;
        size_t edits = distance(text, length, names[i], name_length);
        if (edits < best && edits < length) {
            best = edits;
            found = names[i];
        }
    }
    return found;
}

void rw_problem_unknown(rw_problems *problems, const rw_yaml *node, const char *what,
                        const char *const *names, size_t count) {
    if (problems->count > RW_PROBLEMS_MAX)
        return;
    rw_buffer message = {0};
    rw_buffer_format(&message, "unknown %s \"%.*s\"", what, RW_NAME_BYTES_MAX, node->text);
    const char *near = nearest(node->text, names, count);
    if (near)
        rw_buffer_format(&message, "; did you mean \"%s\"?", near);
    for (size_t i = 0; !near && count <= CHOICES_LISTED_MAX && i < count; i++)
        rw_buffer_format(&message, "%s%s", i == 0 ? "; expected " : (i + 1 < count ? ", " : " or "),
                         names[i]);
    rw_problem_at(problems, node, "%s", (const char *)message.data);
    rw_buffer_free(&message);
}

static void free_problem(rw_problem *problem) {
    free(problem->file);
    free(problem->message);
}

void rw_problems_sort(rw_problems *problems) {
    /* The note that there are more stays last. */
    size_t count = RW_MIN(problems->count, (size_t)RW_PROBLEMS_MAX);
    if (count < 2)
        return;
    qsort(problems->items, count, sizeof *problems->items, compare);
    for (size_t i = count - 1; i > 0; i--)
        if (compare(&problems->items[i - 1], &problems->items[i]) == 0) {
            free_problem(&problems->items[i]);
            RW_ERASE(*problems, i, 1);
        }
}

void rw_problems_print(const rw_problems *problems) {
    RW_EACH (problem, *problems)
        fprintf(stderr, "%s:%u:%u: %s\n", problem->file, problem->line, problem->column,
                problem->message);
}

void rw_problems_free(rw_problems *problems) {
    RW_EACH (problem, *problems)
        free_problem(problem);
    RW_FREE(*problems);
}
