#include "net/socket.h"

#include "base/assert.h"
#include "base/memory.h"
#include "link/websocket.h"
#include "net/lookup.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 16 << 10,
    READS_MAX = 16,
    QUEUE_BYTES_MAX = 32 << 20,
    NEXT_ADDRESS_US = 2000000, /* how long an address that is not the last may stay silent */
};

struct rw_socket {
    rw_lookup *lookup;
    const struct addrinfo *address;
    int64_t dialled_us;
    int fd;
    bool connected;
    rw_websocket websocket;
    /* It reads and writes memory, since its own writes to a socket could raise SIGPIPE. */
    SSL *tls;
    rw_buffer sealed;
    char problem[400];
};

static void fail(rw_socket *self, const char *prefix, const char *problem) {
    if (!self->problem[0])
        snprintf(self->problem, sizeof self->problem, "%s%s", prefix, problem);
}

rw_socket *rw_socket_open(const rw_url *url, const char *ca_file) {
    rw_socket *self = RW_NEW(rw_socket);
    self->fd = -1;
    self->lookup = rw_lookup_start(url, ca_file);
    rw_websocket_start(&self->websocket, url);
    return self;
}

/* Tries this address and those after it, until one does not fail at once. */
static void dial(rw_socket *self, const struct addrinfo *address, int error, int64_t now_us) {
    for (;; address = address->ai_next) {
        if (self->fd >= 0)
            close(self->fd);
        self->fd = -1;
        if (!address)
            break;
        self->address = address;
        self->dialled_us = now_us;
        self->fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (self->fd >= 0 &&
            (connect(self->fd, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS))
            return;
        error = errno;
    }
    fail(self, "", strerror(error));
}

static bool start_tls(rw_socket *self) {
    char *host = self->lookup->url.host;
    SSL *tls = self->tls = SSL_new(self->lookup->tls);
    if (!tls)
        return false;
    SSL_set_bio(tls, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_connect_state(tls);
    return SSL_get_rbio(tls) && SSL_get_wbio(tls) &&
           (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) ||
            (SSL_set1_host(tls, host) && SSL_set_tlsext_host_name(tls, host)));
}

static void go_on_connecting(rw_socket *self, int64_t now_us) {
    if (!atomic_load(&self->lookup->done))
        return;
    if (self->lookup->problem[0])
        fail(self, "", self->lookup->problem);
    else if (!self->address)
        dial(self, self->lookup->addresses, EHOSTUNREACH, now_us);
    if (self->problem[0] || !self->address)
        return;
    int error = 0;
    if (poll(&(struct pollfd){self->fd, POLLOUT}, 1, 0) > 0)
        getsockopt(self->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    else if (self->address->ai_next && now_us - self->dialled_us > NEXT_ADDRESS_US)
        error = ETIMEDOUT;
    else
        return;
    if (error) {
        dial(self, self->address->ai_next, error, now_us);
        return;
    }
    setsockopt(self->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    self->connected = !self->lookup->tls || start_tls(self);
    if (!self->connected)
        fail(self, "", "cannot start TLS");
}

static void check_tls(rw_socket *self, int result) {
    int error = SSL_get_error(self->tls, result);
    long verdict = SSL_get_verify_result(self->tls);
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    if (verdict != X509_V_OK)
        fail(self, "the certificate is not trusted: ", X509_verify_cert_error_string(verdict));
    else if (error == SSL_ERROR_ZERO_RETURN)
        fail(self, "", "the connection was closed");
    else if (error != SSL_ERROR_NONE && error != SSL_ERROR_WANT_READ)
        fail(self, "TLS failed: ", reason ? reason : "no reason given");
    ERR_clear_error();
}

static void seal(rw_socket *self) {
    rw_buffer *plain = &self->websocket.out;
    ERR_clear_error();
    if (!SSL_is_init_finished(self->tls))
        check_tls(self, SSL_do_handshake(self->tls));
    if (SSL_is_init_finished(self->tls) && plain->length) {
        int written = SSL_write(self->tls, plain->data, (int)plain->length);
        check_tls(self, written);
        if (written > 0)
            plain->length = 0;
    }
    BIO *from = SSL_get_wbio(self->tls);
    size_t length = BIO_ctrl_pending(from);
    if (length)
        BIO_read(from, rw_buffer_extend(&self->sealed, length), (int)length);
}

static void unseal(rw_socket *self, uint8_t bytes[READ_BYTES], int length) {
    ERR_clear_error();
    BIO_write(SSL_get_rbio(self->tls), bytes, length);
    while ((length = SSL_read(self->tls, bytes, READ_BYTES)) > 0)
        rw_buffer_append(&self->websocket.in, bytes, (size_t)length);
    check_tls(self, length);
}

static void flush(rw_socket *self) {
    if (!self->connected || self->problem[0])
        return;
    if (self->tls)
        seal(self);
    rw_buffer *out = self->tls ? &self->sealed : &self->websocket.out;
    ssize_t sent = out->length ? send(self->fd, out->data, out->length, MSG_NOSIGNAL) : 0;
    if (sent > 0) {
        out->length -= (size_t)sent;
        memmove(out->data, out->data + sent, out->length);
    } else if (sent < 0 && errno != EAGAIN && errno != EINTR) {
        /* What the server said last may tell why. Reading goes on, and finds the end. */
        out->length = 0;
        shutdown(self->fd, SHUT_RDWR);
    }
    if (self->sealed.length + self->websocket.out.length > QUEUE_BYTES_MAX)
        fail(self, "", "the server does not read");
}

static bool receive(rw_socket *self) {
    uint8_t bytes[READ_BYTES];
    ssize_t length = READ_BYTES;
    int reads = 0;
    for (; reads < READS_MAX && length == READ_BYTES && !self->problem[0]; reads++) {
        length = recv(self->fd, bytes, sizeof bytes, 0);
        if (length <= 0) {
            if (length == 0 || (errno != EAGAIN && errno != EINTR))
                fail(self, "", length ? strerror(errno) : "the connection was closed");
            break;
        }
        if (self->tls)
            unseal(self, bytes, (int)length);
        else
            rw_buffer_append(&self->websocket.in, bytes, (size_t)length);
    }
    return reads > 0;
}

bool rw_socket_work(rw_socket *socket, int64_t now_us) {
    if (!socket->connected && !socket->problem[0])
        go_on_connecting(socket, now_us);
    bool heard = socket->connected && receive(socket);
    flush(socket);
    return heard;
}

bool rw_socket_next(rw_socket *socket, rw_bytes *message) {
    return rw_websocket_next(&socket->websocket, message);
}

void rw_socket_send(rw_socket *socket, rw_bytes message) {
    if (!socket->websocket.open || socket->problem[0])
        return;
    rw_websocket_send(&socket->websocket, message);
    flush(socket);
}

void rw_socket_close(rw_socket **socket) {
    rw_socket *self = *socket;
    if (!self)
        return;
    if (self->websocket.open) {
        rw_websocket_close(&self->websocket);
        flush(self);
    }
    if (self->fd >= 0)
        close(self->fd);
    SSL_free(self->tls);
    rw_buffer_free(&self->sealed);
    rw_websocket_free(&self->websocket);
    rw_lookup_release(self->lookup);
    free(self);
    *socket = NULL;
}

bool rw_socket_is_open(const rw_socket *socket) {
    return socket->websocket.open;
}

const char *rw_socket_problem(const rw_socket *socket) {
    if (socket->websocket.problem[0])
        return socket->websocket.problem;
    return socket->problem[0] ? socket->problem : NULL;
}

int rw_socket_descriptor(const rw_socket *socket) {
    return socket->connected ? socket->fd : -1;
}

bool rw_socket_wants_to_write(const rw_socket *socket) {
    return socket->sealed.length ||
           (socket->websocket.out.length && (!socket->tls || socket->websocket.open));
}
