/* A token is a body and then its signature. The signature also covers the token's purpose and its
 * account, so that one kind of token never passes for another. */
#include "core/tokens.h"

#include <endian.h>
#include <sodium.h>
#include <string.h>

enum {
    SIGNATURE_BYTES = 32,
    PREFIX_BYTES = sizeof RW_GUEST_PREFIX - 1,
    GUEST_DIGITS = 24,
    GUEST_BYTES = PREFIX_BYTES + GUEST_DIGITS,
    NUMBERS_BYTES = 3 * sizeof(uint64_t), /* at the start of a resume token */
};

typedef enum {
    PURPOSE_ACCOUNT = 'a',
    PURPOSE_GUEST = 'g',
    PURPOSE_RESUME = 'r',
} purpose;

static void sign(const rw_token_key *key, purpose use, const rw_account *account, rw_bytes body,
                 uint8_t signature[SIGNATURE_BYTES]) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, key->bytes, sizeof key->bytes, SIGNATURE_BYTES);
    crypto_generichash_update(&state, &(uint8_t){(uint8_t)use}, 1);
    crypto_generichash_update(&state, (const uint8_t *)account->text, strlen(account->text) + 1);
    crypto_generichash_update(&state, body.data, body.length);
    crypto_generichash_final(&state, signature, SIGNATURE_BYTES);
}

static bool is_signed(const rw_token_key *key, purpose use, const rw_account *account,
                      rw_bytes body) {
    uint8_t expected[SIGNATURE_BYTES];
    sign(key, use, account, body, expected);
    return sodium_memcmp(expected, body.data + body.length, SIGNATURE_BYTES) == 0;
}

rw_account rw_account_create(const rw_token_key *key, uint64_t unique) {
    rw_account account = {RW_GUEST_PREFIX};
    uint8_t digest[SIGNATURE_BYTES];
    sign(key, PURPOSE_ACCOUNT, &account, (rw_bytes){(uint8_t *)&unique, sizeof unique}, digest);
    sodium_bin2hex(account.text + PREFIX_BYTES, GUEST_DIGITS + 1, digest, GUEST_DIGITS / 2);
    return account;
}

rw_bytes rw_guest_token(const rw_token_key *key, const rw_account *account, rw_arena *arena) {
    uint8_t *token = rw_arena_alloc(arena, GUEST_BYTES + SIGNATURE_BYTES, 1);
    memcpy(token, account->text, GUEST_BYTES);
    sign(key, PURPOSE_GUEST, account, (rw_bytes){token, GUEST_BYTES}, token + GUEST_BYTES);
    return (rw_bytes){token, GUEST_BYTES + SIGNATURE_BYTES};
}

bool rw_guest_token_read(const rw_token_key *key, rw_bytes token, rw_account *account) {
    if (token.length != GUEST_BYTES + SIGNATURE_BYTES)
        return false;
    rw_account claimed = {0};
    memcpy(claimed.text, token.data, GUEST_BYTES);
    if (!is_signed(key, PURPOSE_GUEST, &claimed, (rw_bytes){token.data, GUEST_BYTES}))
        return false;
    *account = claimed;
    return true;
}

rw_bytes rw_resume_token(const rw_token_key *key, const rw_account *account, rw_resume resume,
                         rw_arena *arena) {
    size_t body_bytes = NUMBERS_BYTES + strlen(resume.room);
    uint8_t *token = rw_arena_alloc(arena, body_bytes + SIGNATURE_BYTES, 1);
    const uint64_t numbers[] = {htole64(resume.seat), htole64(resume.session),
                                htole64(resume.last_durable)};
    memcpy(token, numbers, NUMBERS_BYTES);
    memcpy(token + NUMBERS_BYTES, resume.room, body_bytes - NUMBERS_BYTES);
    sign(key, PURPOSE_RESUME, account, (rw_bytes){token, body_bytes}, token + body_bytes);
    return (rw_bytes){token, body_bytes + SIGNATURE_BYTES};
}

bool rw_resume_token_read(const rw_token_key *key, const rw_account *account, rw_bytes token,
                          rw_resume *resume, rw_arena *arena) {
    if (token.length <= NUMBERS_BYTES + SIGNATURE_BYTES)
        return false;
    rw_bytes body = {token.data, token.length - SIGNATURE_BYTES};
    if (!is_signed(key, PURPOSE_RESUME, account, body))
        return false;
    uint64_t numbers[NUMBERS_BYTES / sizeof(uint64_t)];
    memcpy(numbers, body.data, NUMBERS_BYTES);
    resume->seat = le64toh(numbers[0]);
    resume->session = le64toh(numbers[1]);
    resume->last_durable = le64toh(numbers[2]);
    resume->room = rw_arena_copy(arena, body.data + NUMBERS_BYTES, body.length - NUMBERS_BYTES);
    return true;
}
