/* Turns a Join, in any of its modes, into a session that is attaching to one room. */
#pragma once
#include "core/session.h"

void rw_join(rw_client *client, const RwClient__Join *join);
/* Asks Redis which room a quick join or an invite code leads to. */
void rw_join_find(rw_session *session);
/* The session's first Joined is in `reliable`. From now on it attaches as one that was there. */
void rw_join_completed(rw_session *session, rw_bytes reliable);
