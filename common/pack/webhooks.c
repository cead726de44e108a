#include "pack/webhooks.h"

#include "base/text.h"
#include "pack/loader.h"

enum {
    WEBHOOKS_MAX = 64,
    URL_BYTES_MAX = 2048,
};

#define DAY_MS (24 * RW_HOUR_MS)

static bool port_valid(const char *digits, size_t length) {
    long port = strtol(digits, NULL, 10);
    return strspn(digits, "0123456789") == length && port >= 1 && port <= UINT16_MAX;
}

/* NULL, or what is wrong with the part between "//" and the path. */
static const char *check_authority(const char *host) {
    const char *end = host + strcspn(host, "/?#");
    if (memchr(host, '@', (size_t)(end - host)))
        return "must not hold a user name or a password; the receiver checks the signature instead";
    const char *after = host + strcspn(host, *host == '[' ? "]/?#" : ":/?#");
    if (after == host || (*host == '[' && *after++ != ']'))
        return "must name a host";
    if (after < end && (*after != ':' || !port_valid(after + 1, (size_t)(end - after - 1))))
        return "must have a port from 1 to 65535, or none";
    return NULL;
}

static const char *check_url(const char *url) {
    if (!rw_text_starts(url, "http://") && !rw_text_starts(url, "https://"))
        return "must start with http:// or https://";
    if (strlen(url) > URL_BYTES_MAX)
        return "must be at most 2048 bytes long";
    for (const unsigned char *at = (const unsigned char *)url; *at; at++)
        if (*at <= ' ' || *at > '~')
            return "must be ASCII with no spaces; percent-encode the rest";
    return check_authority(strstr(url, "//") + 2);
}

static void load_webhook(rw_loader *loader, const rw_yaml *node, rw_webhook_def *webhook) {
    *webhook = (rw_webhook_def){rw_load_name(loader, node->key), "", DAY_MS};
    const rw_yaml *url = rw_load_main(loader, node, RW_KEYS("url", "give_up"));
    rw_yaml_duration(rw_yaml_get(node, "give_up"), 1000, 30 * DAY_MS, &webhook->give_up_ms,
                     loader->problems);
    if (!rw_yaml_expect(url, RW_YAML_SCALAR, loader->problems))
        return;
    webhook->url = url->text;
    const char *problem = check_url(url->text);
    if (problem)
        rw_problem_at(loader->problems, url, "a webhook's URL %s", problem);
}

void rw_load_webhooks(rw_loader *loader, const rw_yaml *map) {
    size_t count = rw_load_count(loader, map, RW_YAML_MAP, WEBHOOKS_MAX);
    if (!count)
        return;
    rw_webhook_def *items = RW_ARENA_NEW(loader->arena, rw_webhook_def, count);
    for (size_t i = 0; i < count; i++)
        load_webhook(loader, &map->items[i], &items[i]);
    rw_pack_webhooks *webhooks = RW_ARENA_NEW(loader->arena, rw_pack_webhooks, 1);
    *webhooks = (rw_pack_webhooks){items, count};
    loader->pack->webhooks = webhooks;
}

const rw_webhook_def *rw_pack_webhook(const rw_pack *pack, const char *name) {
    uint32_t index = pack->webhooks ? RW_INDEX_OF(*pack->webhooks, name) : RW_NO_INDEX;
    return index == RW_NO_INDEX ? NULL : &pack->webhooks->items[index];
}
