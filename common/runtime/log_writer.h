/* Writes lines from a thread of its own, so that a reader that stops reading stalls nobody. */
#pragma once
#include "base/bytes.h"

enum {
    RW_LOG_WAITING_BYTES_MAX = 2 << 20
};

typedef struct rw_log_writer rw_log_writer;

rw_log_writer *rw_log_writer_create(int fd);
/* Waits for the reader as rw_log_writer_flush does. */
void rw_log_writer_destroy(rw_log_writer **writer, int patience_ms);
/* Copies a line, which ends with a newline. False if too much waits already. There is some room
 * beyond that for a `last` line, which says why the process ends. Any thread may call it. */
bool rw_log_writer_put(rw_log_writer *writer, rw_bytes line, bool last);
/* False if lines still wait after that long. */
bool rw_log_writer_flush(rw_log_writer *writer, int patience_ms);
