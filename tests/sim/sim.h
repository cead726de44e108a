/* What the simulator's engine offers to the game that is played in it.
 *
 * The services run as they do in production, common/runtime included, on stand-ins for libuv,
 * ZeroMQ and the connection to Redis. Each seed has an operating-system process and an empty Redis
 * to itself, so there is one world, and its state may be static. Whatever decides anything must
 * come from the functions here: no real clock, no other random numbers, no order of addresses. */
#pragma once
#include "call/port.h"

/* Time and chance. */

/* Since the seed began. Each process's monotonic clock is this plus a constant of its own. */
int64_t sim_now_us(void);
/* Redis's wall clock, which a fault may step either way. It leaves out the test clock. */
int64_t sim_utc_us(void);
/* Calls back once, outside any process. Equal times keep their order. */
void sim_after(int64_t delay_us, void (*call)(void *user), void *user);
/* In [low, high]. */
int64_t sim_between(int64_t low, int64_t high);
bool sim_chance(double probability);

/* Reporting. */

/* Ends the seed as failed. `check` is a short fixed name, such as "one-writer". */
_Noreturn void sim_fail(const char *check, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* A line of --trace. It costs nothing otherwise, and is no part of the trace's hash. */
void sim_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Adds to a count that is summed over all seeds and printed at the end. */
void sim_count(const char *name, uint64_t amount);

/* Processes. */

typedef struct {
    char name[24]; /* such as "room-3" */
    rw_service service;
    rw_peer id;
    /* NULL before its first lease, and once it has ended. A check may read both. */
    void *core;
    const rw_port *port;
    bool frozen, stopping, ended;
} sim_process;

/* All that were ever started, oldest first, and then NULL. They last as long as the seed. */
sim_process *sim_process_at(size_t index);
/* NULL if there never was one. */
sim_process *sim_process_find(rw_peer id);

/* Runs a command on Redis at once, whatever the faults. The words end with NULL, and the reply
 * lasts until the next call. */
const rw_reply *sim_redis(const char *word, ...) __attribute__((sentinel));

/* Clients. Nothing here calls back from within a call. */

typedef struct sim_socket sim_socket;

typedef struct {
    /* One binary message, which is only lent. They come in order, and none is left out. */
    void (*received)(void *user, rw_bytes frame);
    /* With the gateway's close code, or 0 if the connection broke. The socket is then gone. */
    void (*closed)(void *user, unsigned code);
    void *user;
} sim_socket_def;

/* A WebSocket to some gateway. It may be written to at once, and answers pings by itself. If no
 * gateway takes it, `closed` follows. */
sim_socket *sim_socket_open(const sim_socket_def *def);
void sim_socket_send(sim_socket *socket, rw_bytes frame);
/* While a client does not read, its backlog grows in the gateway. */
void sim_socket_set_reading(sim_socket *socket, bool reading);
/* Nothing more is called back. Harmless if NULL. */
void sim_socket_close(sim_socket **socket);

typedef struct {
    const char *method;
    const char *target;          /* a path and perhaps a query, with nothing escaped */
    const char *idempotency_key; /* may be NULL */
    rw_bytes body;
    /* Optional, and called once. With status 0 there was no answer, and the request may or may
     * not have had its effect. The body is lent, and followed by a NUL. */
    void (*done)(void *user, unsigned status, rw_bytes body);
    void *user;
} sim_request_def;

/* Sends a copy to some gateway, with the admin token. Gateways let guests in, and have the test
 * clock. */
void sim_request(const sim_request_def *def);

/* The game. A seed starts the stack, plays under faults, mends everything, and plays on until the
 * game has settled. Then each process is stopped in good order. */

typedef struct {
    /* The pack that each gateway publishes as it starts. */
    const char *pack_folder;
    /* Names for sim_count, up to a NULL. A set of seeds fails if one of them stays at 0. */
    const char *const *required_counts;

    /* Before the first process starts. */
    void (*start)(void);
    /* A fault: publish another version of the pack. */
    void (*reload)(void);
    /* The faults are over, and each service has a process that runs or is starting. */
    void (*calm)(void);
    /* Asked ten times a second from then on. NULL once all has settled and the last checks have
     * passed, or else what is still awaited, with which the seed fails after a minute. */
    const char *(*awaited)(void);
    /* Every process has ended. Frees what the game holds, and closes its sockets. Whatever
     * sim_after or sim_request still owed is never called. */
    void (*finish)(void);

    /* The rest observe, and are optional. All that they are given is lent. */

    /* A core has sent a message, and its port has taken it. */
    void (*sent)(sim_process *from, rw_peer to, rw_lane lane, const RwBus__Message *message);
    /* A core is about to be given a message. */
    void (*delivering)(sim_process *to, const rw_sender *from, const RwBus__Message *message);
    /* Redis has just run a script. The caller may have ended, or may never get the reply. */
    void (*stored)(sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                   size_t count, const rw_reply *reply);
    /* A core has returned from its `step`. */
    void (*stepped)(sim_process *process);
    /* A record at level info or above. The line is JSON, and its time and pid are real. */
    void (*logged)(sim_process *process, const char *event, rw_bytes line);
    /* A webhook has reached its receiver. Returns the status, which the sender may never see. */
    unsigned (*posted)(const char *url, const char *key, rw_bytes json);
    /* It was killed, or has stopped. Its core is gone. */
    void (*ended)(sim_process *process);
} sim_game_type;

/* tests/sim/game defines it. */
extern const sim_game_type sim_game;
