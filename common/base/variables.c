#include "base/variables.h"

#include "base/assert.h"
#include "base/spelling.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VARIABLE_BYTES_MAX = 256
};

static const char *const known[] = {
#include "variable_names.h"
    /* Those of the image builds and of the tests. */
    "BASE", "BIN", "COMPOSE", "MIRROR"};

/* For a Service named X, Kubernetes gives every pod X_SERVICE_HOST, and others that start with
 * X_SERVICE_ or X_PORT. A Service named roomwire thus makes ROOMWIRE_PORT a tcp:// address. */
static bool describes_service(const char *variable, const char *text) {
    for (const char *end = strchr(variable, '_'); end; end = strchr(end + 1, '_')) {
        char host[VARIABLE_BYTES_MAX];
        snprintf(host, sizeof host, "%.*s_SERVICE_HOST", (int)(end - variable), variable);
        if (getenv(host) && (rw_text_starts(end, "_SERVICE_") || rw_text_starts(end, "_PORT_") ||
                             (!strcmp(end, "_PORT") && strstr(text, "://"))))
            return true;
    }
    return false;
}

const char *rw_variable(const char *name) {
    char variable[VARIABLE_BYTES_MAX];
    snprintf(variable, sizeof variable, RW_VARIABLE_PREFIX "%s", name);
    const char *text = getenv(variable);
    /* Compose makes an empty variable of an unset one. */
    return text && *text && !describes_service(variable, text) ? text : NULL;
}

bool rw_variable_known(const char *name) {
    for (size_t i = 0; i < RW_COUNT_OF(known); i++)
        if (!strcmp(name, known[i]))
            return true;
    return false;
}

const char *rw_variable_nearest(const char *name) {
    return rw_spelling_nearest(name, known, RW_COUNT_OF(known));
}
