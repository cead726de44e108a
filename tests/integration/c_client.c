/* Usage: test-c-client URL ROOM [CA_FILE]. Keeps durable commands in flight in the game "arena",
 * whose "count" replies with how often it has run, until it has resumed and sent some more. */
#include <inttypes.h>
#include <roomwire.h>
#include <stdio.h>
#include <unistd.h>

enum {
    IN_FLIGHT = 8,
    AFTER_RESUME = 16,
};

static uint64_t sent, answered, last = UINT64_MAX;
static bool left;

static void on_event(roomwire_client *client, const roomwire_event *event, void *user) {
    const roomwire_entity *me = roomwire_own_entity(client);
    if (event->type == ROOMWIRE_EVENT_REPLY) {
        printf("reply %" PRIu64 " %d %" PRId64 "\n", event->id, event->code,
               event->value.as.integer);
        if (++answered == last)
            roomwire_leave(client);
    } else if (event->type == ROOMWIRE_EVENT_STATE) {
        printf("state %d %" PRIu64 " %" PRIu64 "\n", event->code, roomwire_entity_id(me),
               sent - answered);
    } else if (event->type == ROOMWIRE_EVENT_REJOINED && last == UINT64_MAX) {
        last = sent + AFTER_RESUME;
    }
    left |= event->type == ROOMWIRE_EVENT_LEFT;
    while (roomwire_current_room(client) && sent < last && sent - answered < IN_FLIGHT &&
           roomwire_command(client, "count", NULL, 0, 0))
        sent++;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    roomwire_options options = ROOMWIRE_INIT(roomwire_options);
    options.url = argv[1];
    options.ca_file = argv[3];
    options.callback = on_event;
    roomwire_client *client = roomwire_connect(&options);
    roomwire_join_options join = ROOMWIRE_INIT(roomwire_join_options);
    join.game = "arena";
    join.room = argv[2];
    roomwire_join(client, &join);
    while (!left && roomwire_poll(client))
        usleep(2000);
    if (answered != last)
        fprintf(stderr, "%s\n", roomwire_problem(client));
    roomwire_destroy(client);
    return answered != last;
}
