#include "core/jwt.h"

#include "base/text.h"

#include <jansson.h>
#include <jwt.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LEEWAY_SECONDS = 30, /* for a backend whose clock is not quite this one */
    CLAIM_DEPTH_MAX = 16,
};

/* The year 5138 in seconds, and 1973 in milliseconds: a token that would never expire. */
#define EXPIRY_MAX_SECONDS 1e11
#define NOT_A_JWT "the token is not a JWT"

static bool is_text(const json_t *json, const char *text) {
    return json_is_string(json) && strcmp(json_string_value(json), text) == 0;
}

static bool has_three_parts(rw_bytes token, const char *text) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
    size_t dots = 0;
    for (size_t i = 0; i < token.length; i++)
        dots += text[i] == '.';
    return dots == 2 && strspn(text, alphabet) == token.length;
}

/* The JSON object in the part that starts here, or NULL. */
static json_t *read_part(const char *part, rw_arena *arena) {
    size_t digits = strcspn(part, "."), length;
    uint8_t *bytes = rw_arena_alloc(arena, digits + 1, 1);
    if (sodium_base642bin(bytes, digits, part, digits, NULL, &length, NULL,
                          sodium_base64_VARIANT_URLSAFE_NO_PADDING) != 0)
        return NULL;
    json_t *json = json_loadb((const char *)bytes, length, JSON_REJECT_DUPLICATES, NULL);
    if (json_is_object(json))
        return json;
    json_decref(json);
    return NULL;
}

static bool signed_with(const rw_jwt_key *key, const char *token) {
    jwt_t *jwt = NULL;
    if (jwt_decode(&jwt, token, key->bytes.data, (int)key->bytes.length) != 0)
        return false;
    bool pinned = jwt_get_alg(jwt) == jwt_str_alg(key->algorithm);
    jwt_free(jwt);
    return pinned;
}

/* libjwt uses whichever algorithm the token names, so it is only handed keys that are for it.
 * Otherwise anyone could sign with the public key, as if it were an HS256 secret. */
static const char *check_signature(const rw_jwt_rules *rules, const char *token,
                                   const json_t *header) {
    const json_t *algorithm = json_object_get(header, "alg");
    if (is_text(algorithm, "none") || !strrchr(token, '.')[1])
        return "the JWT is not signed";
    if (json_object_get(header, "crit"))
        return "the JWT's header has \"crit\", and this server knows no extensions";
    /* libjwt refuses any other type, and would make it look like a wrong signature. */
    const char *type = json_string_value(json_object_get(header, "typ"));
    if (type && strcasecmp(type, "JWT") != 0)
        return "the JWT's \"typ\" must be \"JWT\", or be left out";
    const char *problem = "this server has no key for the JWT's algorithm";
    RW_EACH (key, rules->keys) {
        if (!is_text(algorithm, key->algorithm))
            continue;
        if (signed_with(key, token))
            return NULL;
        problem = "the JWT's signature matches none of this server's keys";
    }
    return problem;
}

static bool is_for(const json_t *audiences, const char *audience) {
    for (size_t i = 0; i < json_array_size(audiences); i++)
        if (is_text(json_array_get(audiences, i), audience))
            return true;
    return is_text(audiences, audience);
}

static bool nests_within(json_t *json, int depth) {
    if (!json_is_array(json) && !json_is_object(json))
        return true;
    bool fits = depth > 0;
    for (size_t i = 0; fits && i < json_array_size(json); i++)
        fits = nests_within(json_array_get(json, i), depth - 1);
    for (void *at = json_object_iter(json); fits && at; at = json_object_iter_next(json, at))
        fits = nests_within(json_object_iter_value(at), depth - 1);
    return fits;
}

static const char *check_claims(const rw_jwt_rules *rules, json_t *claims, double now_s) {
    const json_t *expiry = json_object_get(claims, "exp"), *start = json_object_get(claims, "nbf");
    if (!json_is_number(expiry))
        return "the JWT needs an expiry: \"exp\", in seconds since 1970";
    if (json_number_value(expiry) >= EXPIRY_MAX_SECONDS)
        return "the JWT's \"exp\" must be in seconds since 1970, not milliseconds";
    if (now_s >= json_number_value(expiry) + LEEWAY_SECONDS)
        return "the JWT has expired";
    if (start && !json_is_number(start))
        return "the JWT's \"nbf\" must be in seconds since 1970";
    if (now_s < json_number_value(start) - LEEWAY_SECONDS)
        return "the JWT is not valid yet";
    if (!is_for(json_object_get(claims, "aud"), rules->audience))
        return "the JWT's audience is not this server's";
    if (rules->issuer && !is_text(json_object_get(claims, "iss"), rules->issuer))
        return "the JWT's issuer is not the one that this server trusts";
    if (!nests_within(claims, CLAIM_DEPTH_MAX))
        return "the JWT's claims may nest at most 16 deep";
    return NULL;
}

static const char *read_subject(const json_t *claims, rw_account *account) {
    const char *subject = json_string_value(json_object_get(claims, "sub"));
    rw_bytes text = rw_bytes_of_text(subject ? subject : "");
    if (!subject || !text.length || text.length >= sizeof account->text || !rw_text_printable(text))
        return "the JWT's subject must be text of 1 to 255 bytes with no control characters";
    if (rw_text_starts(subject, RW_GUEST_PREFIX))
        return "the JWT's subject may not start with \"" RW_GUEST_PREFIX "\"";
    memcpy(account->text, subject, text.length + 1);
    return NULL;
}

const char *rw_jwt_read(const rw_jwt_rules *rules, rw_bytes token, int64_t utc_us,
                        rw_account *account, const char **claims, rw_arena *arena) {
    if (!rules->keys.count)
        return "this server takes no JWTs, since it has no --jwt-key-file";
    if (token.length > RW_JWT_BYTES_MAX)
        return "a JWT may have at most 8192 bytes";
    const char *text = rw_arena_copy(arena, token.data, token.length);
    if (!has_three_parts(token, text))
        return NOT_A_JWT;
    json_t *header = read_part(text, arena), *body = read_part(strchr(text, '.') + 1, arena);
    const char *problem = header && body ? check_signature(rules, text, header) : NOT_A_JWT;
    if (!problem)
        problem = check_claims(rules, body, (double)utc_us / 1e6);
    if (!problem)
        problem = read_subject(body, account);
    if (!problem) {
        char *json = json_dumps(body, JSON_COMPACT);
        *claims = rw_arena_copy(arena, json, strlen(json));
        free(json);
    }
    json_decref(header);
    json_decref(body);
    return problem;
}
