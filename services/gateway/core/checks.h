/* The rules for the names and labels that clients send.
 * Each rw_check function that fails has sent the client an Error that says why. */
#pragma once
#include "core/client.h"

enum {
    RW_CLIENT_NAME_BYTES_MAX = 128,
    RW_LABELS_MAX = 16,
};

#define RW_NAME_RULE "must be 1 to 128 bytes of UTF-8 with no control characters"

bool rw_name_valid(ProtobufCBinaryData name);
/* A copy that ends in a NUL. */
char *rw_name_text(ProtobufCBinaryData name, rw_arena *arena);

/* `what` is for the message: "a room's name". */
bool rw_check_name(rw_client *client, const char *what, ProtobufCBinaryData name);
bool rw_check_labels(rw_client *client, RwClient__Label *const *labels, size_t count);
/* NULL unless the game is on offer. */
const rw_pack *rw_check_game(rw_client *client, ProtobufCBinaryData name);
/* An empty name means the first kind. NULL if there is no such kind. */
const rw_room_kind *rw_check_kind(rw_client *client, const rw_pack *pack, ProtobufCBinaryData name);
