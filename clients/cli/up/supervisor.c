/* A plain poll loop, because libuv cannot ask that a child die with its parent. */
#include "up/supervisor.h"

#include "base/assert.h"
#include "base/deadlines.h"
#include "base/log.h"
#include "runtime/loop.h"
#include "text.h"
#include "up/probe.h"
#include "up/relay.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RESTART_MS_MIN = 100,
    RESTART_MS_MAX = 5000,
    STEADY_MS = 2000,      /* a child that has run this long is restarted at the minimum again */
    STOP_GRACE_MS = 10000, /* for each tier; then it is killed */
    PROBE_PERIOD_MS = 20,
    EXIT_CANNOT_RUN = 127,
};

typedef struct {
    const rw_child_def *def;
    pid_t pid; /* 0 while it is not running */
    rw_source output;
    int64_t started_ms, restart_ms, backoff_ms;
} child;

typedef struct {
    const rw_stack_def *stack;
    RW_VEC(child) children;
    rw_relay relay;
    int signal_fd, status;
    const child *loading_redis; /* it has been started, and has yet to answer */
    bool redis_has_answered, announced, stopping;
    int signalled_tier;
    int64_t kill_ms;
} supervisor;

static void fail(supervisor *s, const char *name, const char *what, const char *detail) {
    if (!s->stopping) {
        rw_complain("%s %s%s%s", name, what, *detail ? ": " : "", detail);
        s->status = RW_EXIT_BAD;
    }
    s->stopping = true;
}

_Noreturn static void become(const rw_child_def *def, pid_t parent, int output_fd, int copies_fd) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_CANNOT_RUN);
    setpgid(0, 0); /* Ctrl-C must reach only the parent, which knows the order of stopping */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(output_fd, STDOUT_FILENO);
    if (strcmp(def->name, "gateway") == 0)
        dup2(copies_fd, STDIN_FILENO);
    if (def->run) {
        closefrom(STDERR_FILENO + 1); /* as exec would; the data folder's lock is among them */
        def->run(def->user);
    }
    execv(def->argv[0], (char *const *)def->argv);
    fprintf(stderr, "roomwire: cannot run %s: %s\n", def->argv[0], strerror(errno));
    _exit(EXIT_CANNOT_RUN);
}

static void start(supervisor *s, child *c) {
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        fail(s, c->def->name, "cannot be started", strerror(errno));
        return;
    }
    if (pid == 0)
        become(c->def, parent, ends[1], s->relay.copies[0]);
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    bool is_redis = c->def->tier == RW_TIER_REDIS;
    c->pid = pid;
    c->started_ms = rw_clock_ms();
    c->output = (rw_source){ends[0], c->def->name, is_redis};
    if (is_redis)
        s->loading_redis = c;
}

/* A child that refuses its settings, or gives up before the stack has ever been whole, would only
 * do so again. */
static bool hopeless(const supervisor *s, const child *c, int status) {
    if (c->def->tier == RW_TIER_REDIS && !s->redis_has_answered)
        return true;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : RW_EXIT_OK;
    return code == RW_EXIT_USAGE || (code != RW_EXIT_OK && !s->announced);
}

static void ended(supervisor *s, child *c, int status) {
    rw_relay_finish(&s->relay, &c->output);
    bool exited = WIFEXITED(status);
    bool steady = rw_clock_ms() - c->started_ms >= STEADY_MS;
    c->backoff_ms = RW_MIN(RW_MAX(steady ? 0 : c->backoff_ms * 2, RESTART_MS_MIN), RESTART_MS_MAX);
    c->restart_ms = rw_clock_ms() + c->backoff_ms;
    if (hopeless(s, c, status))
        fail(s, c->def->name, "failed to start", c->output.last_text);
    if (!s->stopping || status != 0)
        RW_LOG_WARN(
            "child_exited", RW_TEXT("child", c->def->name), RW_INT("child_pid", c->pid),
            RW_INT(exited ? "status" : "signal", exited ? WEXITSTATUS(status) : WTERMSIG(status)),
            RW_INT(s->stopping ? NULL : "restart_ms", c->backoff_ms));
    if (s->loading_redis == c)
        s->loading_redis = NULL;
    c->pid = 0;
}

static void read_signals(supervisor *s) {
    struct signalfd_siginfo info;
    while (read(s->signal_fd, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGCHLD || s->stopping)
            continue;
        RW_LOG_INFO("stopping", RW_TEXT("signal", info.ssi_signo == SIGINT ? "SIGINT" : "SIGTERM"));
        s->stopping = true;
    }
    int status = 0;
    RW_EACH (c, s->children)
        if (c->pid && waitpid(c->pid, &status, WNOHANG) == c->pid)
            ended(s, c, status);
}

