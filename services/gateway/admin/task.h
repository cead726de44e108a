/* An authorized request in progress. It ends, and is freed, with its one answer. */
#pragma once
#include "core/http.h"

#include <jansson.h>

#define RW_TASK_PATIENCE_US (8 * RW_SECOND) /* enough for a takeover; then 504 */
#define RW_REDIS_AWAY "Redis cannot be reached"

typedef struct rw_task rw_task;
typedef void rw_task_handler(rw_task *task);
typedef void rw_task_stored(rw_task *task, const rw_reply *reply);

struct rw_task {
    rw_gateway *gateway;
    rw_http_request *request;
    uint64_t id;
    const char *order; /* its name for the log, or NULL if it only reads */
    const char *room;  /* the parameter, checked; or NULL */
    int64_t deadline_us;
    /* The handler's own. These four are released with the task. */
    rw_arena arena;
    json_t *draft;
    rw_call call;
    const rw_pack *pack;
    void *state;
    rw_task_handler *clean_up; /* optional; releases what `state` holds */
    /* What it waits for. */
    rw_task_stored *stored;
    rw_task_handler *resume;
    int64_t resume_us;
};

rw_task *rw_task_create(rw_gateway *gateway, rw_http_request *request, const char *order);

/* A query parameter, or `fallback`. */
const char *rw_task_text(const rw_task *task, const char *name, const char *fallback);
/* Leaves *value alone if the parameter is absent. False if it has failed the task. */
bool rw_task_number(rw_task *task, const char *name, uint64_t min, uint64_t max, uint64_t *value);
/* Sets `draft` to the body: a JSON object with no keys but these, which end with NULL.
 * False if it has failed the task. */
bool rw_task_read_body(rw_task *task, const char *const *keys);

/* Runs a script on a list of texts that ends with NULL. If Redis fails, so does the task. */
void rw_task_store(rw_task *task, const rw_script *script, const char *const *arguments,
                   rw_task_stored *stored);
void rw_task_store_bytes(rw_task *task, const rw_script *script, const rw_bytes *arguments,
                         size_t count, rw_task_stored *stored);
/* Calls `resume` at that time, which must be later than now. It replaces an earlier wait. */
void rw_task_wait(rw_task *task, int64_t until_us, rw_task_handler *resume);

/* Answers 200, and takes the reference to `body`. */
void rw_task_reply(rw_task *task, json_t *body);
/* Answers 200 with the names of the task's room and order. */
void rw_task_confirm(rw_task *task);
/* Answers 200 with a copy of bytes that are not in the task's arena. */
void rw_task_reply_bytes(rw_task *task, rw_bytes body);
void rw_task_fail(rw_task *task, unsigned status, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* The error gets one more member. Takes the reference to `value`. */
void rw_task_fail_with(rw_task *task, unsigned status, const char *code, const char *message,
                       const char *key, json_t *value);
/* 404 for the task's room. */
void rw_task_fail_no_room(rw_task *task);
