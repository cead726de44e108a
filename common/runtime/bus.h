/* Messages between processes. One ROUTER receives from everyone, and links send.
 * The owner decides when: it calls `receive` and `flush` in each turn for which it was woken. */
#pragma once
#include "runtime/link.h"

typedef struct rw_bus rw_bus;

typedef struct {
    rw_peer self;
    const char *bind_ip;
    /* There may be something to receive, or room to send. */
    void (*wake)(void *user);
    /* These two may send, and may not add or remove peers. */
    void (*message)(void *user, const rw_sender *from, const RwBus__Message *message);
    void (*gap)(void *user, rw_peer peer);
    /* An envelope from an unknown sender is being held for rw_bus_release_held. */
    void (*stranger)(void *user);
    void *user;
    /* Only peers with the same are heard. With NULL, traffic is plain and anyone is heard. */
    const char *secret;
} rw_bus_def;

/* Listens on a port that the system picks. NULL with errno set if it cannot. */
rw_bus *rw_bus_create(uv_loop_t *loop, const rw_bus_def *def);
/* Blocks for a moment, if what has been flushed has not left yet. Harmless if NULL. */
void rw_bus_destroy(rw_bus **bus);
int rw_bus_port(const rw_bus *bus);

/* Without `connect`, the first message to the peer opens the connection. */
void rw_bus_add_peer(rw_bus *bus, rw_peer id, rw_service service, const char *address,
                     bool connect);
void rw_bus_remove_peer(rw_bus *bus, rw_peer id);

/* As a port's `send`. */
bool rw_bus_send(rw_bus *bus, rw_peer to, rw_lane lane, const RwBus__Message *message);
/* Returns when to flush again at the latest, or RW_NEVER if nothing is left to send. */
int64_t rw_bus_flush(rw_bus *bus);
/* Call it about once a second, so that the loss of a lane's last envelope is noticed too. */
void rw_bus_probe(rw_bus *bus, int64_t now_us);

/* Delivers what has arrived, up to a budget. True if more may be waiting. Unless `thorough`, it
 * trusts the last poll of the loop about whether to look. Arrivals wake nobody before the first
 * call. */
bool rw_bus_receive(rw_bus *bus, bool thorough);
/* Delivers held envelopes whose sender is now a peer. Of the rest, it discards those that came
 * before `asked_us`, when the list of members was asked for. */
void rw_bus_release_held(rw_bus *bus, int64_t asked_us);

/* Since the last call. */
rw_bus_stats rw_bus_take_stats(rw_bus *bus);
