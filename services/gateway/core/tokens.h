/* Signed tokens. They hold all that they prove, so any gateway with the key can check one. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"

enum {
    RW_ACCOUNT_BYTES = 256 /* with its NUL */
};

/* Starts every guest's account, and no other. */
#define RW_GUEST_PREFIX "guest~"

typedef struct {
    uint8_t bytes[32];
} rw_token_key;

typedef struct {
    char text[RW_ACCOUNT_BYTES];
} rw_account;

/* The account of a new guest. `unique` must not have been used before. */
rw_account rw_account_create(const rw_token_key *key, uint64_t unique);

rw_bytes rw_guest_token(const rw_token_key *key, const rw_account *account, rw_arena *arena);
bool rw_guest_token_read(const rw_token_key *key, rw_bytes token, rw_account *account);

typedef struct {
    const char *room;
    uint64_t seat;
    uint64_t session, last_durable; /* of the Joined that it came in */
} rw_resume;

rw_bytes rw_resume_token(const rw_token_key *key, const rw_account *account, rw_resume resume,
                         rw_arena *arena);
/* False unless the token was made for this account. */
bool rw_resume_token_read(const rw_token_key *key, const rw_account *account, rw_bytes token,
                          rw_resume *resume, rw_arena *arena);
