/* roomwire-sim: runs seeds, each in a process of its own. See docs/evidence.md. */
#include "base/assert.h"
#include "base/options.h"
#include "engine/faults.h"
#include "engine/store.h"

#include <inttypes.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define HEALTHY_US_MAX (2 * RW_SECOND)
#define FAULTY_US (20 * RW_SECOND)
#define CALM_US_MAX (60 * RW_SECOND)
#define ASK_EVERY_US (100 * RW_MS)

enum {
    JOBS_MAX = 64,
    SEED_CPU_SECONDS_MAX = 120,
};

/* A Redis, and the seed that has it for now. */
typedef struct {
    char socket_path[64];
    pid_t redis, player;
    uint64_t seed;
    sim_outcome outcome;
} slot;

static struct {
    const char *program;
    bool trace;
    char folder[32];
    uint64_t passed, failed;
    sim_counts counts;
} runner = {.folder = "/tmp/roomwire-sim-XXXXXX"};

static volatile sig_atomic_t interrupted;

static void play(slot *own) {
    RW_ASSERT(setrlimit(RLIMIT_CPU, &(struct rlimit){SEED_CPU_SECONDS_MAX, RLIM_INFINITY}) == 0);
    sim_schedule_open(own->seed, runner.trace, &own->outcome);
    sim_redis_open(own->socket_path);
    sim_game.start();
    sim_stack_start();
    sim_run_for(sim_between(0, HEALTHY_US_MAX));
    sim_faults_begin();
    sim_run_for(FAULTY_US);
    sim_faults_end();
    sim_game.calm();
    int64_t deadline_us = sim_now_us() + CALM_US_MAX;
    for (const char *awaited; (awaited = sim_game.awaited()); sim_run_for(ASK_EVERY_US))
        if (sim_now_us() >= deadline_us)
            sim_fail("progress", "%s", awaited);
    sim_trace("all has settled");
    sim_stack_stop();
    sim_game.finish();
    sim_count("simulated seconds", (uint64_t)(sim_now_us() / RW_SECOND));
}

