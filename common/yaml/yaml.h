/* YAML as a small tree with a position on every node, and typed reading that reports problems.
 *
 * Scalars stay text until the reader says what it expects. Every reading function takes a NULL
 * node to mean "absent": it then reports nothing, leaves *out as it was, and returns false. So a
 * caller sets the default, reads, and carries on, and one pass finds every problem. */
#pragma once
#include "base/arena.h"
#include "base/vec.h"
#include "value/value.h"

/* A file beyond one of these is refused. What an alias stands for counts each time it is used. */
enum {
    RW_YAML_BYTES_MAX = 8 << 20,
    RW_YAML_NODES_MAX = 500000,
    RW_YAML_DEPTH_MAX = 64,
    RW_NAME_BYTES_MAX = 128,
    RW_PROBLEMS_MAX = 100, /* one more says that the rest are left out */
};

typedef enum {
    RW_YAML_SCALAR,
    RW_YAML_LIST,
    RW_YAML_MAP,
} rw_yaml_kind;

typedef struct rw_yaml {
    rw_yaml_kind kind;
    const char *file;
    uint32_t line, column; /* from 1 */
    const char *text;      /* a scalar's; "" otherwise */
    bool quoted;
    const struct rw_yaml *key;   /* the scalar that names this node in its map, or NULL */
    const struct rw_yaml *items; /* a list's items or a map's values, in the file's order */
    size_t count;
} rw_yaml;

typedef struct {
    char *file, *message;
    uint32_t line, column;
} rw_problem;

/* All zeroes is empty. */
typedef RW_VEC(rw_problem) rw_problems;

/* The message is made safe to show on one line. */
void rw_problem_at(rw_problems *problems, const rw_yaml *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Reports `unknown WHAT "node's text"`, and suggests the nearest of the names if one is near. */
void rw_problem_unknown(rw_problems *problems, const rw_yaml *node, const char *what,
                        const char *const *names, size_t count);
/* By file, then by position. Drops repeats, which a mistake behind an alias makes. */
void rw_problems_sort(rw_problems *problems);
/* To standard error, as file:line:column: message. */
void rw_problems_print(const rw_problems *problems);
void rw_problems_free(rw_problems *problems);

/* The tree lives in the arena. NULL after reporting why. A repeated key is reported and left out,
 * but the tree is still returned, so that it hides no other problem. */
const rw_yaml *rw_yaml_parse(const char *file, rw_bytes content, rw_arena *arena,
                             rw_problems *problems);
/* Without its BOM, and converted if that says UTF-16. It borrows the content, or the arena. */
rw_bytes rw_yaml_as_utf8(rw_bytes content, rw_arena *arena);

/* NULL if `map` is NULL, is no map, or lacks the key. */
const rw_yaml *rw_yaml_get(const rw_yaml *map, const char *key);
/* The same, and reports a key that a map lacks. */
const rw_yaml *rw_yaml_require(const rw_yaml *map, const char *key, rw_problems *problems);
/* True for a value that is left out, or written as `null` or `~`. */
bool rw_yaml_empty(const rw_yaml *node);
/* An empty, unquoted value counts as an empty map or list. */
bool rw_yaml_expect(const rw_yaml *node, rw_yaml_kind kind, rw_problems *problems);
/* Expects a map, and reports each key that is not among `keys`, which ends with NULL.
 * True if it is a map, whatever its keys. */
bool rw_yaml_keys(const rw_yaml *map, const char *const *keys, rw_problems *problems);

bool rw_yaml_bool(const rw_yaml *node, bool *out, rw_problems *problems);
bool rw_yaml_int(const rw_yaml *node, int64_t min, int64_t max, int64_t *out,
                 rw_problems *problems);
bool rw_yaml_float(const rw_yaml *node, double min, double max, double *out, rw_problems *problems);
/* "250ms", "1.3s", "5m", "8h", "30d". */
bool rw_yaml_duration(const rw_yaml *node, int64_t min_ms, int64_t max_ms, int64_t *out_ms,
                      rw_problems *problems);
/* A name of something in a pack: letters and digits of any script, "_" and "-". */
bool rw_yaml_name(const rw_yaml *node, const char **out, rw_problems *problems);
/* How many bytes at the start of the text could belong to a name. */
size_t rw_yaml_name_length(const char *text);
/* Gives the index among `names`. `what` is for the message: "type", "behaviour". */
bool rw_yaml_choice(const rw_yaml *node, const char *what, const char *const *names, size_t count,
                    size_t *out, rw_problems *problems);
bool rw_yaml_type(const rw_yaml *node, rw_type *out, rw_problems *problems);
/* With RW_TYPE_NONE, the type is told from how the value is written. */
bool rw_yaml_value(const rw_yaml *node, rw_type type, rw_arena *arena, rw_value *out,
                   rw_problems *problems);
