/* The dashboards' side of the gateway. See docs/monitoring.md. */
#pragma once
#include "core/http.h"

/* One line of any process's log. */
void rw_ops_line(rw_gateway *gateway, rw_bytes line);
/* GET /metrics. `gateway` is NULL until Redis has been reached. */
void rw_ops_metrics(rw_gateway *gateway, rw_http_request *request);