/* The child does not outlive the runner. */
static pid_t fork_child(void) {
    fflush(stdout);
    pid_t child = fork();
    RW_ASSERT(child >= 0);
    if (!child)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

static void start_redis(slot *own, int64_t number) {
    snprintf(own->socket_path, sizeof own->socket_path, "%s/%" PRId64, runner.folder, number);
    pid_t child = fork_child();
    if (child) {
        own->redis = child;
        return;
    }
    setpgid(0, 0); /* so that Ctrl-C lets the seeds under way finish */
    execlp("redis-server", "redis-server", "--port", "0", "--unixsocket", own->socket_path, "--dir",
           runner.folder, "--save", "", "--logfile", "/dev/null", NULL);
    perror("roomwire-sim: redis-server");
    _exit(EXIT_FAILURE);
}

static void start_seed(slot *own, uint64_t seed) {
    own->seed = seed;
    memset(&own->outcome, 0, sizeof own->outcome);
    pid_t child = fork_child();
    if (child) {
        own->player = child;
        return;
    }
    play(own);
    exit(EXIT_SUCCESS); /* which is when a sanitizer looks for leaks */
}

static void report(slot *own, int status) {
    sim_outcome *outcome = &own->outcome;
    own->player = 0;
    RW_EACH (count, outcome->counts)
        sim_counts_add(&runner.counts, count->name, count->amount);
    if (!status) {
        runner.passed++;
        printf("seed %" PRIu64 " passed with hash %016" PRIx64 "\n", own->seed, outcome->hash);
        return;
    }
    runner.failed++;
    if (!*outcome->failure)
        snprintf(outcome->failure, sizeof outcome->failure, "no-crash: %s",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "see the report above");
    printf("seed %" PRIu64 " FAILED at %.6f s: %s\n  to see it again: %s --seeds %" PRIu64
           " --trace\n",
           own->seed, (double)outcome->now_us / RW_SECOND, outcome->failure, runner.program,
           own->seed);
}

/* Returns the slot that has become free, or NULL if a Redis has ended. */
static slot *await_seed(slot *slots, int64_t jobs) {
    int status = 0;
    pid_t ended = wait(&status);
    for (slot *each = slots; each < slots + jobs; each++) {
        if (each->player == ended) {
            report(each, status);
            return each;
        }
        if (each->redis == ended)
            each->redis = 0;
    }
    fputs("roomwire-sim: redis-server has ended\n", stderr);
    return NULL;
}

static void on_interrupt(int number) {
    interrupted = true;
}

/* False if it was cut short. */
static bool run_seeds(uint64_t first, uint64_t last, int64_t jobs, int64_t failures_max) {
    slot *slots = mmap(NULL, (size_t)jobs * sizeof *slots, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    RW_ASSERT(slots != MAP_FAILED && mkdtemp(runner.folder));
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_interrupt);
    uint64_t next = first;
    int64_t running = 0;
    for (; running < jobs && next <= last; running++) {
        start_redis(&slots[running], running);
        start_seed(&slots[running], next++);
    }
    for (slot *vacant; running && (vacant = await_seed(slots, jobs));) {
        if (next <= last && !interrupted && runner.failed < (uint64_t)failures_max)
            start_seed(vacant, next++);
        else
            running--;
    }
    for (slot *each = slots; each < slots + jobs; each++) {
        if (each->redis && kill(each->redis, SIGKILL) == 0)
            waitpid(each->redis, NULL, 0);
        unlink(each->socket_path);
    }
    rmdir(runner.folder);
    return !running && next > last;
}

static int compare_counts(const void *a, const void *b) {
    return strcmp(a, b); /* each starts with its name */
}

/* True if the count is above 0. */
static bool require(const char *name) {
    RW_EACH (count, runner.counts)
        if (!strcmp(count->name, name) && count->amount)
            return true;
    printf("FAILED: no seed had any of \"%s\"\n", name);
    return false;
}

static bool require_all(void) {
    bool seen = true;
    for (size_t i = 0; sim_fault_name(i); i++)
        seen &= require(sim_fault_name(i));
    for (const char *const *name = sim_game.required_counts; *name; name++)
        seen &= require(*name);
    return seen;
}

static bool parse_seeds(const char *text, uint64_t *first, uint64_t *last) {
    char *end = NULL;
    *first = *last = strtoull(text, &end, 10);
    if (end > text && *end == '-')
        *last = strtoull(end + 1, &end, 10);
    return end > text && !*end && *first <= *last && *last <= INT64_MAX;
}

int main(int argc, char **argv) {
    const char *seeds = "1";
    int64_t jobs = 1, failures_max = 10;
    bool thorough = false;
    const rw_option options[] = {
        {"seeds", RW_OPTION_TEXT, &seeds, "N[-M]", "the seed, or the range of seeds"},
        {"trace", RW_OPTION_FLAG, &runner.trace, NULL, "print all that happens"},
        {"jobs", RW_OPTION_INT, &jobs, "N", "run this many seeds at a time", 1, JOBS_MAX},
        {"max-failures", RW_OPTION_INT, &failures_max, "N", "stop after this many", 1, 1e9},
        {"require-counts", RW_OPTION_FLAG, &thorough, NULL,
         "fail unless every fault was injected and every check saw something"},
    };
    const rw_command_line line = {"roomwire-sim", "Runs the whole stack under simulated faults.",
                                  options, RW_COUNT_OF(options)};
    int status = RW_EXIT_OK;
    uint64_t first = 0, last = 0;
    if (!rw_options_parse(&line, argc, argv, &status))
        return status;
    if (!parse_seeds(seeds, &first, &last)) {
        fprintf(stderr, "roomwire-sim: --seeds takes N or N-M, not '%s'\n", seeds);
        return RW_EXIT_USAGE;
    }
    RW_ASSERT(sodium_init() >= 0);
    runner.program = argv[0];
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that a crash loses none of the trace */

    bool good = run_seeds(first, last, runner.trace ? 1 : jobs, failures_max);
    RW_SORT(runner.counts, compare_counts);
    RW_EACH (count, runner.counts)
        printf("%12" PRIu64 " %s\n", count->amount, count->name);
    good &= !thorough || require_all();
    printf("%" PRIu64 " seeds passed, %" PRIu64 " failed\n", runner.passed, runner.failed);
    return good && !runner.failed ? RW_EXIT_OK : RW_EXIT_BAD;
}
