#include "link/url.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *read_port(const char *colon, const char *end, rw_url *url) {
    long port = url->secure ? 443 : 80;
    if (colon < end) {
        bool digits = *colon == ':' && colon + 1 + strspn(colon + 1, "0123456789") == end;
        port = digits ? strtol(colon + 1, NULL, 10) : 0;
    }
    url->port = (int)port;
    return port >= 1 && port <= UINT16_MAX ? NULL : "its port must be a number from 1 to 65535";
}

const char *rw_url_parse(const char *text, rw_url *url) {
    *url = (rw_url){.secure = strncmp(text, "wss://", 6) == 0};
    if (!url->secure && strncmp(text, "ws://", 5) != 0)
        return "it must start with ws:// or wss://";
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at <= ' ' || (unsigned char)*at > '~')
            return "it must be ASCII with no spaces";
    const char *authority = text + (url->secure ? 6 : 5);
    const char *end = authority + strcspn(authority, "/?");
    bool bracketed = *authority == '[';
    const char *host = authority + bracketed;
    size_t length = strcspn(host, bracketed ? "]/?" : ":/?");
    if (length == 0 || (bracketed && host[length] != ']'))
        return "it needs a host name or an address";
    if (length >= sizeof url->host || (size_t)(end - authority) >= sizeof url->authority)
        return "its host is too long";
    if (strlen(end) + 1 >= sizeof url->path)
        return "its path is too long";
    memcpy(url->host, host, length);
    memcpy(url->authority, authority, (size_t)(end - authority));
    snprintf(url->path, sizeof url->path, "%s%s", *end == '/' ? "" : "/", end);
    return read_port(host + length + bracketed, end, url);
}
