/* What `terrain export` and `terrain preview` both read from their flags: the terrain, the chunks
 * and the file to write. Every function that returns false has said why, and set `status`. */
#pragma once
#include "base/options.h"
#include "region.h"

typedef struct {
    const rw_terrain *terrain;
    rw_region region; /* chunk 0,0 unless `has_region` */
    bool has_region;
    const char *path;
    int status;
    rw_arena arena; /* the caller frees it */
} rw_terrain_request;

/* `own` has the command's usage and its further options. A flag that is no option is taken for a
 * key of a pack's `terrain` map, so the keys and their ranges are known in one place only. */
bool rw_terrain_request_read(rw_terrain_request *request, const rw_command_line *own, int argc,
                             char **argv);
/* Reports wrong usage. Always false. */
bool rw_terrain_refuse(rw_terrain_request *request, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Reads exactly `count` finite numbers with commas between them. Reports nothing. */
bool rw_terrain_scan_numbers(const char *text, double *numbers, size_t count);
