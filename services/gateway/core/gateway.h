/* The gateway's core: it stands between clients' sockets and the rooms that they play in. */
#pragma once
#include "admin/admin.h"
#include "base/arena.h"
#include "base/dict.h"
#include "base/map.h"
#include "call/call.h"
#include "core/catalog.h"
#include "core/jwt.h"
#include "core/socket.h"
#include "web/assets.h"

typedef struct {
    rw_publications publications;
    /* Random. It signs tokens, unless Redis holds a key already. */
    rw_token_key fresh_key;
    rw_admin_settings admin;
    rw_jwt_rules jwt;
    bool allow_guests;
    int64_t connections_max;         /* past it, a new client is closed with UNAVAILABLE */
    int64_t address_connections_max; /* past it, with RATE_LIMITED */
    /* Optional. Called once, when the core starts to drain. */
    void (*stop_accepting)(void *user);
    /* Optional. Called once a client could play, and then with some summaries until one has come.
     */
    void (*announce)(void *user);
    void *user;
} rw_gateway_settings;

/* Its settings are an rw_gateway_settings. */
extern const rw_core_type rw_gateway_core;

typedef enum {
    RW_DISCONNECT_BY_CLIENT,
    RW_DISCONNECT_TEXT,
    RW_DISCONNECT_MALFORMED,
    RW_DISCONNECT_TOO_LARGE,
    RW_DISCONNECT_NO_HELLO,
    RW_DISCONNECT_BAD_HELLO,
    RW_DISCONNECT_VERSION,
    RW_DISCONNECT_BAD_TOKEN,
    RW_DISCONNECT_NO_GUESTS,
    RW_DISCONNECT_ADDRESS_FULL,
    RW_DISCONNECT_TIMEOUT,
    RW_DISCONNECT_RATE_LIMITED,
    RW_DISCONNECT_TOO_SLOW,
    RW_DISCONNECT_UNAVAILABLE,
    RW_DISCONNECT_GOING_AWAY,
    RW_DISCONNECT_COUNT,
} rw_disconnect;

/* Since the last summary. */
typedef struct {
    uint64_t connects, joins, joins_refused, reattaches, batches;
    uint64_t frames_received, bytes_received, frames_sent, bytes_sent;
    uint64_t views_dropped, stale_outputs, resyncs, commands_busy;
    uint64_t admin_requests, admin_unauthorized;
    uint64_t disconnects[RW_DISCONNECT_COUNT];
} rw_gateway_counts;

typedef struct rw_remote_room rw_remote_room;

struct rw_gateway {
    rw_port *port;
    const rw_gateway_settings *settings;
    rw_calls *calls;
    rw_catalog catalog;
    rw_admin admin;
    rw_assets assets;
    rw_map clients, sessions; /* by id */
    size_t admitted;          /* clients, less those that are being told that there is no place */
    rw_dict addresses;        /* how many of those each has, as a size_t */
    rw_dict rooms;            /* by id: those that have a session here */
    rw_map clocks;            /* by room process: see rooms.c */
    RW_VEC(rw_remote_room *) waiting; /* the rooms that have a batch due */
    int64_t batch_us;                 /* no batch is due earlier */
    int64_t sweep_us; /* when clients and sessions next have their deadlines checked */
    uint64_t serial;
    unsigned announcements;
    bool draining;
    int64_t drain_until_us;
    rw_arena scratch; /* emptied by each step */
    rw_gateway_counts counts;
};

/* Never 0, and used by no other gateway. */
uint64_t rw_gateway_new_id(rw_gateway *gateway);
/* Brings the next sweep forward to this time. */
void rw_gateway_sweep_by(rw_gateway *gateway, int64_t due_us);

/* Stands for a client or a session in a store request, which may outlive it. */
typedef struct {
    rw_gateway *gateway;
    uint64_t id;
} rw_ticket;

rw_ticket *rw_ticket_create(rw_gateway *gateway, uint64_t id);
/* Frees it, and returns what it held. */
rw_ticket rw_ticket_redeem(rw_ticket *ticket);
