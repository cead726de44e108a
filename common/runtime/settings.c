#include "runtime/settings.h"

#include "base/assert.h"

#include <unistd.h>

enum {
    /* On a first start under Compose, Redis's container may still be generating the files. */
    FILE_PATIENCE_MS = 2000,
    FILE_POLL_MS = 20,
};

static const char *const level_names[] = {
    [RW_DEBUG] = "debug", [RW_INFO] = "info", [RW_WARN] = "warn", [RW_ERROR] = "error"};

static bool refuse(const char *flag, const char *wanted, const char *given) {
    fprintf(stderr, "%s: %s takes %s, not '%s'\n", program_invocation_short_name, flag, wanted,
            given);
    return false;
}

static bool read_credential(const char *flag, const char *path, rw_credential *out) {
    if (!path)
        return true;
    for (int ms = 0; ms < FILE_PATIENCE_MS && access(path, F_OK) != 0; ms += FILE_POLL_MS)
        uv_sleep(FILE_POLL_MS);
    const char *problem = rw_credential_read(path, out);
    if (problem)
        fprintf(stderr, "%s: cannot use %s %s: %s\n", program_invocation_short_name, flag, path,
                problem);
    return !problem;
}

static bool read_credentials(rw_runtime_settings *settings, struct in_addr ip) {
    if (!settings->secret_file && ntohl(ip.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET) {
        fprintf(stderr,
                "%s: --bind %s needs --secret-file, or anyone on the network could command this "
                "service; give every service the same file of 32 or more random characters\n",
                program_invocation_short_name, settings->bind_ip);
        return false;
    }
    return read_credential("--secret-file", settings->secret_file, &settings->secret) &&
           read_credential("--redis-password-file", settings->redis_password_file,
                           &settings->redis.password);
}

static bool interpret(rw_runtime_settings *settings, const char *level) {
    struct in_addr ip;
    if (rw_redis_address_is_url(settings->redis_text)) {
        fprintf(stderr,
                "%s: --redis takes HOST:PORT, not a URL; a password goes in "
                "--redis-password-file\n",
                program_invocation_short_name);
        return false;
    }
    if (!rw_redis_address_parse(settings->redis_text, &settings->redis))
        return refuse("--redis", "HOST:PORT, or a socket's path of at most 107 bytes",
                      settings->redis_text);
    if (uv_inet_pton(AF_INET, settings->bind_ip, &ip) != 0)
        return refuse("--bind", "a numeric IPv4 address", settings->bind_ip);
    if (settings->check_health && !settings->health_file) {
        fprintf(stderr, "%s: --check-health needs --health-file\n", program_invocation_short_name);
        return false;
    }
    if (!settings->check_health && !read_credentials(settings, ip))
        return false;
    for (settings->log_level = RW_DEBUG; settings->log_level <= RW_ERROR; settings->log_level++)
        if (!strcmp(level, level_names[settings->log_level]))
            return true;
    return refuse("--log-level", "debug, info, warn or error", level);
}

bool rw_runtime_settings_parse(const rw_service_def *def, int argc, char **argv,
                               rw_runtime_settings *out, int *status) {
    *out = (rw_runtime_settings){.redis_text = "127.0.0.1:6379",
                                 .bind_ip = "127.0.0.1",
                                 .summary_ms = 5000,
                                 .watchdog_ms = 20000,
                                 .max_load_percent = def->admits ? 85 : 0};
    const char *level = level_names[RW_INFO];
    const rw_option common[] = {
        {"redis", RW_OPTION_TEXT, &out->redis_text, "ADDRESS",
         "Redis, as HOST:PORT or a unix socket's path"},
        {"bind", RW_OPTION_TEXT, &out->bind_ip, "IP", "Where to listen for the other services"},
        {"secret-file", RW_OPTION_TEXT, &out->secret_file, "PATH",
         "The secret that all services share; needed to bind beyond loopback"},
        {"redis-password-file", RW_OPTION_TEXT, &out->redis_password_file, "PATH",
         "A file with Redis's password"},
        {"log-level", RW_OPTION_TEXT, &level, "LEVEL", "debug, info, warn or error"},
        {"summary-ms", RW_OPTION_INT, &out->summary_ms, "N", "Time between summaries in the log",
         100, 3600000},
        {"watchdog-ms", RW_OPTION_INT, &out->watchdog_ms, "N",
         "End if one turn of the loop uses this much CPU; 0 is never", 0, 3600000},
        {"health-file", RW_OPTION_TEXT, &out->health_file, "PATH",
         "A file to touch while the lease is held"},
        {"check-health", RW_OPTION_FLAG, &out->check_health, NULL,
         "Only check that the health file is fresh"},
    };
    const rw_option admission[] = {
        {"max-load-percent", RW_OPTION_INT, &out->max_load_percent, "N",
         "Refuse new joins while this much of the time is taken; 0 is never", 0, 100},
    };
    RW_VEC(rw_option) options = {0};
    for (size_t i = 0; i < def->option_count; i++)
        RW_PUSH(options, def->options[i]);
    if (def->admits)
        RW_PUSH(options, admission[0]);
    for (size_t i = 0; i < RW_COUNT_OF(common); i++)
        RW_PUSH(options, common[i]);

    char usage[64];
    snprintf(usage, sizeof usage, "roomwire-%s [FLAGS]", rw_service_names[def->service]);
    rw_command_line line = {usage, "Runs one Roomwire service until SIGTERM or SIGINT.",
                            options.items, options.count, .environment = true};
    bool parsed = rw_options_parse(&line, argc, argv, status);
    RW_FREE(options);
    if (!parsed)
        return false;
    *status = interpret(out, level) ? RW_EXIT_OK : RW_EXIT_USAGE;
    return *status == RW_EXIT_OK;
}
