#include "top/screen.h"

#include "base/assert.h"
#include "ops/record.h"
#include "text.h"

#include <math.h>
#include <utf8proc.h>

#define RED "\033[1;31m"
#define YELLOW "\033[1;33m"
#define GREEN "\033[1;32m"
#define BOLD "\033[1m"

enum {
    LIVE_ROWS_MAX = 5, /* of each table, so that a long one leaves room for the next */
    WARNINGS_SHOWN = 8,
    TREND_POINTS = 8,
    COLUMNS_MAX = 8,
};

typedef struct {
    const rw_screen *screen;
    rw_arena arena;
    int rows_used;
} page;

#define FORMAT(...) rw_arena_format(&self->arena, __VA_ARGS__)

/* How many bytes of valid text fit into so many columns. At least one character does. */
static size_t bytes_that_fit(const char *text, int columns) {
    size_t length = 0;
    while (text[length]) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t bytes = utf8proc_iterate((const uint8_t *)text + length, -1, &point);
        columns -= utf8proc_charwidth(point);
        if (columns < 0 && length)
            break;
        length += (size_t)RW_MAX(bytes, 1);
    }
    return length;
}

/* All output passes through here, so nothing from a log reaches the terminal as it came. */
static void put_line(page *self, const char *style, const char *text) {
    const rw_screen *screen = self->screen;
    if (screen->rows && self->rows_used == screen->rows)
        return;
    text = rw_show_text(text, &self->arena);
    size_t length = screen->rows ? bytes_that_fit(text, screen->columns) : strlen(text);
    bool styled = style && screen->colour;
    if (screen->rows)
        fputs(self->rows_used++ ? "\n\033[2K" : "\033[H\033[2K", stdout);
    printf("%s%.*s%s%s", styled ? style : "", (int)length, text, styled ? "\033[0m" : "",
           screen->rows ? "" : "\n");
}

static void put_wrapped(page *self, const char *label, const char *text) {
    const int indent = 8;
    for (text = rw_show_text(text, &self->arena); *text; label = "") {
        size_t length = bytes_that_fit(text, self->screen->columns - indent);
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        if (space && space > text)
            length = (size_t)(space - text);
        put_line(self, NULL, FORMAT("  %-*s%.*s", indent - 2, label, (int)length, text));
        text += length + strspn(text + length, " ");
    }
}

static void put_table(page *self, rw_table *table) {
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    RW_ASSERT(memory != NULL);
    rw_table_print(table, memory);
    fclose(memory);
    put_line(self, NULL, "");
    for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
        put_line(self, line == text ? BOLD : NULL, line);
    free(text);
}

static const char *show_amount(page *self, const json_t *value, const char *unit) {
    if (json_is_boolean(value))
        return json_is_true(value) ? "yes" : "no";
    if (!json_is_number(value))
        return rw_show_json(value, &self->arena);
    double amount = json_number_value(value);
    if (strcmp(unit, "bytes") == 0)
        return FORMAT("%.1f MiB", amount / (1 << 20));
    if (strcmp(unit, "percent") == 0)
        return FORMAT("%.0f%%", amount);
    if (strcmp(unit, "per_second") == 0)
        return FORMAT("%.*f/s", amount > 0 && amount < 10, amount);
    if (strcmp(unit, "ms") == 0)
        return amount > 0 && amount < 10
                   ? FORMAT("%.2fms", amount)
                   : rw_show_duration((int64_t)fmin(amount, 1e15), &self->arena);
    return FORMAT("%.0f", amount);
}

static const char *clock_of(page *self, const json_t *fields, const char *key) {
    const char *time = strchr(rw_record_text(fields, key), 'T');
    return time ? FORMAT("%.8s", time + 1) : "-";
}

static void put_alerts(page *self, const json_t *alerts) {
    if (!json_array_size(alerts))
        put_line(self, GREEN, "No alerts.");
    const json_t *alert;
    for (size_t i = 0; (alert = json_array_get(alerts, i)); i++) {
        bool critical = strcmp(rw_record_text(alert, "severity"), "critical") == 0;
        put_line(self, critical ? RED : YELLOW,
                 FORMAT("%s  %s  (since %s, runbook: %s)", critical ? "CRITICAL" : "WARNING",
                        rw_record_text(alert, "title"), clock_of(self, alert, "since"),
                        rw_record_text(alert, "runbook")));
        put_wrapped(self, "Why:", rw_record_text(alert, "cause"));
        put_wrapped(self, "Do:", rw_record_text(alert, "remedy"));
    }
}

typedef struct {
    const char *heading, *key, *unit;
} column;

static const struct {
    const char *name;
    column columns[COLUMNS_MAX];
} tables[] = {
    {"services",
     {{"SERVICE"},
      {"RUNNING", "running"},
      {"SEEN", "instances"},
      {"CPU", "cpu_percent", "percent"},
      {"MEMORY", "rss_bytes", "bytes"}}},
    {"rooms",
     {{"ROOM", "room"},
      {"STATE", "state"},
      {"PLAYERS", "players"},
      {"ENTITIES", "entities"},
      {"UNSAVED", "checkpoint_age_ms", "ms"},
      {"ERRORS", "script_errors"},
      {"PROCESS", "instance"}}},
    {"pools",
     {{"POOL", "prefab"},
      {"GAME", "game"},
      {"IN USE", "in_use"},
      {"GRANTED", "granted"},
      {"QUOTA", "game_quota"},
      {"REFUSED", "refused"},
      {"AT QUOTA", "at_quota"}}},
    {"workers",
     {{"TERRAIN WORKER", "instance"},
      {"CHUNKS", "chunks"},
      {"PENDING", "pending"},
      {"P50", "p50_ms", "ms"},
      {"P99", "p99_ms", "ms"},
      {"STALLED", "stalled"}}},
};

