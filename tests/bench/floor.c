/* The least that a server can do in the arena workload: the socket calls, and nothing else.
 *
 * Usage: bench-floor ROOMS. Prints its port. A client names its room by number in the path. Every
 * 50 ms a room sends each client the same WebSocket frame of zeroes. Inputs are read and ignored.
 */
#include "base/assert.h"
#include "base/memory.h"
#include "base/vec.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    PERIOD_NS = 50000000,
    UPDATE_BYTES = 4500, /* what Colyseus sends for 200 entities */
    ROOMS_MAX = 10000,
    EVENTS_MAX = 256,
};

typedef RW_VEC(int) room;

static const uint8_t update[4 + UPDATE_BYTES] = {0x82, 126, UPDATE_BYTES >> 8, UPDATE_BYTES & 255};
static room *rooms;
static size_t room_count;
static int poller;

static void watch(int descriptor) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    RW_ASSERT(epoll_ctl(poller, EPOLL_CTL_ADD, descriptor, &event) == 0);
}

static int start_listening(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    RW_ASSERT(listener >= 0 && bind(listener, (struct sockaddr *)&address, length) == 0);
    RW_ASSERT(listen(listener, SOMAXCONN) == 0);
    RW_ASSERT(getsockname(listener, (struct sockaddr *)&address, &length) == 0);
    printf("%u\n", ntohs(address.sin_port));
    fflush(stdout);
    return listener;
}

/* The rooms take turns, evenly through the period, as the baseline's do. */
static int start_clock(void) {
    struct timespec turn = {.tv_nsec = PERIOD_NS / (long)room_count};
    int clock = timerfd_create(CLOCK_MONOTONIC, 0);
    RW_ASSERT(timerfd_settime(clock, 0, &(struct itimerspec){turn, turn}, NULL) == 0);
    return clock;
}

/* Waits for the request, which the benchmark's clients send at once and in one piece.
 * Returns the room that it names, or NULL. */
static room *shake_hands(int client) {
    static const char header[] = "Sec-WebSocket-Key: ";
    char text[1024] = "";
    const char *key = read(client, text, sizeof text - 1) > 0 ? strstr(text, header) : NULL;
    size_t number = strtoul(text + strlen("GET /"), NULL, 10);
    if (!key || number >= room_count)
        return NULL;
    char salted[64];
    uint8_t digest[SHA_DIGEST_LENGTH], proof[32];
    snprintf(salted, sizeof salted, "%.24s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
             key + strlen(header));
    EVP_EncodeBlock(proof, SHA1((uint8_t *)salted, strlen(salted), digest), sizeof digest);
    dprintf(client,
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            "Sec-WebSocket-Accept: %s\r\n\r\n",
            (const char *)proof);
    return &rooms[number];
}

static void seat(int listener) {
    int client = accept(listener, NULL, NULL);
    RW_ASSERT(client >= 0);
    room *joined = shake_hands(client);
    if (!joined) {
        close(client);
        return;
    }
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    RW_PUSH(*joined, client);
    watch(client);
}

static void flush_due(int clock) {
    static size_t turn;
    uint64_t due = 0;
    RW_ASSERT(read(clock, &due, sizeof due) == sizeof due);
    for (; due > 0; due--) {
        const room *next = &rooms[turn++ % room_count];
        for (size_t i = 0; i < next->count; i++)
            send(next->items[i], update, sizeof update, MSG_NOSIGNAL);
    }
}

int main(int argc, char **argv) {
    room_count = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (room_count < 1 || room_count > ROOMS_MAX) {
        fprintf(stderr, "Usage: bench-floor ROOMS, from 1 to %d\n", ROOMS_MAX);
        return 2;
    }
    rooms = rw_alloc(room_count, sizeof *rooms);
    poller = epoll_create1(0);
    int listener = start_listening(), clock = start_clock();
    watch(listener);
    watch(clock);
    for (;;) {
        struct epoll_event events[EVENTS_MAX];
        int count = epoll_wait(poller, events, EVENTS_MAX, -1);
        for (int i = 0; i < count; i++) {
            char input[4096];
            if (events[i].data.fd == listener)
                seat(listener);
            else if (events[i].data.fd == clock)
                flush_due(clock);
            else if (read(events[i].data.fd, input, sizeof input) <= 0)
                return 0; /* the first client to leave ends the run */
        }
    }
}
