/* Merges the output of several processes into whole JSON lines on standard output.
 * It never blocks, so a reader that stalls cannot stall the game. */
#pragma once
#include "base/bytes.h"

typedef struct {
    int fd; /* the pipe's reading end, or -1 */
    const char *name;
    bool chatty; /* it writes plain text as a matter of course, so that is logged only for debugging
                  */
    rw_buffer partial;
    char last_text[256]; /* its last error, or line that was not JSON */
} rw_source;

typedef struct {
    int fd;        /* the real standard output */
    rw_source own; /* this process's log records come round through a pipe, as a child's do */
    int copies[2]; /* a pipe from which a gateway reads those; what does not fit is dropped */
    rw_buffer backlog;
    size_t written;
    uint64_t dropped_lines;
    bool broken; /* the reader has gone */
} rw_relay;

/* False with errno set. */
bool rw_relay_open(rw_relay *relay);
/* Writes what is left, for as long as the reader keeps taking it. */
void rw_relay_close(rw_relay *relay);

/* Reads once. False if there was nothing. At the end of its input, the source is closed. */
bool rw_relay_read(rw_relay *relay, rw_source *source);
/* Reads all that is there, and closes the source. */
void rw_relay_finish(rw_relay *relay, rw_source *source);
/* Writes what the reader will take, waiting at most `patience_ms` for each piece. */
void rw_relay_write(rw_relay *relay, int patience_ms);
