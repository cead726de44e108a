/* One core of each service on a virtual clock, with a bus that loses nothing. */
#pragma once
#include "core/socket.h"
#include "support/store.h"

/* Optional. Is shown each message on its way, and returns what to deliver in its place. */
extern const RwBus__Message *(*stack_intercept)(rw_service from, rw_service to,
                                                const RwBus__Message *message);

void stack_start(void);
void stack_stop(void);
void stack_run(int64_t ms);
/* Time passes while nothing runs. */
void stack_stall(int64_t ms);
/* Starts another in its place. The gateway's sockets are closed. */
void stack_replace(rw_service service, bool drained);
/* Tells every other core that messages from or to this one were lost. */
void stack_gap(rw_service service);
void stack_deliver(rw_service from, rw_service to, const RwBus__Message *message);

rw_gateway *stack_gateway(void);
