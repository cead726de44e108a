/* Text for a terminal. Players choose names, so nothing from the server is printed as it came. */
#pragma once
#include "base/arena.h"
#include "base/vec.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Whatever could move the cursor or reorder a line becomes \uXXXX, and bad UTF-8 becomes \xXX. */
const char *rw_show_text(const char *text, rw_arena *arena);
/* In its two largest units: "250ms", "1.3s", "7h 59m". */
const char *rw_show_duration(int64_t ms, rw_arena *arena);
/* On one line, with null as "-" and an object as "key=value key=value". */
const char *rw_show_json(const json_t *value, rw_arena *arena);
/* To standard output, in ASCII. */
void rw_print_json(const json_t *value);

/* Every error goes to standard error through these, as one line. */
void rw_vcomplain(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
/* Returns RW_EXIT_BAD. */
int rw_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Returns false. */
bool rw_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Adds a line with the usage, and returns RW_EXIT_USAGE. */
int rw_misused(const char *usage, const char *mistake);

/* Set the first two, and leave the rest zero. */
typedef struct {
    rw_arena *arena;
    size_t columns;
    RW_VEC(const char *) cells;
} rw_table;

/* Takes `columns` cells, and makes them safe. */
void rw_table_add(rw_table *table, const char *const *cells);
/* Aligns the columns, and empties the table. */
void rw_table_print(rw_table *table, FILE *to);
