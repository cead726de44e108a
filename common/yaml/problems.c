#include "yaml/yaml.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/spelling.h"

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

void rw_problem_unknown(rw_problems *problems, const rw_yaml *node, const char *what,
                        const char *const *names, size_t count) {
    if (problems->count > RW_PROBLEMS_MAX)
        return;
    rw_buffer message = {0};
    rw_buffer_format(&message, "unknown %s \"%.*s\"", what, RW_NAME_BYTES_MAX, node->text);
    const char *near = rw_spelling_nearest(node->text, names, count);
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
