/* In place of base/assert.c, whose log line would go to a game's standard output. */
#include "base/assert.h"

#include <stdio.h>
#include <stdlib.h>

void rw_assert_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "libroomwire: cannot go on without %s (%s:%d)\n", condition, file, line);
    abort();
}
