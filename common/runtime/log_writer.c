#include "runtime/log_writer.h"

#include "base/assert.h"
#include "base/memory.h"
#include "runtime/loop.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BATCH_BYTES = RW_LOG_WAITING_BYTES_MAX + (16 << 10)
};

/* Callers fill one batch while the thread writes the other. Nothing allocates under the lock, so
 * running out of memory can be logged too. */
struct rw_log_writer {
    int fd;
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t filled, emptied;
    uint8_t *filling, *writing;
    size_t filling_bytes, writing_bytes;
    bool stopping;
};

/* Whole lines, and as many as a pipe takes without mixing them with another process's. */
static size_t piece_length(const uint8_t *at, size_t left) {
    const uint8_t *end = memrchr(at, '\n', RW_MIN(left, (size_t)PIPE_BUF));
    if (!end)
        end = memchr(at, '\n', left);
    return end ? (size_t)(end - at) + 1 : left;
}

static void write_lines(int fd, const uint8_t *at, size_t left) {
    while (left) {
        ssize_t written = write(fd, at, piece_length(at, left));
        if (written >= 0) {
            at += written;
            left -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){fd, POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void run(void *user) {
    rw_log_writer *writer = user;
    uv_mutex_lock(&writer->mutex);
    while (!writer->stopping) {
        if (!writer->filling_bytes) {
            uv_cond_broadcast(&writer->emptied);
            uv_cond_wait(&writer->filled, &writer->mutex);
            continue;
        }
        uint8_t *batch = writer->filling;
        size_t length = writer->filling_bytes;
        writer->filling = writer->writing;
        writer->filling_bytes = 0;
        writer->writing = batch;
        writer->writing_bytes = length;
        uv_mutex_unlock(&writer->mutex);
        write_lines(writer->fd, batch, length);
        uv_mutex_lock(&writer->mutex);
        writer->writing_bytes = 0;
    }
    uv_mutex_unlock(&writer->mutex);
}

rw_log_writer *rw_log_writer_create(int fd) {
    rw_log_writer *writer = RW_NEW(rw_log_writer);
    *writer = (rw_log_writer){
        .fd = fd, .filling = rw_alloc(BATCH_BYTES, 1), .writing = rw_alloc(BATCH_BYTES, 1)};
    RW_ASSERT(uv_mutex_init(&writer->mutex) == 0 && uv_cond_init(&writer->filled) == 0 &&
              uv_cond_init(&writer->emptied) == 0);
    sigset_t all, before; /* the thread inherits the mask, and should take no signal */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    RW_ASSERT(uv_thread_create(&writer->thread, run, writer) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return writer;
}

/* A thread that is stuck in a write keeps its memory until the process ends. */
void rw_log_writer_destroy(rw_log_writer **destroyed, int patience_ms) {
    rw_log_writer *writer = *destroyed;
    *destroyed = NULL;
    if (!writer || !rw_log_writer_flush(writer, patience_ms))
        return;
    uv_mutex_lock(&writer->mutex);
    writer->stopping = true;
    uv_cond_signal(&writer->filled);
    uv_mutex_unlock(&writer->mutex);
    uv_thread_join(&writer->thread);
    uv_cond_destroy(&writer->filled);
    uv_cond_destroy(&writer->emptied);
    uv_mutex_destroy(&writer->mutex);
    free(writer->filling);
    free(writer->writing);
    free(writer);
}

bool rw_log_writer_put(rw_log_writer *writer, rw_bytes line, bool last) {
    uv_mutex_lock(&writer->mutex);
    size_t waiting = writer->filling_bytes + writer->writing_bytes;
    bool fits = waiting + line.length <= (last ? BATCH_BYTES : RW_LOG_WAITING_BYTES_MAX);
    if (fits) {
        memcpy(writer->filling + writer->filling_bytes, line.data, line.length);
        writer->filling_bytes += line.length;
    }
    uv_mutex_unlock(&writer->mutex);
    uv_cond_signal(&writer->filled);
    return fits;
}

bool rw_log_writer_flush(rw_log_writer *writer, int patience_ms) {
    int64_t until_us = rw_clock_us() + patience_ms * INT64_C(1000), left_us = 0;
    uv_mutex_lock(&writer->mutex);
    while (writer->filling_bytes + writer->writing_bytes &&
           (left_us = until_us - rw_clock_us()) > 0)
        uv_cond_timedwait(&writer->emptied, &writer->mutex, (uint64_t)left_us * 1000);
    bool empty = !(writer->filling_bytes + writer->writing_bytes);
    uv_mutex_unlock(&writer->mutex);
    return empty;
}
