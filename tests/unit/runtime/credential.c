#include "runtime/credential.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GOOD "0123456789abcdef 123456789abcdef"

static char path[] = "/tmp/roomwire-credential-XXXXXX";
static rw_credential credential;

static const char *read_from(const char *text) {
    strcpy(path + sizeof path - sizeof "XXXXXX", "XXXXXX");
    int fd = mkstemp(path);
    ck_assert_int_ge(dprintf(fd, "%s", text), 0);
    close(fd);
    const char *problem = rw_credential_read(path, &credential);
    unlink(path);
    return problem;
}

TEST(a_credential_reads_the_same_however_it_was_saved) {
    const char *const forms[] = {GOOD, GOOD "\n", "\xef\xbb\xbf " GOOD " \r\n\r\n", NULL};
    for (const char *const *form = forms; *form; form++) {
        ck_assert_ptr_null(read_from(*form));
        ck_assert_str_eq(credential.text, GOOD);
    }
}

TEST(a_credential_that_is_short_long_or_absent_is_refused) {
    char text[RW_CREDENTIAL_BYTES_MAX + 2] = {0};
    for (size_t length = 0; length < sizeof text; length++) {
        memset(text, 'x', length);
        bool fits = length >= RW_CREDENTIAL_BYTES_MIN && length <= RW_CREDENTIAL_BYTES_MAX;
        ck_assert_int_eq(read_from(text) == NULL, fits);
    }
    ck_assert_ptr_nonnull(rw_credential_read(path, &credential));
}

TEST(a_credential_is_generated_once_and_at_random) {
    read_from(""); /* for a path that is free */
    rw_credential made[3];
    for (int i = 0; i < 3; i++) {
        ck_assert(rw_credential_generate(path));
        ck_assert_ptr_null(rw_credential_read(path, &made[i]));
        if (i)
            unlink(path);
    }
    ck_assert_str_eq(made[0].text, made[1].text);
    ck_assert_str_ne(made[1].text, made[2].text);
}
