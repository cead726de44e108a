/* A made-up stack, whose processes write records as the real ones do. */
#pragma once
#include "ops/digest.h"
#include "support/test.h"

extern rw_digest *digest;
extern int64_t now_ms;
/* What the room process adds to each summary: "" or a list of members, each after a comma. */
extern const char *room_summary;

/* One process of each service, named after it, has run for 20 s. */
void start(void);
/* A process is named as its service, perhaps with a digit after it. */
void launch(const char *process);
void stop(const char *process);
void crash(const char *process);
/* `members` is as `room_summary`. In both, ' stands for ". */
void say(const char *process, const char *event, const char *members);
/* Every process that runs writes its summaries every 5 s. */
void pass(int seconds);

/* The report's value at a path such as "services/room/running", as JSON with ' for ". */
void expect(const char *path, const char *value);
/* The ids of the alerts, each followed by a space; and some words that the first has. */
void expect_alerts(const char *ids, const char *words);
