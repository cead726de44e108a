#include "support/test.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HANG_SECONDS = 120,
    CPU_SECONDS_MAX = 20,
    DATA_BYTES_MAX = 1 << 30,
};

static Suite *suite;
static pid_t runner_pid; /* with CK_FORK=no, every test runs in it */

/* Unlike a timeout, these hold on a busy machine. A sanitizer would need far more of both. */
static void cap_the_test(void) {
#ifndef __SANITIZE_ADDRESS__
    if (getpid() == runner_pid)
        return;
    ck_assert(setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS_MAX, CPU_SECONDS_MAX + 1}) == 0);
    ck_assert(setrlimit(RLIMIT_DATA, &(struct rlimit){DATA_BYTES_MAX, DATA_BYTES_MAX}) == 0);
#endif
}

void rw_test_register(const TTest *test) {
    if (!suite)
        suite = suite_create("unit");
    TCase *one = tcase_create(test->name);
    tcase_set_timeout(one, HANG_SECONDS);
    tcase_add_checked_fixture(one, cap_the_test, NULL);
    tcase_add_test(one, test);
    suite_add_tcase(suite, one);
}

int main(void) {
    runner_pid = getpid();
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
