/* Secrets and signatures, in the form of the Standard Webhooks specification. */
#pragma once
#include "base/bytes.h"

#define RW_SECRET_RULE "\"whsec_\" and the base64 of 24 to 64 bytes"

enum {
    RW_SECRET_KEY_BYTES_MIN = 24,
    RW_SECRET_KEY_BYTES_MAX = 64,
    RW_SECRET_TEXT_BYTES = 96,
    RW_SIGNATURE_BYTES = 48,
};

typedef struct {
    char text[RW_SECRET_TEXT_BYTES];
    uint8_t key[RW_SECRET_KEY_BYTES_MAX];
    size_t key_bytes;
} rw_secret;

/* False, with *secret as it was, unless the text follows RW_SECRET_RULE. */
bool rw_secret_parse(rw_bytes text, rw_secret *secret);
rw_secret rw_secret_generate(void);
/* The value of the header webhook-signature. Returns `signature`. */
const char *rw_secret_sign(const rw_secret *secret, const char *id, int64_t timestamp_s,
                           rw_bytes body, char signature[RW_SIGNATURE_BYTES]);
