/* Command-line flags, declared as a table. */
#pragma once
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef RW_VEC(const char *) rw_text_list;

typedef enum {
    RW_OPTION_FLAG,  /* bool */
    RW_OPTION_INT,   /* int64_t, from `min` to `max` */
    RW_OPTION_FLOAT, /* double, from `min` to `max` */
    RW_OPTION_TEXT,  /* const char * */
    RW_OPTION_LIST,  /* rw_text_list; may be given more than once */
} rw_option_kind;

typedef struct {
    const char *name; /* "log-level" is --log-level, and ROOMWIRE_LOG_LEVEL */
    rw_option_kind kind;
    void *value;             /* holds the default beforehand */
    const char *placeholder; /* "N", "DIR" */
    const char *help;
    double min, max;
    char letter; /* 'o' is -o; 0 is none */
} rw_option;

typedef struct {
    const char *usage; /* "roomwire check DIR" */
    const char *summary;
    const rw_option *options;
    size_t option_count;
    /* What no flag sets is read from its environment variable, and a ROOMWIRE_ variable that no
     * program reads is refused. */
    bool environment;
    /* Takes the arguments that are not flags. With NULL, there may be none. */
    rw_text_list *operands;
} rw_command_line;

enum {
    RW_EXIT_OK = 0,
    RW_EXIT_BAD = 1, /* the input or the result is bad */
    RW_EXIT_USAGE = 2,
};

/* Reads argv from 1, as "--name value" or "--name=value". True to carry on. Otherwise it has
 * printed the help or the version, or named the mistake on standard error, and the caller should
 * exit with *status. Text is borrowed from argv; the caller frees the lists. */
bool rw_options_parse(const rw_command_line *line, int argc, char **argv, int *status);
