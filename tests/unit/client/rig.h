/* A session whose socket and clock are the test's. */
#pragma once
#include "../replica/frames.h"
#include "session/session.h"
#include "support/test.h"

#define NEW(type) rw_wire_new(&rw_client__##type##__descriptor, &arena)

extern roomwire_client *client;
/* Pings aside. */
extern const RwClient__ClientFrame *last_sent;
/* Also gets each event, if set. */
extern void (*listener)(const roomwire_event *event);

/* Leaves the client in the lobby, with a Join sent. */
void begin(void);
void begin_with(roomwire_options options);
/* Goes on into the room of frames.h, with the command "buy" and the control "turn". */
void begin_seated(void);
void end(void);

void pass_ms(int64_t ms);
void receive(const RwClient__ServerFrame *frame);
/* Lets the client open a socket, and welcomes it. */
void welcome(void);
RwClient__ServerFrame *joined_frame(uint64_t epoch, uint64_t last_durable);
RwClient__ServerFrame *delta_frame(uint64_t time_ms);

/* What the client sent, pings aside, and what it reported, since the last call. */
const char *sent(void);
const char *reported(void);