static void add_row(page *self, rw_table *table, const column *columns, const char *name,
                    const json_t *row) {
    const char *cells[COLUMNS_MAX];
    for (size_t i = 0; i < table->columns; i++)
        cells[i] = columns[i].key ? show_amount(self, json_object_get(row, columns[i].key),
                                                columns[i].unit ? columns[i].unit : "")
                                  : name;
    rw_table_add(table, cells);
}

static void put_rows(page *self, const json_t *report, size_t which) {
    const column *columns = tables[which].columns;
    json_t *rows = json_object_get(report, tables[which].name), *row;
    size_t count = json_array_size(rows);
    if (json_is_array(rows) && !count)
        return;
    rw_table table = {&self->arena};
    const char *headings[COLUMNS_MAX], *name;
    for (; columns[table.columns].heading; table.columns++)
        headings[table.columns] = columns[table.columns].heading;
    rw_table_add(&table, headings);
    json_object_foreach (rows, name, row)
        add_row(self, &table, columns, name, row);
    size_t shown = self->screen->rows ? RW_MIN(count, (size_t)LIVE_ROWS_MAX) : count;
    for (size_t i = 0; i < shown; i++)
        add_row(self, &table, columns, "", json_array_get(rows, i));
    put_table(self, &table);
    if (shown < count)
        put_line(self, NULL, FORMAT("and %zu more", count - shown));
}

static const char *show_trend(page *self, const json_t *points) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t count = json_array_size(points), first = count - RW_MIN(count, (size_t)TREND_POINTS);
    double peak = 0;
    for (size_t i = first; i < count; i++)
        peak = fmax(peak, json_number_value(json_array_get(points, i)));
    const char *trend = "";
    for (size_t i = first; i < count && peak > 0; i++)
        trend = FORMAT("%s%s", trend,
                       bars[lround(json_number_value(json_array_get(points, i)) / peak * 7)]);
    return trend;
}

static void put_figures(page *self, const json_t *report) {
    const json_t *series = json_object_get(json_object_get(report, "series"), "values");
    rw_table table = {&self->arena, 6};
    rw_table_add(&table, (const char *[]){"FIGURE", "NOW", "", "FIGURE", "NOW", ""});
    const char *cells[6], *name;
    size_t filled = 0;
    json_t *figure;
    json_object_foreach (json_object_get(report, "figures"), name, figure) {
        cells[filled++] = FORMAT("%s%s", rw_record_text(figure, "label"),
                                 json_object_get(figure, "p99") ? " p99" : "");
        cells[filled++] =
            show_amount(self, json_object_get(figure, "value"), rw_record_text(figure, "unit"));
        cells[filled++] = show_trend(self, json_object_get(series, name));
        if (filled == table.columns) {
            rw_table_add(&table, cells);
            filled = 0;
        }
    }
    if (filled)
        rw_table_add(&table, (const char *[]){cells[0], cells[1], cells[2], "", "", ""});
    put_table(self, &table);
    const json_t *disconnects = json_object_get(report, "disconnects");
    if (json_object_size(disconnects))
        put_line(self, NULL, FORMAT("Disconnects: %s", rw_show_json(disconnects, &self->arena)));
}

static void put_warnings(page *self, const rw_digest *digest) {
    static const char *const common[] = {"ts", "level", "service", "instance", "pid", "event"};
    json_t *tail =
        rw_digest_tail(digest, &(rw_tail_query){.limit = WARNINGS_SHOWN, .level = RW_WARN});
    const json_t *records = json_object_get(tail, "records");
    if (json_array_size(records)) {
        put_line(self, NULL, "");
        put_line(self, BOLD, "LATEST WARNINGS AND ERRORS");
    }
    for (size_t i = json_array_size(records); i--;) {
        json_t *record = json_object_get(json_array_get(records, i), "record");
        const char *head =
            FORMAT("%s %s %s", clock_of(self, record, "ts"), rw_record_text(record, "service"),
                   rw_record_text(record, "event"));
        for (size_t key = 0; key < RW_COUNT_OF(common); key++)
            json_object_del(record, common[key]);
        put_line(self, NULL, FORMAT("%s %s", head, rw_show_json(record, &self->arena)));
    }
    json_decref(tail);
}

static void put_report(page *self, const rw_digest *digest) {
    json_t *report = rw_digest_report(digest);
    const json_t *lines = json_object_get(report, "lines");
    put_line(self, BOLD,
             FORMAT("Roomwire at %s, from %.0f lines (%.0f skipped)", rw_record_text(report, "now"),
                    rw_record_number(lines, "read"), rw_record_number(lines, "skipped")));
    if (self->screen->quiet_ms)
        put_line(self, RED,
                 FORMAT("No record has come for %s, so what follows may be out of date.",
                        rw_show_duration(self->screen->quiet_ms / 1000 * 1000, &self->arena)));
    put_alerts(self, json_object_get(report, "alerts"));
    put_rows(self, report, 0);
    put_figures(self, report);
    for (size_t i = 1; i < RW_COUNT_OF(tables); i++)
        put_rows(self, report, i);
    put_warnings(self, digest);
    json_decref(report);
}

void rw_screen_draw(const rw_screen *screen, const rw_digest *digest) {
    page self = {screen};
    if (rw_digest_records(digest))
        put_report(&self, digest);
    else if (screen->rows)
        put_line(&self, NULL, "Waiting for Roomwire's log records.");
    if (self.rows_used < screen->rows)
        fputs("\n\033[J", stdout);
    fflush(stdout);
    rw_arena_free(&self.arena);
}
