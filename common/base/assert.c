#include "base/assert.h"

#include "base/log.h"

#include <stdlib.h>

void rw_assert_fail(const char *condition, const char *file, int line) {
    RW_LOG_FATAL("invariant_broken", RW_TEXT("condition", condition), RW_TEXT("file", file),
                 RW_INT("line", line));
    abort();
}
