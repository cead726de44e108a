/* Health as the age of a file, so that a service with no port can be checked too. */
#pragma once
#include <stdbool.h>

/* False with errno set. */
bool rw_health_touch(const char *path);
/* Returns the exit status, after saying on standard error what is wrong. */
int rw_health_check(const char *path);
