/* Rules for text that comes from outside. */
#pragma once
#include "base/bytes.h"

/* Valid UTF-8 with no NUL. */
bool rw_text_valid(rw_bytes text);
/* Valid text with no control characters, so that it is safe to show on one line. */
bool rw_text_printable(rw_bytes text);
bool rw_text_starts(const char *text, const char *prefix);
