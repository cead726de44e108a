/* The game of the outbox's tests, and the other end of the calls between rooms. */
#pragma once
#include "client.h"

#define ROOM_PEER PEER_OF(RW_SERVICE_ROOM)

/* The room is of the kind `r`, with these keys too, and exists. Its calls to rooms wait in
 * rig.calls. Its command `push` appends the hex digit `n` to the number that `pushed` returns. */
void mail_start(const char *room);
int64_t pushed(void);

/* The oldest call to a room that has no answer. */
const RwBus__RoomRequest *mail_asked(void);
void mail_answer(RwClient__ErrorCode error, rw_peer owner);

/* Calls the rig's room, and runs until the answer has come. */
const RwBus__RoomAnswer *mail_call(RwBus__RoomRequest request);
/* Only sends it. */
void mail_post(RwBus__RoomRequest request);
/* Since mail_start. */
size_t mail_answer_count(void);
/* Hands the oldest call to a room to the rig's own, and that one's answer back. */
void mail_loop_back(void);
void mail_stop(void);
