/* From rooms to clients: each flush becomes one frame for each recipient, without being decoded. */
#pragma once
#include "core/session.h"

void rw_fanout(rw_gateway *gateway, const rw_sender *from, const RwBus__RoomOutput *output);
