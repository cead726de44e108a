/* What `roomwire new` writes: template/ and the repository's editor/, built into the program. */
#pragma once

typedef struct {
    const char *path, *text;
} rw_new_file;

/* Ends with a NULL path. */
extern const rw_new_file rw_new_files[];
