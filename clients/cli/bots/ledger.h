/* One bot's durable commands: which are unanswered, and whether its counter agrees with the rest.
 * Every command adds 1, so the counter must rise in step with the sequence numbers. */
#pragma once
#include "roomwire/client/v1/client.pb-c.h"

#include <stdbool.h>

enum {
    RW_LEDGER_WINDOW = 4, /* in flight; when it is full, the bot skips its turn */
    RW_LEDGER_TIMEOUT_US = 2000000,
    RW_LEDGER_RETRY_US = 100000, /* after OUT_OF_ORDER or BUSY */
};

typedef struct {
    uint64_t acked, lost, doubled, unanswered;
} rw_ledger_totals;

/* All zeroes is a bot that has not joined. */
typedef struct {
    /* Those in (answered, issued] are in flight. */
    uint64_t answered, issued;
    int64_t resend_us; /* when to send them again */
    /* The counter of `entity` is `offset` more than the last sequence number applied. */
    uint64_t entity;
    int64_t offset;
    bool checked;   /* the counter was read since the last acknowledgement */
    int64_t excess; /* what it then had too many, or too few */
    rw_ledger_totals totals;
} rw_ledger;

/* After each Joined, with the counter in its snapshot. */
void rw_ledger_joined(rw_ledger *ledger, uint64_t last_durable, uint64_t entity, int64_t counter,
                      int64_t now_us);
/* The next sequence number, or 0 if the window is full. */
uint64_t rw_ledger_issue(rw_ledger *ledger, int64_t now_us);
/* The reply's id is the command's sequence number. */
void rw_ledger_reply(rw_ledger *ledger, const RwClient__Reply *reply, int64_t now_us);
/* The counter, as of a frame no older than the last reply. */
void rw_ledger_check(rw_ledger *ledger, int64_t counter);
/* Everything is answered, and the counter was read since. */
bool rw_ledger_settled(const rw_ledger *ledger);
rw_ledger_totals rw_ledger_sum(const rw_ledger *ledger);
