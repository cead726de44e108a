/* From clients to rooms: one batch for each room, timed to arrive just before its flush. */
#pragma once
#include "core/session.h"

void rw_traffic_input(rw_session *session, const RwClient__Input *input);
/* The session has something for the next batch. Until it is attached, that waits. */
void rw_traffic_schedule(rw_session *session);
/* After a Joined: all that the room may have lost goes again. */
void rw_traffic_resend(rw_session *session);
/* Sends the batches that are due. */
void rw_traffic_step(rw_gateway *gateway);

/* These two are sent at once and only once: if one is lost, the room's next output repeats it. */

/* The last that a session has to say, and that its socket is lost. */
void rw_traffic_farewell(rw_session *session);
/* Tells the sender of an output that these sessions are not here. */
void rw_traffic_disown(rw_gateway *gateway, rw_peer to, const RwBus__RoomOutput *output,
                       uint64_t *sessions, size_t count);
