/* The URLs that a game may post to: the key `webhooks` of game.yaml. See docs/outbox.md. */
#pragma once
#include "pack/pack.h"

typedef struct {
    const char *name;
    const char *url; /* http or https */
    int64_t give_up_ms;
} rw_webhook_def;

struct rw_pack_webhooks {
    const rw_webhook_def *items;
    size_t count;
};

/* NULL if the pack has none of that name. */
const rw_webhook_def *rw_pack_webhook(const rw_pack *pack, const char *name);
