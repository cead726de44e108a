#include "admin/access.h"

#include "admin/beacon.h"
#include "base/assert.h"
#include "base/text.h"
#include "base/variables.h"
#include "runtime/dial.h"
#include "text.h"

#include <arpa/inet.h>

enum {
    REDIS_SECONDS = 5
};

static const char *variable(const char *name, const char *fallback) {
    const char *text = rw_variable(name);
    return text ? text : fallback;
}

static const char *gateway_of(rw_beacon beacon, rw_arena *arena) {
    return beacon.url ? beacon.url
                      : rw_arena_format(arena, "http://127.0.0.1:%s", variable("PORT", "8080"));
}

const char *rw_access_default_gateway(rw_arena *arena) {
    const char *url = gateway_of(rw_beacon_read(variable("DATA", RW_DATA_FOLDER), arena), arena);
    return rw_text_starts(url, "http://") ? url + strlen("http://") : url;
}

bool rw_access_is_local(const char *url) {
    CURLU *parts = curl_url();
    char *host = NULL;
    uint8_t ip[4];
    bool local = curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK &&
                 curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
                 (!strcmp(host, "localhost") || !strcmp(host, "[::1]") ||
                  (inet_pton(AF_INET, host, ip) == 1 && ip[0] == 127));
    curl_free(host);
    curl_url_cleanup(parts);
    return local;
}

/* Turns it into HTTP, with no slash at the end. */
static bool read_url(rw_api *api) {
    static const struct {
        const char *given, *used;
    } schemes[] = {
        {"http://", "http"}, {"ws://", "http"}, {"https://", "https"}, {"wss://", "https"}};
    for (size_t i = 0; i < RW_COUNT_OF(schemes); i++) {
        if (!rw_text_starts(api->url, schemes[i].given))
            continue;
        const char *rest = api->url + strlen(schemes[i].given);
        size_t length = strlen(rest);
        while (length && rest[length - 1] == '/')
            length--;
        if (!length || strpbrk(rest, "?#"))
            break;
        api->url = rw_arena_format(&api->arena, "%s://%.*s", schemes[i].used, (int)length, rest);
        return true;
    }
    return rw_api_misuse(api, "--url takes http://HOST:PORT, or the same with ws, https or wss");
}

bool rw_access_locate(rw_api *api) {
    const char *folder = api->data ? api->data : variable("DATA", RW_DATA_FOLDER);
    const char *ambient = api->data ? NULL : rw_variable("REDIS");
    rw_beacon beacon = api->redis || ambient ? (rw_beacon){0} : rw_beacon_read(folder, &api->arena);
    if (api->data && !api->redis && !beacon.url) {
        rw_complain("no `roomwire up` is running with the data folder %s", folder);
        return false;
    }
    bool own_gateway = !api->url;
    if (own_gateway)
        api->url = gateway_of(beacon, &api->arena);
    if (!read_url(api))
        return false;
    /* This stack's token is not sent to another machine unless a flag asks for that. */
    if (!api->redis && (own_gateway || api->data || rw_access_is_local(api->url)))
        api->redis = ambient ? ambient : beacon.redis;
    if (!api->redis_password_file)
        api->redis_password_file =
            beacon.redis ? beacon.redis_password_file : rw_variable("REDIS_PASSWORD_FILE");
    return true;
}

static bool greet(const rw_api *api, redisContext *redis, const char *password) {
    redisReply *reply = NULL;
    if (!redis->err)
        reply = *password ? redisCommand(redis, "AUTH %s", password) : redisCommand(redis, "PING");
    bool welcome = reply && reply->type != REDIS_REPLY_ERROR;
    if (!welcome) {
        const char *error = reply ? reply->str : redis->errstr;
        const char *denial = rw_redis_explain_denial(error);
        rw_complain("cannot use Redis at %s: %s", api->redis, denial ? denial : error);
    }
    freeReplyObject(reply);
    return welcome;
}

redisContext *rw_access_redis(rw_api *api) {
    if (!api->redis) {
        rw_complain("cannot find Redis. Run this where `roomwire up` was started, or as "
                    "`docker compose exec gateway roomwire ...`, or give --data or --redis");
        return NULL;
    }
    rw_redis_address address;
    if (!rw_redis_address_parse(api->redis, &address)) {
        rw_api_misuse(api, "--redis takes HOST:PORT, or the path of a unix socket");
        return NULL;
    }
    const char *file = api->redis_password_file;
    const char *problem = file ? rw_credential_read(file, &address.password) : NULL;
    if (problem) {
        rw_complain("cannot use --redis-password-file %s: %s", file, problem);
        return NULL;
    }
    const struct timeval patience = {.tv_sec = REDIS_SECONDS};
    redisContext *redis = address.port
                              ? redisConnectWithTimeout(address.host, address.port, patience)
                              : redisConnectUnixWithTimeout(address.host, patience);
    RW_ASSERT(redis != NULL);
    if (!redis->err)
        redisSetTimeout(redis, patience);
    if (greet(api, redis, address.password.text))
        return redis;
    redisFree(redis);
    return NULL;
}

const rw_stored_secret rw_admin_token = {"admin_token", "admin token", "a gateway",
                                         "--data, --redis or --admin-token"};
const rw_stored_secret rw_webhook_secret = {"webhook_secret", "webhook secret", "a room process",
                                            "--data or --redis"};

static const char *read_secret(rw_api *api, redisContext *redis, const rw_stored_secret *secret) {
    const char *text = NULL;
    redisReply *reply = redisCommand(redis, "HGET rw:secrets %s", secret->field);
    if (!reply || reply->type == REDIS_REPLY_ERROR)
        rw_complain("cannot read the %s from Redis at %s: %s", secret->name, api->redis,
                    reply ? reply->str : redis->errstr);
    else if (reply->type != REDIS_REPLY_STRING ||
             !rw_text_printable((rw_bytes){(uint8_t *)reply->str, reply->len}))
        rw_complain("Redis at %s has no %s; %s makes one when it starts", api->redis, secret->name,
                    secret->maker);
    else
        text = rw_arena_copy(&api->arena, reply->str, reply->len);
    freeReplyObject(reply);
    return text;
}

bool rw_access_secret(rw_api *api, const rw_stored_secret *secret, const char **text) {
    if (!api->redis) {
        rw_complain("cannot find the %s. Run this where `roomwire up` was started, or as "
                    "`docker compose exec gateway roomwire ...`, or give %s",
                    secret->name, secret->flags);
        return false;
    }
    redisContext *redis = rw_access_redis(api);
    if (!redis)
        return false;
    *text = read_secret(api, redis, secret);
    redisFree(redis);
    return *text != NULL;
}

bool rw_access_token(rw_api *api) {
    if (!api->token)
        api->token = rw_variable("ADMIN_TOKEN");
    if (!api->token)
        return rw_access_secret(api, &rw_admin_token, &api->token);
    return rw_text_printable(rw_bytes_of_text(api->token)) ||
           rw_api_misuse(api, "the admin token has a control character in it");
}
