/* Which web pages may open a WebSocket. Browsers let any page try, even at a private address. */
#pragma once
#include "base/options.h"

/* `origin` and `host` are the request's headers, or empty. Allowed are: a client that is no
 * browser, a page from the gateway's own host or from loopback on any port, and the origins listed,
 * of which "*" stands for all. */
bool rw_origin_allowed(const char *origin, const char *host, const rw_text_list *listed);
