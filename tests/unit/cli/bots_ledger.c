#include "bots/ledger.h"

#include "support/test.h"

static void answer(rw_ledger *ledger, uint64_t id, RwClient__Outcome outcome) {
    RwClient__Reply reply = RW_CLIENT__REPLY__INIT;
    reply.id = id;
    reply.outcome = outcome;
    reply.last_durable = ledger->answered;
    rw_ledger_reply(ledger, &reply, 0);
}

/* Joined with the counter at 50 and the sequence at 10; 11 and 12 are done, and 13 is in flight. */
static rw_ledger in_progress(void) {
    rw_ledger ledger = {0};
    rw_ledger_joined(&ledger, 10, 1, 50, 0);
    for (uint64_t sequence = 11; sequence <= 13; sequence++)
        ck_assert_uint_eq(rw_ledger_issue(&ledger, 0), sequence);
    answer(&ledger, 11, RW_CLIENT__OUTCOME__OUTCOME_DONE);
    answer(&ledger, 12, RW_CLIENT__OUTCOME__OUTCOME_DONE);
    answer(&ledger, 12, RW_CLIENT__OUTCOME__OUTCOME_DONE);
    return ledger;
}

TEST(a_command_in_flight_may_or_may_not_have_counted) {
    for (int64_t counter = 51; counter <= 54; counter++) {
        rw_ledger ledger = in_progress();
        rw_ledger_check(&ledger, counter);
        rw_ledger_totals totals = rw_ledger_sum(&ledger);
        ck_assert(totals.acked == 2 && totals.unanswered == 1);
        ck_assert_uint_eq(totals.lost, counter == 51);
        ck_assert_uint_eq(totals.doubled, counter == 54);
    }
}

TEST(a_ledger_settles_only_when_the_counter_is_read_after_the_last_reply) {
    rw_ledger ledger = in_progress();
    rw_ledger_check(&ledger, 52);
    ck_assert(!rw_ledger_settled(&ledger));
    answer(&ledger, 13, RW_CLIENT__OUTCOME__OUTCOME_DONE);
    ck_assert(!rw_ledger_settled(&ledger));
    rw_ledger_check(&ledger, 53);
    ck_assert(rw_ledger_settled(&ledger));
}

TEST(a_room_that_forgot_an_acknowledged_command_has_lost_it_once) {
    rw_ledger ledger = in_progress();
    rw_ledger_joined(&ledger, 11, 1, 51, 0);
    rw_ledger_check(&ledger, 51);
    ck_assert_uint_eq(rw_ledger_sum(&ledger).lost, 1);
    ck_assert_uint_eq(rw_ledger_issue(&ledger, 0), 12);
}

TEST(a_new_seat_starts_a_new_counter_and_keeps_the_old_verdict) {
    rw_ledger ledger = in_progress();
    rw_ledger_check(&ledger, 54);
    rw_ledger_joined(&ledger, 12, 2, 0, 0);
    answer(&ledger, 13, RW_CLIENT__OUTCOME__OUTCOME_DONE);
    rw_ledger_check(&ledger, 1);
    rw_ledger_totals totals = rw_ledger_sum(&ledger);
    ck_assert(totals.acked == 3 && totals.lost == 0 && totals.doubled == 1);
}

TEST(busy_and_out_of_order_bring_the_resend_forward) {
    const RwClient__Outcome outcomes[] = {RW_CLIENT__OUTCOME__OUTCOME_BUSY,
                                          RW_CLIENT__OUTCOME__OUTCOME_OUT_OF_ORDER};
    for (int i = 0; i < 2; i++) {
        rw_ledger ledger = in_progress();
        ck_assert_int_eq(ledger.resend_us, RW_LEDGER_TIMEOUT_US);
        answer(&ledger, 13, outcomes[i]);
        ck_assert_int_eq(ledger.resend_us, RW_LEDGER_RETRY_US);
        ck_assert_uint_eq(rw_ledger_sum(&ledger).unanswered, 1);
    }
}
