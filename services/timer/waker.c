#include "waker.h"

#include "base/assert.h"
#include "base/random.h"
#include "store/scripts.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PAGE_ROOMS = 256, /* more that are due wait for the next read */
    NUMBER_BYTES = 24,
};

#define READ_PAUSE_US (5 * RW_MS)
/* Catches a room whose Sleeping was lost. */
#define POLL_US RW_SECOND
#define WAKE_AGAIN_US (500 * RW_MS)

void rw_waker_init(rw_waker *waker, rw_port *port) {
    *waker = (rw_waker){.port = port, .utc_offset_us = port->utc_offset_us};
}

void rw_waker_free(rw_waker *waker) {
    rw_map_free(&waker->woken);
}

static void want_pass(rw_waker *waker, int64_t at_us) {
    waker->wanted_us = RW_MIN(waker->wanted_us, at_us);
}

void rw_waker_expect(rw_waker *waker, int64_t due_utc_ms) {
    if (due_utc_ms <= (rw_port_utc_us(waker->port) + POLL_US) / RW_MS)
        want_pass(waker, RW_MAX(due_utc_ms, 0) * RW_MS - waker->port->utc_offset_us);
}

static void wake(rw_waker *waker, const rw_reply *room, int64_t due_utc_ms) {
    rw_port *port = waker->port;
    uint64_t hash = rw_bytes_hash(room->text);
    if (rw_port_pick(port, RW_SERVICE_TIMER, hash) != port->self)
        return;
    want_pass(waker, waker->forget_us);
    /* With the time in it, a room that has gone back to sleep is woken for its next job at once. */
    uint64_t entry = (hash ^ rw_mix((uint64_t)due_utc_ms)) | 1;
    rw_peer host = rw_port_pick(port, RW_SERVICE_ROOM, hash);
    if (!host || rw_map_get(&waker->woken, entry))
        return;
    RwBus__Wake body = RW_BUS__WAKE__INIT;
    body.room = (char *)rw_reply_text(room);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_WAKE;
    message.wake = &body;
    if (!port->send(port, host, RW_LANE_FLUSH, &message))
        return;
    rw_map_put(&waker->woken, entry, waker);
    waker->pass_woke = true;
    waker->wakes++;
}

static void page_read(void *user, const rw_reply *reply) {
    rw_waker *waker = user;
    waker->reading = false;
    if (reply->kind != RW_REPLY_ARRAY) {
        waker->failed_reads++;
        waker->pass_rank = 0;
        want_pass(waker, waker->port->now_us + WAKE_AGAIN_US);
        return;
    }
    const rw_reply *due = rw_reply_at(reply, 0);
    size_t rooms = due->count / 2;
    for (size_t i = 0; i < rooms; i++)
        wake(waker, rw_reply_at(due, 2 * i), rw_reply_at(due, 2 * i + 1)->integer);
    if (rooms == PAGE_ROOMS) {
        /* Going on by rank gets past rooms that will not wake, and those of other timers. */
        waker->pass_rank += rooms;
        return;
    }
    /* Claims have been shifting the ranks meanwhile, so a long pass may have missed some. */
    if (waker->pass_rank && waker->pass_woke)
        want_pass(waker, waker->port->now_us);
    waker->pass_rank = 0;
    if (rw_reply_at(reply, 1)->kind == RW_REPLY_INTEGER)
        rw_waker_expect(waker, rw_reply_at(reply, 1)->integer);
}

static void start_pass(rw_waker *waker) {
    int64_t now_us = waker->port->now_us;
    waker->wanted_us = now_us + POLL_US;
    waker->pass_woke = false;
    if (now_us >= waker->forget_us) {
        rw_map_free(&waker->woken);
        waker->forget_us = now_us + WAKE_AGAIN_US;
    }
}

static void read_page(rw_waker *waker) {
    rw_port *port = waker->port;
    const int64_t numbers[] = {rw_port_utc_us(port) / RW_MS, (int64_t)waker->pass_rank, PAGE_ROOMS};
    char texts[RW_COUNT_OF(numbers)][NUMBER_BYTES];
    rw_bytes arguments[RW_COUNT_OF(numbers)];
    for (size_t i = 0; i < RW_COUNT_OF(numbers); i++) {
        snprintf(texts[i], NUMBER_BYTES, "%" PRId64, numbers[i]);
        arguments[i] = rw_bytes_of_text(texts[i]);
    }
    waker->reading = true;
    waker->rested_us = port->now_us + READ_PAUSE_US;
    port->store(port, &rw_script_deadlines_due, arguments, RW_COUNT_OF(arguments), page_read,
                waker);
}

int64_t rw_waker_step(rw_waker *waker) {
    rw_port *port = waker->port;
    if (waker->utc_offset_us != port->utc_offset_us) {
        waker->utc_offset_us = port->utc_offset_us;
        want_pass(waker, port->now_us);
    }
    if (waker->reading)
        return RW_NEVER;
    int64_t read_us =
        waker->pass_rank ? waker->rested_us : RW_MAX(waker->rested_us, waker->wanted_us);
    if (read_us > port->now_us)
        return read_us;
    if (!waker->pass_rank)
        start_pass(waker);
    read_page(waker);
    return RW_NEVER;
}
