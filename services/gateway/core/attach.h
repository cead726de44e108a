/* Binds a session to its seat, wherever the room runs, and again whenever the room moves. */
#pragma once
#include "core/session.h"

/* Asks now, in place of any earlier attempt. It never ends the session. */
void rw_attach(rw_session *session);
/* The room has a new epoch: sessions that are not on their way to its owner go there. */
void rw_attach_follow(rw_remote_room *room);
void rw_attach_room_gone(rw_gateway *gateway, rw_peer from, const RwBus__RoomGone *gone);
/* A room process has gone, or messages to or from it were lost. */
void rw_attach_owner_lost(rw_gateway *gateway, rw_peer peer);
