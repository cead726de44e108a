#include "host/listing.h"

#include "base/assert.h"

#include <jansson.h>

static const char *text_of(ProtobufCBinaryData bytes) {
    return bytes.len ? (const char *)bytes.data : "";
}

rw_bytes rw_listing(const rw_players *players, rw_arena *arena) {
    const rw_room_kind *kind = players->scene->kind;
    json_t *labels = json_object();
    for (size_t i = 0; i < players->spec->n_labels; i++) {
        const RwClient__Label *label = players->spec->labels[i];
        json_object_setn_new(labels, text_of(label->key), label->key.len,
                             json_stringn(text_of(label->value), label->value.len));
    }
    json_t *listing =
        json_pack("{ss si si si sb sb sb so}", "kind", kind->name, "players",
                  (int)rw_players_count(players, false), "seats", (int)kind->seats, "spectators",
                  (int)rw_players_count(players, true), "locked", players->locked, "invite_only",
                  players->spec->invite_only, "finished", players->finished, "labels", labels);
    char *text = json_dumps(listing, JSON_COMPACT);
    RW_ASSERT(text != NULL);
    rw_bytes copy = rw_bytes_of_text(rw_arena_copy(arena, text, strlen(text)));
    free(text);
    json_decref(listing);
    return copy;
}
