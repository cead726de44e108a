#include "support/test.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    HANG_SECONDS = 120
};

static Suite *suite;

void rw_test_register(const TTest *test) {
    if (!suite)
        suite = suite_create("unit");
    TCase *one = tcase_create(test->name);
    tcase_set_timeout(one, HANG_SECONDS);
    tcase_add_test(one, test);
    suite_add_tcase(suite, one);
}

int main(void) {
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
