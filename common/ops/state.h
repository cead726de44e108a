/* What a digest holds. digest.c fills it, and the report and the alerts read it. */
#pragma once
#include "base/arena.h"
#include "ops/figures.h"
#include "ops/rows.h"
#include "ops/tail.h"

typedef enum {
    RW_OPS_GATEWAY,
    RW_OPS_ROOM,
    RW_OPS_TIMER,
    RW_OPS_SPAWN_POOL,
    RW_OPS_TERRAIN_GEN,
    RW_OPS_EVENT_ROUTER,
    RW_OPS_UP, /* it writes records, but is no service */
    RW_OPS_WRITERS,
} rw_ops_service;

extern const char *const rw_ops_service_names[RW_OPS_WRITERS];

typedef enum {
    RW_PROCESS_RUNNING,
    RW_PROCESS_STOPPING,
    RW_PROCESS_STOPPED,
    RW_PROCESS_LOST, /* gone, and it never began to stop */
} rw_process_state;

typedef struct {
    char *instance;
    rw_ops_service service;
    int64_t pid;
    /* Times are 0 until the thing has happened. */
    int64_t first_ms, last_ms;     /* its own records; 0 if only others have named it */
    int64_t left_ms;               /* when another saw it go */
    int64_t summary_ms, period_ms; /* of its last summary */
    int64_t redis_down_ms;         /* since when it has lacked Redis */
    int64_t degraded_ms;           /* since when it has lacked a timer */
    int64_t starved_ms;            /* since when it has wanted chunks and had no worker */
    int64_t at_capacity_ms;        /* since when it has refused newcomers */
    bool stopping, stopped;
    json_t *started, *summary, *usage, *outage; /* the latest record of each kind, or NULL */
    rw_readings readings;
} rw_ops_process;

struct rw_digest {
    int64_t now_ms, until_ms;
    const rw_ops_process *newest; /* whose last record sets the time */
    int64_t period_ms;            /* between summaries; 0 until one is seen */
    int64_t redis_up_ms;          /* when a summary last said so */
    bool live;
    int64_t swept_ms; /* when a live one last forgot what is over */
    uint64_t lines, skipped, records;
    uint64_t seen[RW_OPS_WRITERS];
    rw_dict processes; /* by instance */
    /* Of rw_row. */
    rw_dict rooms;      /* the last change of state, by room */
    rw_dict room_loads; /* by room */
    rw_dict pools;      /* by process, game and prefab */
    rw_dict workers;    /* by process and worker */
    rw_dict symptoms;   /* by RW_SYMPTOM_* */
    json_t *disconnects;
    rw_figures *figures;
    rw_tail tail;
    rw_buffer partial; /* the start of a line, cut one byte past the limit */
    rw_arena scratch;
};

/* Records that show a fault for as long as they keep coming. */
#define RW_SYMPTOM_FULL "full"
#define RW_SYMPTOM_SCRIPT "script"
#define RW_SYMPTOM_WEBHOOK "webhook"
#define RW_SYMPTOM_QUOTA "quota"
#define RW_SYMPTOM_LATE "late"
#define RW_SYMPTOM_SLOW_CHUNKS "slow chunks"

enum {
    RW_LATE_FLUSH_MS = 100,  /* for the 99th percentile */
    RW_SLOW_CHUNK_MS = 2000, /* for the median */
    RW_SCRIPT_HOLD_PERIODS = 12,
};

/* How long a record still tells of the present, given that more are due with each summary. */
int64_t rw_ops_fresh_ms(const rw_digest *digest);
int64_t rw_ops_period_ms(const rw_digest *digest);
rw_process_state rw_ops_state(const rw_digest *digest, const rw_ops_process *process);
/* Running or stopping. It may be NULL. */
bool rw_ops_alive(const rw_digest *digest, const rw_ops_process *process);
/* Whether the row is fresh, and the process that wrote it is alive. */
bool rw_ops_current(const rw_digest *digest, const rw_row *row);
/* NULL for one that has ended. */
const char *rw_ops_room_state(const rw_digest *digest, const rw_row *room);
