#include "bots/ledger.h"

#include "base/assert.h"

/* The room has forgotten commands that it acknowledged. The bot goes on from where the room is. */
static void rewind_to(rw_ledger *ledger, uint64_t last_durable) {
    ledger->totals.lost += ledger->answered - last_durable;
    ledger->answered = ledger->issued = last_durable;
}

/* Wraps rather than overflows, whatever the room sends. */
static int64_t minus(int64_t a, uint64_t b) {
    return (int64_t)((uint64_t)a - b);
}

void rw_ledger_joined(rw_ledger *ledger, uint64_t last_durable, uint64_t entity, int64_t counter,
                      int64_t now_us) {
    if (!ledger->entity)
        ledger->answered = ledger->issued = last_durable;
    if (last_durable < ledger->answered)
        rewind_to(ledger, last_durable);
    /* A new seat has a new counter. The last word on the old one stands. */
    if (entity != ledger->entity) {
        ledger->totals = rw_ledger_sum(ledger);
        ledger->excess = 0;
        ledger->entity = entity;
        ledger->offset = minus(counter, last_durable);
    }
    ledger->resend_us = now_us;
}

uint64_t rw_ledger_issue(rw_ledger *ledger, int64_t now_us) {
    if (ledger->issued - ledger->answered >= RW_LEDGER_WINDOW)
        return 0;
    if (ledger->issued == ledger->answered)
        ledger->resend_us = now_us + RW_LEDGER_TIMEOUT_US;
    return ++ledger->issued;
}

void rw_ledger_reply(rw_ledger *ledger, const RwClient__Reply *reply, int64_t now_us) {
    if (reply->id <= ledger->answered || reply->id > ledger->issued)
        return;
    /* Only the next command applies, so an answer vouches for all before it. UNKNOWN says that
     * the room is past this one, and the command is never rejected. */
    if (reply->outcome == RW_CLIENT__OUTCOME__OUTCOME_DONE ||
        reply->outcome == RW_CLIENT__OUTCOME__OUTCOME_UNKNOWN) {
        ledger->totals.acked += reply->id - ledger->answered;
        ledger->answered = reply->id;
        ledger->checked = false;
        ledger->resend_us = now_us + RW_LEDGER_TIMEOUT_US;
        return;
    }
    if (reply->outcome == RW_CLIENT__OUTCOME__OUTCOME_OUT_OF_ORDER &&
        reply->id == ledger->answered + 1 && reply->last_durable < ledger->answered)
        rewind_to(ledger, reply->last_durable);
    ledger->resend_us = RW_MIN(ledger->resend_us, now_us + RW_LEDGER_RETRY_US);
}

void rw_ledger_check(rw_ledger *ledger, int64_t counter) {
    /* What is in flight may or may not have been applied. */
    int64_t applied = minus(counter, (uint64_t)ledger->offset);
    int64_t short_by = RW_MIN(minus(applied, ledger->answered), 0);
    ledger->excess = short_by ? short_by : RW_MAX(minus(applied, ledger->issued), 0);
    ledger->checked = true;
}

bool rw_ledger_settled(const rw_ledger *ledger) {
    return ledger->answered == ledger->issued && ledger->checked;
}

rw_ledger_totals rw_ledger_sum(const rw_ledger *ledger) {
    rw_ledger_totals totals = ledger->totals;
    totals.unanswered = ledger->issued - ledger->answered;
    if (ledger->excess < 0)
        totals.lost -= (uint64_t)ledger->excess;
    else
        totals.doubled += (uint64_t)ledger->excess;
    return totals;
}
