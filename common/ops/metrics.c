/* The report again, in Prometheus's text format and its base units. */
#include "ops/alerts.h"
#include "ops/state.h"

#include "base/arena.h"
#include "base/assert.h"

#include <string.h>

typedef struct {
    rw_buffer *out;
    rw_arena arena;
    const char *name; /* of the family being written */
} page;

static void begin(page *self, const char *name, const char *suffix, const char *help) {
    self->name = rw_arena_format(&self->arena, "roomwire_%s%s", name, suffix);
    rw_buffer_format(self->out, "# HELP %s %s\n# TYPE %s %s\n", self->name, help, self->name,
                     strcmp(suffix, "_total") == 0 ? "counter" : "gauge");
}

/* `labels` is NULL, or names and values in turn, and then NULL. */
static void sample(page *self, const char *const *labels, double value) {
    rw_buffer_format(self->out, "%s", self->name);
    for (size_t i = 0; labels && labels[i]; i += 2) {
        rw_buffer_format(self->out, "%c%s=\"", i ? ',' : '{', labels[i]);
        for (const char *at = labels[i + 1]; *at; at++) {
            if (strchr("\\\"\n", *at))
                rw_buffer_append(self->out, "\\", 1);
            rw_buffer_append(self->out, *at == '\n' ? "n" : at, 1);
        }
        rw_buffer_append(self->out, "\"", 1);
    }
    rw_buffer_format(self->out, "%s %.15g\n", labels ? "}" : "", value);
}

#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

static double number(const json_t *row, const char *key) {
    const json_t *value = json_object_get(row, key);
    return json_is_true(value) ? 1 : json_number_value(value);
}

static void write_figure(page *self, const char *name, const json_t *figure) {
    static const char *const statistics[] = {"p50", "p99", "max"};
    const char *unit = rw_record_text(figure, "unit"), *label = rw_record_text(figure, "label");
    double value = number(figure, "value");
    if (json_object_get(figure, "total")) {
        begin(self, name, "_total", label);
        sample(self, NULL, number(figure, "total"));
    } else if (json_object_get(figure, "count")) {
        begin(self, name, "_seconds", label);
        for (size_t i = 0; i < RW_COUNT_OF(statistics) && number(figure, "count") > 0; i++)
            sample(self, LABELS("statistic", statistics[i]), number(figure, statistics[i]) / 1000);
    } else if (strcmp(unit, "ms") == 0) {
        begin(self, name, "_seconds", label);
        sample(self, NULL, value / 1000);
    } else if (strcmp(unit, "percent") == 0) {
        begin(self, name, "_cores", label);
        sample(self, NULL, value / 100);
    } else {
        begin(self, name, strcmp(unit, "bytes") == 0 ? "_bytes" : "", label);
        sample(self, NULL, value);
    }
}

static const struct {
    const char *table, *key, *name, *help;
    double scale;
} columns[] = {
    {"services", "running", "service_processes", "Processes that are running", 1},
    {"services", "cpu_percent", "service_cpu_cores", "CPU in use", 0.01},
    {"services", "rss_bytes", "service_memory_bytes", "Resident memory", 1},
    {"pools", "in_use", "pool_slots_in_use", "Slots that hold an entity", 1},
    {"pools", "granted", "pool_slots_granted", "Slots that running rooms hold", 1},
    {"pools", "at_quota", "pool_at_quota", "1 while a quota refuses spawns", 1},
    {"workers", "pending", "worker_chunks_pending", "Chunks asked of a terrain worker", 1},
    {"workers", "p99_ms", "worker_latency_p99_seconds", "A terrain worker's latency", 0.001},
};

static void write_columns(page *self, const json_t *report) {
    for (size_t i = 0; i < RW_COUNT_OF(columns); i++) {
        begin(self, columns[i].name, "", columns[i].help);
        json_t *table = json_object_get(report, columns[i].table), *row;
        const char *service;
        json_object_foreach (table, service, row)
            sample(self, LABELS("service", service),
                   number(row, columns[i].key) * columns[i].scale);
        for (size_t at = 0; (row = json_array_get(table, at)); at++)
            sample(self,
                   json_object_get(row, "prefab")
                       ? LABELS("game", rw_record_text(row, "game"), "prefab",
                                rw_record_text(row, "prefab"))
                       : LABELS("worker", rw_record_text(row, "instance")),
                   number(row, columns[i].key) * columns[i].scale);
    }
}

/* Every alert has a sample, so that a rule can tell a quiet one from a misspelt one. */
static void write_alerts(page *self, const json_t *alerts) {
    begin(self, "alert", "", "1 while the alert stands");
    const char *id, *severity;
    for (size_t kind = 0; rw_alerts_kind(kind, &id, &severity); kind++) {
        bool stands = false;
        for (size_t i = 0; i < json_array_size(alerts); i++)
            stands |= strcmp(id, rw_record_text(json_array_get(alerts, i), "id")) == 0;
        sample(self, LABELS("id", id, "severity", severity), stands);
    }
}

void rw_digest_metrics(const rw_digest *digest, rw_buffer *out) {
    page self = {out};
    json_t *report = rw_digest_report(digest), *value;
    const char *name;
    write_alerts(&self, json_object_get(report, "alerts"));
    json_object_foreach (json_object_get(report, "figures"), name, value)
        write_figure(&self, name, value);
    write_columns(&self, report);
    begin(&self, "disconnects", "_total", "Connections that have ended");
    json_object_foreach (json_object_get(report, "disconnects"), name, value)
        sample(&self, LABELS("reason", name), json_number_value(value));
    json_decref(report);
    rw_arena_free(&self.arena);
}
