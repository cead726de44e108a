/* `roomwire admin-token` and `webhook-secret`. See docs/admin.md. */
#include "commands.h"

#include "admin/access.h"
#include "text.h"

static int print_secret(rw_command_line line, const rw_stored_secret *secret, const char *json_key,
                        int argc, char **argv) {
    rw_api api = {0};
    const char *text = NULL;
    bool found =
        rw_api_parse(&api, line, 0, 0, argc, argv) && rw_access_secret(&api, secret, &text);
    if (found && api.json) {
        json_t *answer = json_pack("{ss}", json_key, text);
        rw_print_json(answer);
        json_decref(answer);
    } else if (found) {
        puts(text);
    }
    return rw_api_close(&api, found);
}

int rw_cmd_admin_token(int argc, char **argv) {
    const rw_command_line line = {"roomwire admin-token [--data DIR | --redis ADDRESS]",
                                  "Prints the admin token that is in Redis."};
    return print_secret(line, &rw_admin_token, "token", argc, argv);
}

int rw_cmd_webhook_secret(int argc, char **argv) {
    const rw_command_line line = {"roomwire webhook-secret [--data DIR | --redis ADDRESS]",
                                  "Prints the secret that signs webhooks."};
    return print_secret(line, &rw_webhook_secret, "secret", argc, argv);
}
