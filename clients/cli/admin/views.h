/* The admin API's answers as tables, on standard output. */
#pragma once
#include "base/arena.h"

#include <jansson.h>

void rw_view_rooms(const json_t *rooms, rw_arena *arena);
void rw_view_jobs(const json_t *jobs, rw_arena *arena);
/* Of the entities and of the jobs, it shows at most `rows_max`. */
void rw_view_room(const json_t *answer, size_t rows_max, rw_arena *arena);
/* Soonest first, and each only once. */
void rw_sort_jobs(json_t *jobs);
