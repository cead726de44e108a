/* The client's side of RFC 6455, from bytes to bytes. */
#pragma once
#include "base/bytes.h"
#include "link/url.h"

enum {
    RW_WEBSOCKET_MESSAGE_BYTES_MAX = 64 << 20,
    RW_WEBSOCKET_HEAD_BYTES_MAX = 16 << 10,
};

typedef struct {
    rw_buffer in, out; /* the caller appends to one, and drains the other */
    bool open;
    char problem[160]; /* not empty once it has ended */

    size_t read; /* of `in` */
    rw_buffer pieces;
    bool in_pieces;
    char accept[32];
    uint8_t masks[256];
    size_t masks_left;
} rw_websocket;

/* Puts the request for the upgrade in `out`. */
void rw_websocket_start(rw_websocket *self, const rw_url *url);
void rw_websocket_free(rw_websocket *self);
/* True with a message, which lasts until the next call or until `in` changes. */
bool rw_websocket_next(rw_websocket *self, rw_bytes *message);
void rw_websocket_send(rw_websocket *self, rw_bytes message);
void rw_websocket_close(rw_websocket *self);
