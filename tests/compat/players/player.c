/* Usage: player URL. The session that is recorded of the C library. */
#include <roomwire.h>

#include <stdio.h>
#include <unistd.h>

static void play(roomwire_client *client, const roomwire_event *event, void *user) {
    static int replies;
    if (event->type == ROOMWIRE_EVENT_STATE && event->code == ROOMWIRE_STATE_CONNECTED) {
        roomwire_join_options join = {sizeof join, .game = "keepsake", .room = "c"};
        roomwire_join(client, &join);
    } else if (event->type == ROOMWIRE_EVENT_JOINED) {
        roomwire_set_input(client, "lean", -1);
        roomwire_command(client, "step", NULL, 0, 0);
    } else if (event->type == ROOMWIRE_EVENT_REPLY && ++replies == 1) {
        const roomwire_value words = {ROOMWIRE_TYPE_TEXT, .as.text = "Grüße, 世界"};
        roomwire_command(client, "shout", &words, 1, 0);
    } else if (event->type == ROOMWIRE_EVENT_REPLY && replies == 2) {
        roomwire_spawn(client, "kite", &(roomwire_vec3){1, 2, 3}, 0, ROOMWIRE_DURABLE);
    } else if (event->type == ROOMWIRE_EVENT_REPLY) {
        roomwire_leave(client);
    } else if (event->type == ROOMWIRE_EVENT_LEFT) {
        *(bool *)user = true;
    }
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    bool done = false;
    roomwire_options options = {sizeof options, argv[1], "Eve", .callback = play, .user = &done};
    roomwire_client *client = roomwire_connect(&options);
    while (!done && roomwire_poll(client))
        usleep(1000);
    if (!done)
        fprintf(stderr, "%s\n", roomwire_problem(client));
    roomwire_destroy(client);
    return !done;
}
