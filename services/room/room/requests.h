/* The calls that a running room answers: attaches at once, and the others once saved. */
#pragma once
#include "room/room.h"

/* Takes an RW_ARRIVAL_REQUEST. */
void rw_requests_take(rw_room *room, const rw_arrival *arrival);
/* Answers the requests whose checkpoint has been saved. */
void rw_requests_saved(rw_room *room);
