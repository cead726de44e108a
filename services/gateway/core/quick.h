/* Quick joins. room_match.lua picks the room, and reserves a seat there for a few seconds.
 * That is a forecast: the room itself decides, and if it refuses, the session tries another. */
#pragma once
#include "core/session.h"

void rw_quick_find(rw_session *session);
/* False unless the session is a quick join, and another room might not refuse it so. */
bool rw_quick_try_elsewhere(rw_session *session, const RwBus__RoomAnswer *answer);
/* Gives back the session's reservation, if it has one. */
void rw_quick_release(rw_session *session);
