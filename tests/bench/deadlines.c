/* The timer's job table beside libev's timers: a million pending, with deadlines spread over 60 s.
 * The two take turns, and the medians of the rounds are printed as one JSON object. */
#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"
#include "call/port.h"
#include "jobs.h"

#include <ev.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    JOBS = 1000000,
    ROUNDS = 5,
    SPREAD_MS = 60000,
};

typedef enum {
    SCHEDULE_NS,
    CANCEL_NS,
    EXPIRE_NS,
    BYTES_EACH,
    WORST_STEP_MS,
    FIGURES,
} figure;

static const char *const figure_names[FIGURES] = {"schedule_ns", "cancel_ns", "expire_ns",
                                                  "bytes_each", "worst_step_ms"};

typedef struct {
    const char *name;
    void (*open)(void);
    void (*schedule)(uint32_t job, int64_t delay_us);
    void (*cancel)(uint32_t job);
    void (*expire)(void); /* all that is due at `now_us` */
    void (*close)(void);
} contender;

static int64_t now_us = 1000 * RW_SECOND;
static size_t fired;
static int64_t delays_us[JOBS];
static uint32_t cancel_order[JOBS];

/* Takes the place of the C library's, so that libev sees a minute pass without waiting for it. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    *time = (struct timespec){now_us / RW_SECOND, now_us % RW_SECOND * 1000};
    return 0;
}

/* CPU time, so that another process taking the core does not count as a slow step. */
static double cpu_ns(void) {
    struct timespec time;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double heap_bytes(void) {
    struct mallinfo2 info = mallinfo2();
    return (double)(info.uordblks + info.hblkhd);
}

static rw_timer_jobs jobs;

static uint64_t key_of(uint32_t job) {
    return UINT64_C(1) << 32 | job;
}

static void roomwire_expire(void) {
    rw_firing firing;
    while (rw_timer_jobs_fire(&jobs, now_us, &firing))
        fired++;
    /* A step includes asking when the next is needed. */
    RW_ASSERT(rw_deadlines_next(jobs.queue) != RW_NEVER || !rw_deadlines_count(jobs.queue));
}

static void roomwire_open(void) {
    rw_timer_jobs_init(&jobs);
    roomwire_expire();
}

static void roomwire_schedule(uint32_t job, int64_t delay_us) {
    rw_timer_jobs_add(&jobs, key_of(job), now_us + delay_us, 0);
}

static void roomwire_cancel(uint32_t job) {
    rw_timer_jobs_cancel(&jobs, key_of(job));
}

static void roomwire_close(void) {
    rw_timer_jobs_free(&jobs);
}

static struct ev_loop *loop;
static ev_timer *watchers;

static void libev_fired(struct ev_loop *from, ev_timer *watcher, int events) {
    fired++;
}

static void libev_open(void) {
    loop = ev_loop_new(EVFLAG_NOENV);
    watchers = rw_alloc(JOBS, sizeof *watchers);
}

static void libev_schedule(uint32_t job, int64_t delay_us) {
    ev_timer *watcher = &watchers[job];
    *watcher = (ev_timer){.at = (double)delay_us / 1e6, .cb = libev_fired};
    ev_timer_start(loop, watcher);
}

static void libev_cancel(uint32_t job) {
    ev_timer_stop(loop, &watchers[job]);
}

static void libev_expire(void) {
    ev_run(loop, EVRUN_NOWAIT);
}

static void libev_close(void) {
    ev_loop_destroy(loop);
    free(watchers);
}

static const contender contenders[] = {
    {"roomwire", roomwire_open, roomwire_schedule, roomwire_cancel, roomwire_expire,
     roomwire_close},
    {"libev", libev_open, libev_schedule, libev_cancel, libev_expire, libev_close},
};

static double schedule_all(const contender *who) {
    double start_ns = cpu_ns();
    for (uint32_t job = 0; job < JOBS; job++)
        who->schedule(job, delays_us[job]);
    return cpu_ns() - start_ns;
}

static double cancel_all(const contender *who) {
    double start_ns = cpu_ns();
    for (uint32_t i = 0; i < JOBS; i++)
        who->cancel(cancel_order[i]);
    return cpu_ns() - start_ns;
}

/* Steps a millisecond at a time until every deadline has passed. */
static double step_through(const contender *who, double *worst_ns) {
    double start_ns = cpu_ns();
    double last_ns = start_ns;
    *worst_ns = 0;
    for (int step = 0; step <= SPREAD_MS; step++) {
        now_us += RW_MS;
        who->expire();
        double end_ns = cpu_ns();
        *worst_ns = RW_MAX(*worst_ns, end_ns - last_ns);
        last_ns = end_ns;
    }
    return last_ns - start_ns;
}

static void run_round(const contender *who, double figures[FIGURES][ROUNDS], int round) {
    double empty_bytes = heap_bytes();
    who->open();
    /* The first filling is not timed: it would measure the kernel's page faults. */
    schedule_all(who);
    cancel_all(who);
    figures[SCHEDULE_NS][round] = schedule_all(who) / JOBS;
    figures[BYTES_EACH][round] = (heap_bytes() - empty_bytes) / JOBS;
    figures[CANCEL_NS][round] = cancel_all(who) / JOBS;

    /* Steps with nothing to do cost libev a poll, and both a clock reading. That is taken off. */
    double worst_ns;
    fired = 0;
    double idle_ns = step_through(who, &worst_ns);
    RW_ASSERT(fired == 0);
    schedule_all(who);
    figures[EXPIRE_NS][round] = (step_through(who, &worst_ns) - idle_ns) / JOBS;
    figures[WORST_STEP_MS][round] = worst_ns / 1e6;
    RW_ASSERT(fired == JOBS);
    who->close();
}

static void make_workload(void) {
    uint64_t random = 1;
    for (uint32_t job = 0; job < JOBS; job++) {
        delays_us[job] = (int64_t)(rw_random(&random) % (SPREAD_MS * RW_MS));
        uint64_t other = rw_random(&random) % (job + 1);
        cancel_order[job] = cancel_order[other];
        cancel_order[other] = job;
    }
}

static int ascending(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

int main(void) {
    make_workload();
    double figures[RW_COUNT_OF(contenders)][FIGURES][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (size_t who = 0; who < RW_COUNT_OF(contenders); who++)
            run_round(&contenders[who], figures[who], round);

    double medians[RW_COUNT_OF(contenders)][FIGURES];
    printf("{\"jobs\":%d,\"rounds\":%d", JOBS, ROUNDS);
    for (size_t who = 0; who < RW_COUNT_OF(contenders); who++) {
        printf(",\"%s\":", contenders[who].name);
        for (int which = 0; which < FIGURES; which++) {
            qsort(figures[who][which], ROUNDS, sizeof(double), ascending);
            medians[who][which] = figures[who][which][ROUNDS / 2];
            printf("%c\"%s\":%.3f", which ? ',' : '{', figure_names[which], medians[who][which]);
        }
        printf("}");
    }
    const double *ours = medians[0];
    const double *theirs = medians[1];
    printf(",\"schedule_cancel_speedup\":%.2f,\"schedule_expire_speedup\":%.2f}\n",
           (theirs[SCHEDULE_NS] + theirs[CANCEL_NS]) / (ours[SCHEDULE_NS] + ours[CANCEL_NS]),
           (theirs[SCHEDULE_NS] + theirs[EXPIRE_NS]) / (ours[SCHEDULE_NS] + ours[EXPIRE_NS]));
    return 0;
}
