#include "base/spelling.h"

#include "base/assert.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    NAME_BYTES_MAX = 128 /* longer names are near to nothing */
};

/* Edits from one name to the other, ignoring ASCII case. A swap of neighbours is one edit. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][NAME_BYTES_MAX + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool same = tolower((uint8_t)a[i - 1]) == tolower((uint8_t)b[j - 1]);
            row[j] = RW_MIN(above[j - 1] + !same, RW_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = RW_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *rw_spelling_nearest(const char *text, const char *const *names, size_t count) {
    size_t length = strlen(text), best = RW_MAX(length / 3, 1) + 1;
    const char *found = NULL;
    for (size_t i = 0; i < count && length && length <= NAME_BYTES_MAX; i++) {
        size_t name_length = strlen(names[i]);
        if (name_length > NAME_BYTES_MAX)
            continue;
        size_t edits = distance(text, length, names[i], name_length);
        if (edits < best && edits < length) {
            best = edits;
            found = names[i];
        }
    }
    return found;
}
