/* The listening socket. It is ours and not libwebsockets', so that a failure to bind has a cause,
 * and so that accepting can stop while the sockets that are open drain. */
#pragma once
#include <stdbool.h>
#include <uv.h>

typedef struct {
    /* Takes over the descriptor. */
    void (*accepted)(void *user, int descriptor);
    /* While it is false, newcomers wait in the kernel's backlog. */
    bool (*has_room)(void *user);
    void *user;
    bool open;
    int descriptor;
    uv_poll_t poll;
    uv_timer_t pause;
} rw_listener;

/* Set the callbacks first. False after logging why. */
bool rw_listener_open(rw_listener *listener, uv_loop_t *loop, const char *ip, int port, bool share);
/* Harmless if it is not open. The struct must live until the loop has run again. */
void rw_listener_close(rw_listener *listener);
