#include "core/checks.h"

#include "base/text.h"
#include "wire/wire.h"

bool rw_name_valid(ProtobufCBinaryData name) {
    return name.len > 0 && name.len <= RW_CLIENT_NAME_BYTES_MAX &&
           rw_text_printable(rw_wire_bytes(name));
}

char *rw_name_text(ProtobufCBinaryData name, rw_arena *arena) {
    return rw_arena_copy(arena, name.len ? name.data : (const uint8_t *)"", name.len);
}

bool rw_check_name(rw_client *client, const char *what, ProtobufCBinaryData name) {
    if (rw_name_valid(name))
        return true;
    rw_client_refuse(client, RW_ERROR_CODE(INVALID),
                     rw_arena_format(&client->gateway->scratch, "%s " RW_NAME_RULE, what));
    return false;
}

static bool repeats_a_key(RwClient__Label *const *labels, size_t at) {
    for (size_t i = 0; i < at; i++)
        if (rw_bytes_equal(rw_wire_bytes(labels[i]->key), rw_wire_bytes(labels[at]->key)))
            return true;
    return false;
}

bool rw_check_labels(rw_client *client, RwClient__Label *const *labels, size_t count) {
    if (count > RW_LABELS_MAX) {
        rw_client_refuse(client, RW_ERROR_CODE(INVALID), "there may be at most 16 labels");
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!rw_check_name(client, "a label's key", labels[i]->key) ||
            !rw_check_name(client, "a label's value", labels[i]->value))
            return false;
        if (repeats_a_key(labels, i)) {
            rw_client_refuse(client, RW_ERROR_CODE(INVALID), "two labels have the same key");
            return false;
        }
    }
    return true;
}

const rw_pack *rw_check_game(rw_client *client, ProtobufCBinaryData name) {
    rw_gateway *gateway = client->gateway;
    if (!rw_check_name(client, "a game's name", name))
        return NULL;
    const char *text = rw_name_text(name, &gateway->scratch);
    const rw_game *game = rw_dict_get(&gateway->catalog.games, text);
    if (game && game->pack)
        return game->pack;
    if (game || !gateway->catalog.published)
        rw_client_refuse(client, RW_ERROR_CODE(UNAVAILABLE),
                         rw_arena_format(&gateway->scratch, "the game \"%s\" is not loaded", text));
    else
        rw_client_refuse(client, RW_ERROR_CODE(NO_GAME),
                         rw_arena_format(&gateway->scratch, "there is no game \"%s\"", text));
    return NULL;
}

const rw_room_kind *rw_check_kind(rw_client *client, const rw_pack *pack,
                                  ProtobufCBinaryData name) {
    rw_arena *scratch = &client->gateway->scratch;
    if (!name.len)
        return &pack->kinds.items[0];
    if (!rw_check_name(client, "a room kind", name))
        return NULL;
    const char *text = rw_name_text(name, scratch);
    uint32_t index = RW_INDEX_OF(pack->kinds, text);
    if (index != RW_NO_INDEX)
        return &pack->kinds.items[index];
    rw_client_refuse(client, RW_ERROR_CODE(INVALID),
                     rw_arena_format(scratch, "\"%s\" has no room kind \"%s\"", pack->name, text));
    return NULL;
}
