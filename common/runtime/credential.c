#include "runtime/credential.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    RANDOM_BYTES = 32
};

const char *rw_credential_read(const char *path, rw_credential *out) {
    FILE *file = fopen(path, "re");
    if (!file)
        return strerror(errno);
    char bytes[2 * RW_CREDENTIAL_BYTES_MAX] = {0};
    size_t end = fread(bytes, 1, sizeof bytes, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        return strerror(error);
    bool cut = end == sizeof bytes;
    size_t start = strlen(BYTE_ORDER_MARK);
    if (memcmp(bytes, BYTE_ORDER_MARK, start) != 0)
        start = 0;
    while (start < end && isspace((unsigned char)bytes[start]))
        start++;
    while (start < end && isspace((unsigned char)bytes[end - 1]))
        end--;
    size_t length = end - start;
    if (cut || length < RW_CREDENTIAL_BYTES_MIN || length > RW_CREDENTIAL_BYTES_MAX ||
        memchr(bytes + start, 0, length))
        return "it must hold 32 to 512 bytes of text, such as `openssl rand -hex 32` prints";
    *out = (rw_credential){0};
    memcpy(out->text, bytes + start, length);
    return NULL;
}

/* It gets its name only once it is whole, so that a crash leaves no short secret behind. */
bool rw_credential_generate(const char *path) {
    if (access(path, F_OK) == 0)
        return true;
    uint8_t random[RANDOM_BYTES];
    char text[2 * RANDOM_BYTES + 1], draft[PATH_MAX];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(text, sizeof text, random, sizeof random);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return false;
    bool written = dprintf(fd, "%s\n", text) > 0 && fsync(fd) == 0 && rename(draft, path) == 0;
    int error = errno;
    close(fd);
    if (!written)
        unlink(draft);
    errno = error;
    return written;
}
