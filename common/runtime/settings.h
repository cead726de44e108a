/* The flags that every service has. See docs/settings.md. */
#pragma once
#include "base/log.h"
#include "runtime/dial.h"
#include "runtime/runtime.h"

typedef struct {
    const char *redis_text;
    rw_redis_address redis;
    const char *bind_ip;
    const char *secret_file, *redis_password_file; /* NULL if there is none */
    rw_credential secret;
    rw_log_level log_level;
    int64_t summary_ms;
    int64_t watchdog_ms;      /* 0 is off */
    int64_t max_load_percent; /* 0 is off */
    const char *health_file;  /* NULL if there is none */
    bool check_health;
} rw_runtime_settings;

/* Reads these and the service's own. Returns as rw_options_parse does. */
bool rw_runtime_settings_parse(const rw_service_def *def, int argc, char **argv,
                               rw_runtime_settings *out, int *status);
