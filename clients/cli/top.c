/* roomwire top: the dashboard for a terminal, from log lines. See docs/monitoring.md. */
#include "commands.h"

#include "base/options.h"
#include "runtime/loop.h"
#include "text.h"
#include "top/screen.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define USAGE "roomwire top [FILE] [--once] [--json] [--until TIME]"
#define ENTER_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_SCREEN "\033[?25h\033[?1049l"

enum {
    FRAME_MS = 500,
    QUIET_MS = 15000, /* after this long with no record, the screen says that it is stale */
};

typedef struct {
    int fd;
    bool follow; /* the end is only the end for now */
    bool ended;
    const char *until; /* later records are left out; NULL for none */
    int error;
    rw_digest *digest;
} source;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    interrupted = 1;
}

/* Waits that long at most, or with -1 for ever. */
static void read_some(source *from, int wait_ms) {
    static uint8_t piece[1 << 16];
    if (poll(&(struct pollfd){from->fd, POLLIN}, 1, wait_ms) <= 0)
        return;
    ssize_t length = read(from->fd, piece, sizeof piece);
    if (length < 0) {
        from->error = errno == EINTR || errno == EAGAIN ? 0 : errno;
        from->ended = from->error != 0;
    } else if (length == 0 && from->follow) {
        struct stat file;
        if (fstat(from->fd, &file) == 0 && file.st_size < lseek(from->fd, 0, SEEK_CUR))
            lseek(from->fd, 0, SEEK_SET); /* it has been emptied, as by logrotate */
        poll(NULL, 0, wait_ms);
    } else {
        rw_digest_feed(from->digest, (rw_bytes){piece, (size_t)length});
        from->ended = length == 0;
    }
}

static void run_live(source *from, rw_screen screen) {
    struct stat file;
    from->follow = fstat(from->fd, &file) == 0 && S_ISREG(file.st_mode);
    fputs(ENTER_SCREEN, stdout);
    int64_t heard_ms = rw_clock_ms();
    while (!interrupted && !from->ended) {
        struct winsize size = {0};
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
        screen.rows = size.ws_row ? size.ws_row : 24;
        screen.columns = size.ws_col ? size.ws_col : 80;
        screen.quiet_ms = rw_clock_ms() - heard_ms >= QUIET_MS ? rw_clock_ms() - heard_ms : 0;
        rw_screen_draw(&screen, from->digest);
        uint64_t records = rw_digest_records(from->digest);
        int64_t due_ms = rw_clock_ms() + FRAME_MS;
        for (int64_t left = FRAME_MS; left > 0 && !interrupted && !from->ended;
             left = due_ms - rw_clock_ms())
            read_some(from, (int)left);
        if (rw_digest_records(from->digest) != records)
            heard_ms = rw_clock_ms();
    }
    fputs(LEAVE_SCREEN, stdout);
}

static int show(source *from, const char *name, bool once, bool json) {
    const char *term = getenv("TERM"), *no_color = getenv("NO_COLOR");
    bool terminal = isatty(STDOUT_FILENO) && !(term && strcmp(term, "dumb") == 0);
    const rw_screen screen = {.columns = 100, .colour = terminal && !(no_color && *no_color)};
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (terminal && !once && !json)
        run_live(from, screen);
    while (!from->ended && !interrupted)
        read_some(from, -1);
    if (from->error)
        return rw_complain("cannot read %s: %s", name, strerror(from->error));
    if (json) {
        json_t *report = rw_digest_report(from->digest);
        rw_print_json(report);
        json_decref(report);
    } else {
        rw_screen_draw(&screen, from->digest);
    }
    if (rw_digest_records(from->digest) || interrupted)
        return RW_EXIT_OK;
    if (from->until)
        return rw_complain("found no Roomwire log records in %s up to %s", name, from->until);
    return rw_complain("found no Roomwire log records in %s, read as UTF-8", name);
}

static int run(rw_digest *digest, const char *path, const char *until, bool once, bool json) {
    source from = {STDIN_FILENO, .until = until, .digest = digest};
    if (until && !rw_digest_stop_at(digest, until))
        return rw_misused(USAGE, "--until takes a time such as 2026-03-01T18:30:00Z");
    if (!path || strcmp(path, "-") == 0)
        return isatty(STDIN_FILENO)
                   ? rw_misused(
                         USAGE,
                         "name a log file, or pipe one in: docker compose logs -f | roomwire top")
                   : show(&from, "standard input", once, json);
    from.fd = open(path, O_RDONLY | O_CLOEXEC);
    if (from.fd < 0)
        return rw_complain("cannot open %s: %s", path, strerror(errno));
    int status = show(&from, path, once, json);
    close(from.fd);
    return status;
}

int rw_cmd_top(int argc, char **argv) {
    bool once = false, json = false;
    const char *until = NULL;
    rw_text_list files = {0};
    const rw_option options[] = {
        {"once", RW_OPTION_FLAG, &once, NULL, "Read to the end, print once, and exit"},
        {"json", RW_OPTION_FLAG, &json, NULL, "As --once, but print one JSON object"},
        {"until", RW_OPTION_TEXT, &until, "TIME", "Show the stack as it was at this RFC 3339 time"},
    };
    const rw_command_line line = {
        .usage = USAGE,
        .summary = "Shows alerts, services, figures, rooms and pools, from the log lines in FILE "
                   "or on standard input.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .operands = &files,
    };
    int status = RW_EXIT_OK;
    if (rw_options_parse(&line, argc, argv, &status)) {
        rw_digest *digest = rw_digest_create();
        status = files.count > 1
                     ? rw_misused(USAGE, "name one file; join several with cat")
                     : run(digest, files.count ? files.items[0] : NULL, until, once || until, json);
        rw_digest_destroy(&digest);
    }
    RW_FREE(files);
    return status;
}
