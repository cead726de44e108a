#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

static bool scan(rw_bytes text, bool controls_allowed) {
    for (size_t at = 0; at < text.length;) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t width =
            utf8proc_iterate(text.data + at, (utf8proc_ssize_t)(text.length - at), &point);
        if (width <= 0 || point == 0)
            return false;
        if (!controls_allowed && utf8proc_category(point) == UTF8PROC_CATEGORY_CC)
            return false;
        at += (size_t)width;
    }
    return true;
}

bool rw_text_valid(rw_bytes text) {
    return scan(text, true);
}

bool rw_text_printable(rw_bytes text) {
    return scan(text, false);
}

bool rw_text_starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}
