#include "runtime/load.h"
#include "support/test.h"

static void judge(rw_load *load, int windows, int64_t percent) {
    for (int i = 0; i < windows; i++)
        ck_assert(!rw_load_judge(load, percent));
}

TEST(capacity_is_reached_in_three_seconds_and_regained_well_below_the_limit) {
    rw_load load = {.max_percent = 85};
    for (int spike = 0; spike < 10; spike++) {
        judge(&load, 2, 100);
        judge(&load, 1, 84);
    }
    judge(&load, 2, 85);
    ck_assert(rw_load_judge(&load, 85) && load.at_capacity);
    judge(&load, 2, 0);
    judge(&load, 10, 75);
    judge(&load, 2, 74);
    ck_assert(rw_load_judge(&load, 74) && !load.at_capacity);
}

TEST(a_limit_of_zero_is_never_reached) {
    rw_load load = {0};
    judge(&load, 10, 100);
    ck_assert_int_eq(load.percent, 100);
}

TEST(load_counts_the_wait_for_a_core_and_the_work_of_those_who_share_it) {
    ck_assert_int_eq(rw_load_percent(1000, (rw_thread_usage){400, 0}, -1), 40);
    ck_assert_int_eq(rw_load_percent(1000, (rw_thread_usage){400, 0}, 3000), 40);
    ck_assert_int_eq(rw_load_percent(1000, (rw_thread_usage){400, 500}, 3000), 90);
    ck_assert_int_eq(rw_load_percent(1000, (rw_thread_usage){400, 100}, 50), 95);
    /* Others' work does not stop a process that needs little. */
    ck_assert_int_eq(rw_load_percent(1000, (rw_thread_usage){100, 100}, 0), 20);
}

TEST(niced_work_leaves_a_core_spare_for_all_but_a_niced_process) {
    char core[] = "3 1 20 300 4000 50000 6 7 0 0 0\n";
    ck_assert_int_eq(rw_usage_spare_ticks(core, false), 54020);
    ck_assert_int_eq(rw_usage_spare_ticks(core, true), 54000);
}
