/* The environment variables that start with ROOMWIRE_. See docs/settings.md. */
#pragma once

#include <stdbool.h>

#define RW_VARIABLE_PREFIX "ROOMWIRE_"

/* Each `name` here is without the prefix. */

/* Its text. NULL if it is unset or empty, or if Kubernetes made it to describe a Service. */
const char *rw_variable(const char *name);
/* Whether any of Roomwire's programs reads it. One environment often serves them all. */
bool rw_variable_known(const char *name);
/* The known name of which this may be a misspelling, or NULL. */
const char *rw_variable_nearest(const char *name);
