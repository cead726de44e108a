#include "link/url.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *read_port(const char *colon, const char *end, rw_url *url) {
    long port = url->secure ? 443 : 80;
    if (colon < end) {
        bool digits = *colon == ':' && colon + 1 + strspn(colon + 1, "0123456789") == end;
        port = digits ? strtol(colon + 1, NULL, 10) : 0;
    }
    url->port = (int)port;
    return port >= 1 && port <= UINT16_MAX ? NULL : "its port must be a number from 1 to 65535";
}

/* NULL if the text has another scheme. */
static const char *after(const char *text, const char *scheme, const char *twin) {
    if (strncasecmp(text, scheme, strlen(scheme)) == 0)
        return text + strlen(scheme);
    return strncasecmp(text, twin, strlen(twin)) == 0 ? text + strlen(twin) : NULL;
}

const char *rw_url_parse(const char *text, rw_url *url) {
    const char *secure = after(text, "wss://", "https://");
    const char *authority = secure ? secure : after(text, "ws://", "http://");
    *url = (rw_url){.secure = secure != NULL};
    if (!authority)
        return "it must start with ws://, wss://, http:// or https://";
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at <= ' ' || (unsigned char)*at > '~')
            return "it must be ASCII with no spaces";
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
