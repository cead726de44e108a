/* One HTTP request and its response, after which the connection closes; or the request's upgrade
 * to a WebSocket. */
#pragma once
#include "base/bytes.h"
#include "net/server.h"

/* Returns what libwebsockets expects of a callback: not 0 closes the connection. */
int rw_exchange_event(struct lws *wsi, enum lws_callback_reasons reason, rw_bytes data);
