/* Gathers what one flush has for its sessions into one message for each gateway. */
#pragma once
#include "players/players.h"

typedef struct {
    rw_peer gateway;
    RW_VEC(ProtobufCBinaryData) views;
    RW_VEC(RwBus__Recipient *) recipients;
    size_t bytes;
} rw_batch;

typedef struct {
    rw_scene *scene;
    int64_t next_flush_us;
    rw_bytes broadcast;
    RW_VEC(rw_batch) batches;
} rw_output;

/* Adds a session with its mail and a view, which may be empty. Views with the same address are
 * sent once. Everything is borrowed until rw_output_send, and the caller fills in the rest. */
RwBus__Recipient *rw_output_add(rw_output *output, const rw_mail *mail, rw_bytes view);
/* Marks the farewells that the bus refuses. The other sessions of that gateway start again from a
 * Joined. */
void rw_output_send(rw_output *output, rw_players *players);

/* Sends part of a ServerFrame on the bulk lane, now. False if that is full. */
bool rw_output_bulk(rw_scene *scene, rw_seat *to, rw_bytes frame);
