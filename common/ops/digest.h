/* What the dashboards show, folded from log lines and nothing else. See docs/monitoring.md.
 *
 * Time is that of the newest record, so a saved log reads as it did live. The lines of one process
 * must come in order; those of different processes need not, as in `docker compose logs`. */
#pragma once
#include "base/bytes.h"
#include "base/log.h"

#include <jansson.h>

/* Past a limit on things, the one that was heard of longest ago is forgotten. */
enum {
    RW_DIGEST_LINE_BYTES_MAX = 64 << 10, /* a longer line is skipped */
    RW_DIGEST_PROCESSES_MAX = 1024,
    RW_DIGEST_ROWS_MAX = 4096, /* each of rooms, pools and terrain workers */
    RW_DIGEST_TAIL_LINES_MAX = 2000,
    RW_DIGEST_TAIL_BYTES_MAX = 4 << 20,
};

typedef struct rw_digest rw_digest;

rw_digest *rw_digest_create(void);
/* For records that come as they are written. It soon forgets a room that has ended, which one of a
 * saved log cannot: there, a former owner's records may be any way further on. */
rw_digest *rw_digest_create_live(void);
void rw_digest_destroy(rw_digest **digest);
/* Leaves out the records after this time. False unless it is RFC 3339. */
bool rw_digest_stop_at(rw_digest *digest, const char *time);

/* Any bytes are safe: what holds no whole record is counted as skipped. */
void rw_digest_line(rw_digest *digest, rw_bytes line);
/* The next piece of a stream, cut anywhere. An empty piece ends the stream. */
void rw_digest_feed(rw_digest *digest, rw_bytes piece);
uint64_t rw_digest_records(const rw_digest *digest);

/* A new reference. */
json_t *rw_digest_report(const rw_digest *digest);
/* Appends the report's figures in Prometheus's text format. */
void rw_digest_metrics(const rw_digest *digest, rw_buffer *out);

typedef struct {
    uint64_t after, limit;      /* the newest `limit` whose numbers are above `after` */
    rw_log_level level;         /* the least */
    const char *service, *text; /* optional. The text is sought in the line, in either case */
} rw_tail_query;

/* A new reference. The tail leaves out what is written with every summary. */
json_t *rw_digest_tail(const rw_digest *digest, const rw_tail_query *query);
