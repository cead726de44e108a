#include "backend.h"

#include "deeds.h"
#include "saved.h"
#include "sim.h"
#include "versions.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

static int64_t deed; /* or 0 */
static char room[ROOM_NAME_BYTES];
static bool calm;

static void send_order(void *user);

static void answered(void *user, unsigned status, rw_bytes body) {
    sim_trace("the backend's deed %" PRId64 " got %u %s", deed, status, (const char *)body.data);
    if (status == 200) {
        json_t *answer = json_loadb((const char *)body.data, body.length, 0, NULL);
        deeds_acknowledged(deed, json_integer_value(json_object_get(answer, "value")));
        sim_count("backend commands repeated", json_is_true(json_object_get(answer, "repeated")));
        json_decref(answer);
        if (calm || sim_chance(0.7))
            deed = 0;
    }
    sim_after(sim_between(0, calm ? 200 * RW_MS : 3 * RW_SECOND), send_order, NULL);
}

static void send_order(void *user) {
    if (!deed && calm)
        return;
    if (!deed) {
        snprintf(room, sizeof room, "farm-%" PRId64, sim_between(1, FARMS));
        deed = deeds_begin(DEED_ORDER, room, -1);
    }
    char target[160], key[32], body[32];
    snprintf(target, sizeof target,
             "/admin/v1/room/command?room=" GAME "/%s&command=order&kind=farm", room);
    snprintf(key, sizeof key, "deed-%" PRId64, deed);
    snprintf(body, sizeof body, "{\"deed\":%" PRId64 "}", deed);
    sim_request(&(sim_request_def){"POST", target, key, rw_bytes_of_text(body), answered});
}

/* As an operator would, once the cause has gone. */
static void release_quarantined(void *user) {
    sim_after(RW_SECOND, release_quarantined, NULL);
    if (!saved_quarantined())
        return;
    char target[160];
    snprintf(target, sizeof target, "/admin/v1/room/unquarantine?room=" GAME "/%s",
             saved_quarantined());
    sim_request(&(sim_request_def){"POST", target});
}

void backend_start(void) {
    sim_after(RW_SECOND, send_order, NULL);
}

void backend_calm(void) {
    calm = true;
    release_quarantined(NULL);
}

const char *backend_awaited(void) {
    return deed ? "the answer to the backend's command" : NULL;
}
