#include "up/data.h"

#include "admin/beacon.h"
#include "folders.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The paths are absolute, since the admin commands may run in another folder. */
void rw_data_name_files(rw_data_folder *data, rw_arena *arena) {
    char *here = *data->path == '/' ? NULL : getcwd(NULL, 0);
    const char *whole = here ? rw_arena_format(arena, "%s/%s", here, data->path) : data->path;
    free(here);
    data->secret_file = rw_arena_format(arena, "%s/secret", whole);
    data->password_file = rw_arena_format(arena, "%s/redis-password", whole);
}

/* Two servers appending to one log would ruin it. The lock ends with this process, as Redis does.
 */
static bool take_lock(rw_data_folder *data, rw_arena *arena) {
    char *lock = rw_arena_format(arena, "%s/lock", data->path);
    if (!rw_make_parents(lock, 0700))
        return rw_refuse("cannot create the data folder %s: %s", data->path, strerror(errno));
    data->lock_fd = *data->path ? open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (data->lock_fd >= 0 && flock(data->lock_fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return rw_refuse(
            "another `roomwire up` is using the data folder %s; choose another with --data",
            data->path);
    return rw_refuse("cannot use the data folder '%s': %s", data->path,
                     strerror(*data->path ? errno : ENOENT));
}

static bool keep_credential(const char *path, rw_credential *out) {
    if (!rw_credential_generate(path))
        return rw_refuse("cannot write %s: %s", path, strerror(errno));
    const char *problem = rw_credential_read(path, out);
    return !problem || rw_refuse("cannot use %s: %s; delete it to get a new one", path, problem);
}

static bool keep_credentials(rw_data_folder *data) {
    if (!keep_credential(data->secret_file, &(rw_credential){0}) ||
        !keep_credential(data->password_file, &data->password))
        return false;
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)data->password.text, strlen(data->password.text));
    data->password_rule[0] = '#';
    sodium_bin2hex(data->password_rule + 1, sizeof data->password_rule - 1, hash, sizeof hash);
    return true;
}

bool rw_data_claim(rw_data_folder *data, const char *url, const char *redis, rw_arena *arena) {
    if (!take_lock(data, arena) || !keep_credentials(data))
        return false;
    data->has_beacon =
        rw_beacon_write(data->path, (rw_beacon){url, redis, data->password_file}, arena);
    return data->has_beacon ||
           rw_refuse("cannot write to the data folder %s: %s", data->path, strerror(errno));
}

void rw_data_release(rw_data_folder *data, rw_arena *arena) {
    if (data->has_beacon)
        rw_beacon_remove(data->path, arena);
    if (data->lock_fd >= 0)
        close(data->lock_fd);
}
