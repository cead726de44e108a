#include "link/websocket.h"

#include "base/assert.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    CONTINUATION = 0,
    BINARY = 2,
    CLOSE = 8,
    PING = 9,
    PONG = 10,
    FINAL = 0x80,
    MASKED = 0x80,
    LENGTH_16 = 126,
    LENGTH_64 = 127,
    MASK_BYTES = 4,
    NONCE_BYTES = 16,
};

static bool fail(rw_websocket *self, const char *problem) {
    snprintf(self->problem, sizeof self->problem, "%s", problem);
    return false;
}

static const uint8_t *take_random(rw_websocket *self, size_t count) {
    if (self->masks_left < count) {
        if (getentropy(self->masks, sizeof self->masks) != 0)
            fail(self, "the system gives no random numbers");
        self->masks_left = sizeof self->masks;
    }
    self->masks_left -= count;
    return self->masks + self->masks_left;
}

void rw_websocket_start(rw_websocket *self, const rw_url *url) {
    *self = (rw_websocket){0};
    unsigned char key[32];
    EVP_EncodeBlock(key, take_random(self, NONCE_BYTES), NONCE_BYTES);
    char salted[80];
    int length = snprintf(salted, sizeof salted, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    unsigned char digest[SHA_DIGEST_LENGTH] = {0};
    SHA1((const unsigned char *)salted, (size_t)length, digest);
    EVP_EncodeBlock((unsigned char *)self->accept, digest, sizeof digest);
    rw_buffer_format(&self->out,
                     "GET %s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                     "Sec-WebSocket-Key: %s\r\nSec-WebSocket-Version: 13\r\n\r\n",
                     url->path, url->authority, key);
}

void rw_websocket_free(rw_websocket *self) {
    rw_buffer_free(&self->in);
    rw_buffer_free(&self->out);
    rw_buffer_free(&self->pieces);
}

static void put_frame(rw_websocket *self, uint8_t opcode, rw_bytes payload) {
    size_t length = payload.length;
    size_t extra = length < LENGTH_16 ? 0 : length <= UINT16_MAX ? 2 : 8;
    uint8_t *at = rw_buffer_extend(&self->out, 2 + extra + MASK_BYTES + length);
    *at++ = FINAL | opcode;
    *at++ = (uint8_t)(MASKED | (extra == 0 ? length : extra == 2 ? LENGTH_16 : LENGTH_64));
    while (extra--)
        *at++ = (uint8_t)((uint64_t)length >> 8 * extra);
    memcpy(at, take_random(self, MASK_BYTES), MASK_BYTES);
    for (size_t i = 0; i < length; i++)
        at[MASK_BYTES + i] = payload.data[i] ^ at[i % MASK_BYTES];
}

void rw_websocket_send(rw_websocket *self, rw_bytes message) {
    put_frame(self, BINARY, message);
}

void rw_websocket_close(rw_websocket *self) {
    static const uint8_t normal[] = {1000 >> 8, 1000 & 0xff};
    put_frame(self, CLOSE, (rw_bytes){normal, sizeof normal});
}

static bool read_head(rw_websocket *self) {
    size_t length = RW_MIN(self->in.length, RW_WEBSOCKET_HEAD_BYTES_MAX);
    char *head = (char *)self->in.data;
    char *end = length ? memmem(head, length, "\r\n\r\n", 4) : NULL;
    if (length && memcmp(head, "HTTP/1.", RW_MIN(length, 7)) != 0)
        return fail(self, "the server does not speak HTTP");
    if (!end)
        return length == RW_WEBSOCKET_HEAD_BYTES_MAX && fail(self, "the server's head is too long");
    end[2] = '\0';
    long status = strtol(head + strlen("HTTP/1.1"), NULL, 10);
    if (status != 101) {
        snprintf(self->problem, sizeof self->problem, "the server answered with HTTP status %ld",
                 status);
        return false;
    }
    static const char field[] = "\r\nSec-WebSocket-Accept:";
    const char *accept = strcasestr(head, field);
    if (accept)
        accept += strlen(field) + strspn(accept + strlen(field), " \t");
    if (!accept || strncmp(accept, self->accept, strlen(self->accept)) != 0)
        return fail(self, "the server did not accept the WebSocket's key");
    self->read = (size_t)(end + 4 - head);
    return self->open = true;
}

/* False until a whole frame is there. */
static bool take_frame(rw_websocket *self, uint8_t *first, rw_bytes *payload) {
    size_t left = self->in.length - self->read;
    if (left < 2)
        return false;
    const uint8_t *at = self->in.data + self->read;
    if (at[0] & 0x70 || at[1] & MASKED || (at[0] & CLOSE && (at[1] >= LENGTH_16 || at[0] < FINAL)))
        return fail(self, "the server sent an invalid WebSocket frame");
    size_t head = at[1] < LENGTH_16 ? 2 : at[1] == LENGTH_16 ? 4 : 10;
    if (left < head)
        return false;
    uint64_t length = head == 2 ? at[1] : 0;
    for (size_t i = 2; i < head; i++)
        length = length << 8 | at[i];
    if (length > RW_WEBSOCKET_MESSAGE_BYTES_MAX - (self->in_pieces ? self->pieces.length : 0))
        return fail(self, "the server sent a message of more than 64 MiB");
    if (left - head < length)
        return false;
    *first = at[0];
    *payload = (rw_bytes){at + head, (size_t)length};
    self->read += head + payload->length;
    return true;
}

/* True if the piece completes a message, which then replaces it. */
static bool add_piece(rw_websocket *self, bool last, rw_bytes *piece) {
    if (last && !self->in_pieces)
        return true;
    if (!self->in_pieces)
        self->pieces.length = 0;
    rw_buffer_append(&self->pieces, piece->data, piece->length);
    *piece = rw_buffer_bytes(&self->pieces);
    self->in_pieces = !last;
    return last;
}

bool rw_websocket_next(rw_websocket *self, rw_bytes *message) {
    if (self->problem[0] || (!self->open && !read_head(self)))
        return false;
    for (uint8_t first = 0; take_frame(self, &first, message);) {
        int opcode = first & 0x0f;
        if (opcode == (self->in_pieces ? CONTINUATION : BINARY)) {
            if (add_piece(self, first & FINAL, message))
                return true;
        } else if (opcode == PING) {
            put_frame(self, PONG, *message);
        } else if (opcode != PONG) {
            return fail(self, opcode == CLOSE ? "the connection was closed"
                                              : "the server sent something but a binary message");
        }
    }
    if (self->read) {
        self->in.length -= self->read;
        memmove(self->in.data, self->in.data + self->read, self->in.length);
        self->read = 0;
    }
    return false;
}
