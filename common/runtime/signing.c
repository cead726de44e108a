#include "runtime/signing.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "whsec_"
#define VERSION "v1,"
#define BASE64 sodium_base64_VARIANT_ORIGINAL

bool rw_secret_parse(rw_bytes text, rw_secret *secret) {
    rw_secret parsed = {0};
    size_t skipped = strlen(PREFIX);
    if (text.length < skipped || text.length >= sizeof parsed.text ||
        memcmp(text.data, PREFIX, skipped) != 0)
        return false;
    memcpy(parsed.text, text.data, text.length);
    if (sodium_base642bin(parsed.key, sizeof parsed.key, parsed.text + skipped,
                          text.length - skipped, NULL, &parsed.key_bytes, NULL, BASE64) != 0 ||
        parsed.key_bytes < RW_SECRET_KEY_BYTES_MIN)
        return false;
    *secret = parsed;
    return true;
}

rw_secret rw_secret_generate(void) {
    rw_secret secret = {PREFIX, .key_bytes = crypto_auth_hmacsha256_KEYBYTES};
    randombytes_buf(secret.key, secret.key_bytes);
    sodium_bin2base64(secret.text + strlen(PREFIX), sizeof secret.text - strlen(PREFIX), secret.key,
                      secret.key_bytes, BASE64);
    return secret;
}

const char *rw_secret_sign(const rw_secret *secret, const char *id, int64_t timestamp_s,
                           rw_bytes body, char signature[RW_SIGNATURE_BYTES]) {
    rw_buffer signed_part = {0};
    rw_buffer_format(&signed_part, "%s.%" PRId64 ".", id, timestamp_s);
    rw_buffer_append(&signed_part, body.data, body.length);
    crypto_auth_hmacsha256_state state;
    uint8_t digest[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_init(&state, secret->key, secret->key_bytes);
    crypto_auth_hmacsha256_update(&state, signed_part.data, signed_part.length);
    crypto_auth_hmacsha256_final(&state, digest);
    rw_buffer_free(&signed_part);
    snprintf(signature, RW_SIGNATURE_BYTES, VERSION);
    sodium_bin2base64(signature + strlen(VERSION), RW_SIGNATURE_BYTES - strlen(VERSION), digest,
                      sizeof digest, BASE64);
    return signature;
}
