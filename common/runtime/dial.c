#include "runtime/dial.h"

#include "base/assert.h"
#include "base/memory.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

enum {
    DEFAULT_PORT = 6379
};

struct rw_dial {
    uv_getaddrinfo_t lookup;
    int port;
    rw_dial **pending; /* NULL once cancelled */
    rw_dial_done *done;
    void *user;
};

bool rw_redis_address_is_url(const char *text) {
    bool plainly_a_path = *text == '/' || *text == '.';
    return strstr(text, "://") || (strchr(text, '@') && !plainly_a_path);
}

bool rw_redis_address_parse(const char *text, rw_redis_address *out) {
    bool is_path = strchr(text, '/') != NULL;
    size_t length = is_path ? strlen(text) : strcspn(text, ":");
    size_t room = is_path ? sizeof((struct sockaddr_un){0}).sun_path : sizeof out->host;
    if (!length || length >= room || rw_redis_address_is_url(text))
        return false;
    *out = (rw_redis_address){.port = is_path ? 0 : DEFAULT_PORT};
    memcpy(out->host, text, length);
    if (!text[length])
        return true;
    char *end = NULL;
    long port = strtol(text + length + 1, &end, 10);
    out->port = (int)port;
    return !*end && port > 0 && port <= UINT16_MAX;
}

static const struct {
    const char *error, *reason;
} denials[] = {
    {"WRONGPASS", "Redis refused the password in --redis-password-file"},
    {"NOAUTH", "Redis wants a password: name its file with --redis-password-file"},
    {"ERR AUTH", "Redis has no password, yet --redis-password-file gives one"},
    /* This error quotes the arguments back, so it must not reach the log. */
    {"ERR unknown command", "the server lacks the commands to check a password"},
};

const char *rw_redis_explain_denial(const char *error) {
    for (size_t i = 0; i < RW_COUNT_OF(denials); i++)
        if (!strncmp(error, denials[i].error, strlen(denials[i].error)))
            return denials[i].reason;
    return NULL;
}

bool rw_redis_is_denial(const char *reason) {
    for (size_t i = 0; i < RW_COUNT_OF(denials); i++)
        if (!strcmp(reason, denials[i].reason))
            return true;
    return false;
}

static void connect_to(const char *host, int port, rw_dial_done *done, void *user) {
    redisContext *context =
        port ? redisConnectNonBlock(host, port) : redisConnectUnixNonBlock(host);
    if (!context || context->err) {
        done(user, NULL, context ? context->errstr : "out of memory");
        redisFree(context);
        return;
    }
    /* Whether hiredis does this for a non-blocking connection depends on its version. */
    if (port)
        setsockopt(context->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    done(user, context, NULL);
}

static void on_resolved(uv_getaddrinfo_t *lookup, int status, struct addrinfo *found) {
    rw_dial *dial = lookup->data;
    char ip[INET_ADDRSTRLEN];
    if (dial->pending) {
        *dial->pending = NULL;
        if (status == 0)
            status = uv_ip4_name((const struct sockaddr_in *)found->ai_addr, ip, sizeof ip);
        if (status == 0)
            connect_to(ip, dial->port, dial->done, dial->user);
        else
            dial->done(dial->user, NULL, "the host name does not resolve to an IPv4 address");
    }
    uv_freeaddrinfo(found);
    free(dial);
}

void rw_dial_start(uv_loop_t *loop, const rw_redis_address *address, rw_dial **pending,
                   rw_dial_done *done, void *user) {
    struct in_addr numeric;
    if (!address->port || uv_inet_pton(AF_INET, address->host, &numeric) == 0) {
        connect_to(address->host, address->port, done, user);
        return;
    }
    rw_dial *dial = *pending = RW_NEW(rw_dial);
    *dial = (rw_dial){.port = address->port, .pending = pending, .done = done, .user = user};
    dial->lookup.data = dial;
    struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    int status = uv_getaddrinfo(loop, &dial->lookup, on_resolved, address->host, NULL, &hints);
    if (status < 0)
        on_resolved(&dial->lookup, status, NULL);
}

void rw_dial_cancel(rw_dial **pending) {
    if (!*pending)
        return;
    (*pending)->pending = NULL;
    uv_cancel((uv_req_t *)&(*pending)->lookup);
    *pending = NULL;
}
