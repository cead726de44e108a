#include "keys.h"

#include "base/text.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <openssl/pem.h>
#include <stdio.h>
#include <string.h>

enum {
    KEYS_MAX = 16, /* a wrongly signed token is tried against each */
    FILE_BYTES_MAX = 16 << 10,
    SECRET_BYTES_MIN = 32,
    RSA_BITS_MIN = 2048,
    BARE_KEY_BYTES_MIN = 300, /* an RSA key in base64 is longer */
};

#define PEM_LINE "-----BEGIN PUBLIC KEY-----"

static const char *trim(char *text, size_t *length) {
    char *end = text + *length;
    if (rw_text_starts(text, "\xEF\xBB\xBF"))
        text += 3;
    while (text < end && isspace((unsigned char)*text))
        text++;
    while (end > text && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    *length = (size_t)(end - text);
    return text;
}

static const char *check_public_key(const char *text) {
    if (strstr(text, "PRIVATE KEY"))
        return "it is a private key; `openssl pkey -pubout` gives the public one";
    BIO *source = BIO_new_mem_buf(text, -1);
    EVP_PKEY *key = strstr(text, PEM_LINE) ? PEM_read_bio_PUBKEY(source, NULL, NULL, NULL) : NULL;
    bool fits = key && EVP_PKEY_is_a(key, "RSA") && EVP_PKEY_get_bits(key) >= RSA_BITS_MIN;
    EVP_PKEY_free(key);
    BIO_free(source);
    return fits ? NULL : "it is not an RSA key of 2048 bits or more that starts with " PEM_LINE;
}

/* A public key that passed for a secret would let anyone sign. */
static const char *check_secret(const char *text, rw_bytes bytes) {
    if (rw_text_starts(text, "{") || rw_text_starts(text, "ssh-") ||
        (rw_text_starts(text, "MII") && bytes.length >= BARE_KEY_BYTES_MIN))
        return "it looks like a public key, which must be in PEM and start with " PEM_LINE;
    if (bytes.length < SECRET_BYTES_MIN || !rw_text_printable(bytes))
        return "an HS256 secret is one line of text, of 32 bytes or more";
    return NULL;
}

static const char *read_key(const char *path, rw_jwt_key *key, rw_arena *arena) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return strerror(errno);
    char *content = rw_arena_alloc(arena, FILE_BYTES_MAX + 2, 1);
    size_t length = fread(content, 1, FILE_BYTES_MAX + 1, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error || length > FILE_BYTES_MAX)
        return error ? strerror(error) : "it is larger than 16 KiB";
    const char *text = trim(content, &length);
    bool pem = strstr(text, "-----BEGIN") != NULL;
    *key = (rw_jwt_key){pem ? "RS256" : "HS256", {(const uint8_t *)text, length}};
    return pem ? check_public_key(text) : check_secret(text, key->bytes);
}

static const char *add_file(const char *path, rw_jwt_rules *rules, rw_arena *arena) {
    rw_jwt_key key = {0};
    const char *problem =
        rules->keys.count < KEYS_MAX ? read_key(path, &key, arena) : "there may be at most 16 keys";
    if (problem)
        return rw_arena_format(arena, "--jwt-key-file %s: %s", path, problem);
    RW_PUSH(rules->keys, key);
    return NULL;
}

static const char *add_path(const char *path, rw_jwt_rules *rules, rw_arena *arena) {
    DIR *folder = opendir(path);
    if (!folder)
        return add_file(path, rules, arena);
    size_t before = rules->keys.count;
    const char *problem = NULL;
    for (const struct dirent *entry; !problem && (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            problem = add_file(rw_arena_format(arena, "%s/%s", path, entry->d_name), rules, arena);
    closedir(folder);
    if (!problem && rules->keys.count == before)
        return rw_arena_format(arena, "--jwt-key-file %s: the folder has no keys", path);
    return problem;
}

const char *rw_keys_load(const rw_text_list *paths, rw_jwt_rules *rules, rw_arena *arena) {
    if (!paths->count && (rules->audience || rules->issuer))
        return "--jwt-audience and --jwt-issuer need a --jwt-key-file";
    if (paths->count && (!rules->audience || !*rules->audience))
        return "--jwt-key-file needs --jwt-audience, the \"aud\" that players' tokens must have";
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < paths->count; i++)
        problem = add_path(paths->items[i], rules, arena);
    return problem;
}
