/* What `roomwire deploy` and `roomwire up` share. What returns NULL or false has said why. */
#pragma once
#include "admin/api.h"
#include "base/bytes.h"

#include <stdio.h>

/* What a new version may cost. */
typedef struct {
    bool force, discard_edits;
} rw_consent;

#define RW_CONSENT_QUERY(consent)                                                                  \
    "force", (consent).force ? "1" : NULL, "discard_edits", (consent).discard_edits ? "1" : NULL

/* Bundles a folder and loads it, printing its problems as `roomwire check` does. Unless `name` is
 * NULL, the game's name is appended to it. */
bool rw_publish_check(const char *folder, rw_buffer *bundle, rw_buffer *name);
/* The answer is the api's. */
json_t *rw_publish(rw_api *api, rw_bytes bundle, const char *source, rw_consent consent);
/* Says what a deploy or a rollback did. */
void rw_publish_report(const json_t *answer, const char *verb, FILE *to, rw_arena *arena);
