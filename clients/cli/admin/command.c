#include "admin/command.h"

#include "base/text.h"
#include "json.h"
#include "text.h"

#include <sodium.h>

static const char *make_key(rw_arena *arena) {
    uint8_t random[16];
    randombytes_buf(random, sizeof random);
    size_t size = 2 * sizeof random + 1;
    return sodium_bin2hex(rw_arena_alloc(arena, size, 1), size, random, sizeof random);
}

/* Whether the request may have reached the room all the same. */
static bool in_doubt(const char *code) {
    return !*code || strcmp(code, "timeout") == 0 || strcmp(code, "unavailable") == 0;
}

bool rw_command_send(rw_api *api, const char *room, const rw_backend_command *command) {
    if (command->kind && !strchr(room, '/'))
        return rw_api_misuse(api, "with --kind, name the room as GAME/NAME");
    if (command->key && !rw_text_printable(rw_bytes_of_text(command->key)))
        return rw_api_misuse(api, "--key has a control character in it");
    const char *id = command->kind ? room : rw_api_find_room(api, room);
    if (!id)
        return false;
    const char *key = command->key ? command->key : make_key(&api->arena);
    json_t *answer = rw_api_post_once(
        api, "room/command", RW_QUERY("room", id, "command", command->name, "kind", command->kind),
        key, command->arguments ? command->arguments : "");
    if (!answer) {
        if (!command->key && in_doubt(api->error_code))
            rw_complain("to try again without running it twice, add --key %s", key);
        return false;
    }
    const json_t *value = json_object_get(answer, "value");
    if (api->json)
        rw_print_json(answer);
    else
        printf("%s%s%s\n", rw_get_true(answer, "repeated") ? "Done before" : "Done",
               json_is_null(value) ? "" : ": ",
               json_is_null(value) ? "" : rw_show_json(value, &api->arena));
    return true;
}
