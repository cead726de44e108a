/* The JWTs with which a team's own backend vouches for its players. */
#pragma once
#include "base/vec.h"
#include "core/tokens.h"

enum {
    RW_JWT_BYTES_MAX = 8192
};

/* A key verifies only the one algorithm, whatever a token's header asks for. */
typedef struct {
    const char *algorithm; /* "HS256" or "RS256" */
    rw_bytes bytes;        /* the secret, or the public key in PEM */
} rw_jwt_key;

typedef struct {
    RW_VEC(rw_jwt_key) keys;
    const char *audience;
    const char *issuer; /* NULL accepts any */
} rw_jwt_rules;

/* Returns NULL after setting the account and the claims, which are a JSON object in the arena. Or
 * else why the token is refused, in words that quote nothing from it. */
const char *rw_jwt_read(const rw_jwt_rules *rules, rw_bytes token, int64_t utc_us,
                        rw_account *account, const char **claims, rw_arena *arena);
