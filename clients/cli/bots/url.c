#include "bots/driver.h"

#include <stdlib.h>
#include <string.h>

const char *rw_bots_url_parse(const char *text, rw_bots_url *url) {
    static const char scheme[] = "ws://";
    if (strncmp(text, scheme, strlen(scheme)) != 0)
        return "it must start with ws://";
    const char *host = text + strlen(scheme);
    size_t host_length = strcspn(host, ":/");
    size_t authority_length = strcspn(host, "/");
    if (host_length == 0 || host[0] == '[')
        return "it needs a host name or an IPv4 address";
    if (host_length >= sizeof url->host || authority_length >= sizeof url->authority)
        return "its host is too long";
    long port = 80;
    if (host_length < authority_length) {
        const char *digits = host + host_length + 1;
        port = strtol(digits, NULL, 10);
        if (digits + strspn(digits, "0123456789") != host + authority_length || port < 1 ||
            port > UINT16_MAX)
            return "its port must be a number from 1 to 65535";
    }
    *url = (rw_bots_url){.port = (int)port,
                         .path = host[authority_length] ? host + authority_length : "/"};
    memcpy(url->host, host, host_length);
    memcpy(url->authority, host, authority_length);
    return NULL;
}
