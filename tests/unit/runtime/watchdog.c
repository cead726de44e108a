#include "runtime/watchdog.h"

#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    LIMIT_MS = 80
};

static void burn(int64_t ms) {
    for (clock_t until = clock() + ms * (CLOCKS_PER_SEC / 1000); clock() < until;)
        continue;
}

TEST(a_turn_that_burns_cpu_is_logged_and_ends_the_process) {
    int log[2];
    ck_assert_int_eq(pipe(log), 0);
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(log[1], STDOUT_FILENO);
        rw_watchdog_create(LIMIT_MS);
        burn(3000);
        _exit(0);
    }
    close(log[1]);
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    char line[512] = "";
    ck_assert_int_gt(read(log[0], line, sizeof line - 1), 0);
    ck_assert_ptr_nonnull(strstr(line, "loop_stuck"));
}

TEST(a_process_that_is_busy_or_frozen_or_waiting_lives_on) {
    pid_t child = fork();
    if (!child) {
        rw_watchdog *watchdog = rw_watchdog_create(LIMIT_MS);
        for (int turn = 0; turn < 3 * LIMIT_MS; turn++) {
            burn(1);
            rw_watchdog_beat(watchdog);
        }
        raise(SIGSTOP);
        usleep(3 * LIMIT_MS * 1000);
        rw_watchdog_destroy(&watchdog);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, WUNTRACED);
    ck_assert(WIFSTOPPED(status));
    /* The length of the freeze is what is tested. */
    usleep(3 * LIMIT_MS * 1000);
    kill(child, SIGCONT);
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
}
