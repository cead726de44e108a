/* A file that appears whole or not at all, and a bar that shows how far it has come. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *name; /* as the user wrote it */
    char *target;     /* what the draft will replace; NULL for a pipe or a device */
    int error;        /* the errno of the first write that failed */
    int64_t next_bar_ms;
    bool terminal, bar_shown;
} rw_output;

/* One at a time. "-" is standard output. False after saying why. */
bool rw_output_open(rw_output *output, const char *name);
void rw_output_write(rw_output *output, const void *data, size_t length);
void rw_output_print(rw_output *output, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* `done` runs from 0 to 1. False once a write has failed, so that the caller stops. */
bool rw_output_progress(rw_output *output, double done);
/* Puts the file in place. If a write failed, discards it, says why, and returns false. */
bool rw_output_close(rw_output *output);
