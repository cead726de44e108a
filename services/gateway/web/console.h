/* The console, the JavaScript library and three.js, from a folder. They need no core, and so no
 * Redis. Each file is opened when it is asked for, so an edit shows at the next reload. */
#pragma once
#include "core/http.h"

/* The folder beside the program, in a build or an installation. */
const char *rw_console_default(rw_arena *arena);
bool rw_console_present(const char *folder);
/* False, with nothing done, if the path is not one of the console's. */
bool rw_console_route(const char *folder, rw_http_request *request);