/* This and the two below return when they next have work, or RW_NEVER. */
static int64_t start_due(supervisor *s) {
    int64_t due_ms = RW_NEVER;
    RW_EACH (c, s->children) {
        /* Services would cope with starting first, but would each log that Redis is missing. */
        if (c->pid || (c->def->tier != RW_TIER_REDIS && !s->redis_has_answered))
            continue;
        if (c->def->tier == RW_TIER_WATCH && !s->announced)
            continue;
        if (c->restart_ms <= rw_clock_ms())
            start(s, c);
        else
            due_ms = RW_MIN(due_ms, c->restart_ms);
    }
    return due_ms;
}

static int64_t keep_running(supervisor *s) {
    const rw_stack_def *stack = s->stack;
    if (s->loading_redis && rw_probe_redis(stack->redis_socket, stack->redis_password)) {
        RW_LOG_INFO("redis_started", RW_TEXT("address", stack->redis_socket),
                    RW_INT("redis_pid", s->loading_redis->pid));
        s->loading_redis = NULL;
        s->redis_has_answered = true;
    }
    int64_t due_ms = start_due(s);
    if (s->redis_has_answered && !s->announced &&
        (!stack->ready_path ||
         rw_probe_http(stack->gateway_ip, stack->gateway_port, stack->ready_path))) {
        fprintf(stderr, "%s\n", stack->banner);
        s->announced = true;
        due_ms = start_due(s);
    }
    return s->loading_redis || !s->announced || s->stopping ? rw_clock_ms() + PROBE_PERIOD_MS
                                                            : due_ms;
}

static int64_t stop_next_tier(supervisor *s) {
    int tier = RW_TIER_COUNT;
    RW_EACH (c, s->children)
        if (c->pid)
            tier = RW_MIN(tier, (int)c->def->tier);
    if (tier == RW_TIER_COUNT)
        return RW_NEVER;
    bool first = tier != s->signalled_tier;
    if (!first && rw_clock_ms() < s->kill_ms)
        return s->kill_ms;
    RW_EACH (c, s->children) {
        if (c->pid && (int)c->def->tier == tier) {
            kill(c->pid, first ? SIGTERM : SIGKILL);
            kill(c->pid, SIGCONT);
        }
    }
    s->signalled_tier = tier;
    return s->kill_ms = rw_clock_ms() + STOP_GRACE_MS;
}

static void wait_for_events(supervisor *s, int64_t due_ms) {
    RW_VEC(struct pollfd) fds = {0};
    RW_EACH (c, s->children)
        RW_PUSH(fds, (struct pollfd){c->output.fd, POLLIN});
    RW_PUSH(fds, (struct pollfd){s->relay.own.fd, POLLIN});
    RW_PUSH(fds, (struct pollfd){s->relay.backlog.length ? s->relay.fd : -1, POLLOUT});
    RW_PUSH(fds, (struct pollfd){s->signal_fd, POLLIN});
    int64_t wait_ms = due_ms - rw_clock_ms();
    poll(fds.items, fds.count, due_ms == RW_NEVER ? -1 : (int)RW_MAX(wait_ms, 0));
    rw_relay_read(&s->relay, &s->relay.own);
    for (size_t i = 0; i < s->children.count; i++)
        if (fds.items[i].revents)
            rw_relay_read(&s->relay, &s->children.items[i].output);
    if (RW_POP(fds).revents)
        read_signals(s);
    RW_FREE(fds);
    rw_relay_write(&s->relay, 0);
    s->stopping |= s->relay.broken;
}

static int open_signals(void) {
    const int wanted[] = {SIGINT, SIGTERM, SIGCHLD};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < RW_COUNT_OF(wanted); i++) {
        signal(wanted[i], SIG_DFL); /* a shell starts background jobs with SIGINT ignored */
        sigaddset(&set, wanted[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

int rw_supervise(const rw_stack_def *stack) {
    supervisor s = {.stack = stack, .signal_fd = open_signals(), .signalled_tier = -1};
    if (s.signal_fd < 0 || !rw_relay_open(&s.relay)) {
        rw_complain("cannot watch child processes: %s", strerror(errno));
        return RW_EXIT_BAD;
    }
    RW_LOG_INFO("started", RW_TEXT("version", RW_VERSION), RW_INT("port", stack->gateway_port));
    RW_EACH (def, stack->children)
        RW_PUSH(s.children, (child){def, .output.fd = -1});
    while (!s.stopping)
        wait_for_events(&s, keep_running(&s));
    for (int64_t due_ms; (due_ms = stop_next_tier(&s)) != RW_NEVER;)
        wait_for_events(&s, due_ms);
    RW_LOG_INFO("stopped");
    rw_relay_close(&s.relay);
    close(s.signal_fd);
    RW_FREE(s.children);
    return s.status;
}
