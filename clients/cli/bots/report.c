#include "bots/report.h"

#include "base/assert.h"

enum {
    DURABLE_ROWS = 4 /* the last ones */
};

void rw_bots_report_print(const rw_bots_report *report, bool durable, bool json, FILE *out) {
    double seconds = (double)report->measured_us / 1e6;
    double per_client_s = seconds > 0 ? 1 / (seconds * (double)report->clients) : 0;
    const struct {
        const char *name;
        double value;
        int decimals;
    } rows[] = {
        {"clients", (double)report->clients},
        {"seconds", seconds, 3},
        {"flushes", (double)report->flushes},
        {"flushes_per_client_s", (double)report->flushes * per_client_s, 2},
        {"max_gap_ms", (double)report->max_gap_us / 1e3},
        {"bytes_per_client_s", (double)report->bytes * per_client_s},
        {"inputs", (double)report->inputs},
        {"input_p50_ms", (double)report->input_p50_us / 1e3, 1},
        {"input_p99_ms", (double)report->input_p99_us / 1e3, 1},
        {"commands", (double)report->commands},
        {"chunks", (double)report->chunks},
        {"activations", (double)report->activations},
        {"deactivations", (double)report->deactivations},
        {"slot_reuses", (double)report->slot_reuses},
        {"finished", (double)report->finished},
        {"disconnects", (double)report->disconnects},
        {"resumes", (double)report->resumes},
        {"seats_lost", (double)report->seats_lost},
        {"errors", (double)report->errors},
        {"snapshots", (double)report->snapshots},
        {"epochs", (double)report->epochs},
        {"gaps", (double)report->gaps},
        {"hash_checks", (double)report->hash_checks},
        {"mismatches", (double)report->mismatches},
        {"durable_acked", (double)report->durable.acked},
        {"durable_lost", (double)report->durable.lost},
        {"durable_doubled", (double)report->durable.doubled},
        {"durable_unanswered", (double)report->durable.unanswered},
    };
    for (size_t i = 0; i < RW_COUNT_OF(rows) - (durable ? 0 : DURABLE_ROWS); i++) {
        if (json)
            fprintf(out, "%s\"%s\":%.*f", i ? "," : "{", rows[i].name, rows[i].decimals,
                    rows[i].value);
        else
            fprintf(out, "%-22s%12.*f\n", rows[i].name, rows[i].decimals, rows[i].value);
    }
    if (json)
        fputs("}\n", out);
}
