#include "net/listener.h"

#include "base/log.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Left to itself the kernel buffers megabytes, which would hide a slow client for minutes. */
    SEND_BUFFER_BYTES = 64 << 10,
    ACCEPTS_PER_TURN = 64,
    PAUSE_MS = 250, /* after running out of descriptors */
    FULL_PAUSE_MS = 10,
};

static void set_option(int descriptor, int level, int name, int value) {
    setsockopt(descriptor, level, name, &value, sizeof value);
}

static void on_readable(uv_poll_t *poll, int status, int events);

static void on_pause_over(uv_timer_t *timer) {
    rw_listener *listener = timer->data;
    uv_poll_start(&listener->poll, UV_READABLE, on_readable);
}

static void pause_for(rw_listener *listener, uint64_t ms) {
    uv_poll_stop(&listener->poll);
    uv_timer_start(&listener->pause, on_pause_over, ms, 0);
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    rw_listener *listener = poll->data;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        if (!listener->has_room(listener->user)) {
            pause_for(listener, FULL_PAUSE_MS);
            return;
        }
        int descriptor = accept4(listener->descriptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor < 0) {
            if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
                RW_LOG_WARN("accept_paused", RW_TEXT("reason", strerror(errno)));
                pause_for(listener, PAUSE_MS);
            }
            return;
        }
        set_option(descriptor, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(descriptor, SOL_SOCKET, SO_SNDBUF, SEND_BUFFER_BYTES);
        listener->accepted(listener->user, descriptor);
    }
}

/* -1 after pointing `problem` at the cause. */
static int listen_on(const char *ip, int port, bool share, const char **problem) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address;
    if (uv_ip4_addr(ip, port, &address.v4) != 0 && uv_ip6_addr(ip, port, &address.v6) != 0) {
        *problem = "--listen takes a numeric IP address";
        return -1;
    }
    int descriptor = socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
        *problem = strerror(errno);
        return -1;
    }
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(descriptor, SOL_SOCKET, SO_REUSEPORT, share);
    if (bind(descriptor, &address.any, sizeof address) != 0 || listen(descriptor, SOMAXCONN) != 0) {
        *problem = strerror(errno);
        close(descriptor);
        return -1;
    }
    return descriptor;
}

bool rw_listener_open(rw_listener *listener, uv_loop_t *loop, const char *ip, int port,
                      bool share) {
    const char *problem = NULL;
    listener->descriptor = listen_on(ip, port, share, &problem);
    if (listener->descriptor < 0) {
        char reason[256];
        snprintf(reason, sizeof reason, "cannot listen on %s:%d: %s", ip, port, problem);
        RW_LOG_ERROR("listen_failed", RW_TEXT("reason", reason));
        return false;
    }
    listener->open = true;
    uv_timer_init(loop, &listener->pause);
    uv_poll_init_socket(loop, &listener->poll, listener->descriptor);
    listener->poll.data = listener->pause.data = listener;
    uv_poll_start(&listener->poll, UV_READABLE, on_readable);
    RW_LOG_INFO("listening", RW_TEXT("ip", ip), RW_INT("port", port));
    return true;
}

void rw_listener_close(rw_listener *listener) {
    if (!listener->open)
        return;
    listener->open = false;
    uv_close((uv_handle_t *)&listener->poll, NULL);
    uv_close((uv_handle_t *)&listener->pause, NULL);
    close(listener->descriptor);
}
