#include "net/origin.h"

#include <strings.h>

/* Of "host" or "host:port", where the host may be "[::1]". */
static size_t host_length(const char *authority) {
    const char *bracket = *authority == '[' ? strchr(authority, ']') : NULL;
    return bracket ? (size_t)(bracket - authority) + 1 : strcspn(authority, ":");
}

static bool same_host(const char *a, const char *b) {
    size_t length = host_length(a);
    return length == host_length(b) && strncasecmp(a, b, length) == 0;
}

bool rw_origin_allowed(const char *origin, const char *host, const rw_text_list *listed) {
    if (!*origin)
        return true;
    RW_EACH (entry, *listed)
        if (strcmp(*entry, "*") == 0 || strcasecmp(*entry, origin) == 0)
            return true;
    const char *separator = strstr(origin, "://");
    if (!separator)
        return false;
    const char *authority = separator + strlen("://");
    return same_host(authority, host) || same_host(authority, "localhost") ||
           same_host(authority, "127.0.0.1") || same_host(authority, "[::1]");
}
