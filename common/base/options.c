#include "base/options.h"

#include "base/memory.h"
#include "base/variables.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    NAME_BYTES_MAX = 96,
    HELP_COLUMN = 25,
};

typedef struct {
    const rw_command_line *line;
    int argc, at;
    char **argv;
    bool *given; /* for each option */
} parser;

/* Always false, so that a caller can return it. */
__attribute__((format(printf, 2, 3))) static bool refuse(const parser *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nUsage: %s (--help says more)\n", p->line->usage);
    va_end(arguments);
    return false;
}

static void print_default(const rw_option *option) {
    if (option->kind == RW_OPTION_INT) {
        double value = (double)*(int64_t *)option->value;
        if (value >= option->min && value <= option->max)
            printf(" (default %.0f)", value);
    } else if (option->kind == RW_OPTION_FLOAT) {
        double value = *(double *)option->value;
        if (value >= option->min && value <= option->max)
            printf(" (default %g)", value);
    } else if (option->kind == RW_OPTION_TEXT) {
        const char *value = *(const char **)option->value;
        if (value && *value)
            printf(" (default %s)", value);
    }
}

static void print_help(const rw_command_line *line) {
    printf("Usage: %s\n\n", line->usage);
    if (line->summary)
        printf("%s\n\n", line->summary);
    for (size_t i = 0; i < line->option_count; i++) {
        const rw_option *option = &line->options[i];
        char form[NAME_BYTES_MAX];
        char letter[] = {'-', option->letter, ',', ' ', 0};
        snprintf(form, sizeof form, "%s--%s %s", option->letter ? letter : "", option->name,
                 option->placeholder ? option->placeholder : "");
        printf("  %-*s  %s", HELP_COLUMN, form, option->help ? option->help : "");
        print_default(option);
        printf("\n");
    }
    printf("  %-*s  Print this text\n", HELP_COLUMN, "-h, --help");
    printf("  %-*s  Print the version\n", HELP_COLUMN, "--version");
    if (line->environment)
        printf("\nA flag that is not given is read from the environment: --some-flag from "
               "ROOMWIRE_SOME_FLAG.\n");
}

static bool set_flag(const parser *p, const rw_option *option, const char *source,
                     const char *text) {
    bool on = !strcmp(text, "true") || !strcmp(text, "1");
    if (!on && strcmp(text, "false") != 0 && strcmp(text, "0") != 0)
        return refuse(p, "%s takes true, false, 1 or 0, not '%s'", source, text);
    *(bool *)option->value = on;
    return true;
}

static bool set_number(const parser *p, const rw_option *option, const char *source,
                       const char *text) {
    bool whole = option->kind == RW_OPTION_INT;
    char *end = NULL;
    errno = 0;
    int64_t integer = whole ? strtoll(text, &end, 10) : 0;
    double number = whole ? (double)integer : strtod(text, &end);
    /* Written so that NaN is out of range. */
    bool in_range = number >= option->min && number <= option->max;
    if (errno || end == text || *end || !in_range)
        return refuse(p, "%s takes a %snumber from %.16g to %.16g, not '%s'", source,
                      whole ? "whole " : "", option->min, option->max, text);
    if (whole)
        *(int64_t *)option->value = integer;
    else
        *(double *)option->value = number;
    return true;
}

/* `source` is the flag or the variable, as the user wrote it. */
static bool set_value(const parser *p, const rw_option *option, const char *source,
                      const char *text) {
    if (option->kind == RW_OPTION_FLAG)
        return set_flag(p, option, source, text);
    if (option->kind == RW_OPTION_TEXT)
        *(const char **)option->value = text;
    else if (option->kind == RW_OPTION_LIST)
        RW_PUSH(*(rw_text_list *)option->value, text);
    else
        return set_number(p, option, source, text);
    return true;
}

static const rw_option *find_option(const rw_command_line *line, const char *flag) {
    for (size_t i = 0; i < line->option_count; i++) {
        const rw_option *option = &line->options[i];
        if (flag[1] == '-' ? !strcmp(flag + 2, option->name)
                           : option->letter && flag[1] == option->letter && !flag[2])
            return option;
    }
    return NULL;
}

static bool read_flag(parser *p, const char *argument) {
    char flag[NAME_BYTES_MAX];
    size_t length = strcspn(argument, "=");
    snprintf(flag, sizeof flag, "%.*s", (int)length, argument);
    const rw_option *option = find_option(p->line, flag);
    if (!option)
        return refuse(p, "there is no flag %s", flag);
    p->given[option - p->line->options] = true;
    if (argument[length])
        return set_value(p, option, flag, argument + length + 1);
    if (option->kind == RW_OPTION_FLAG)
        return set_value(p, option, flag, "true");
    if (p->at == p->argc)
        return refuse(p, "%s needs a value", flag);
    return set_value(p, option, flag, p->argv[p->at++]);
}

static bool read_arguments(parser *p, int *status) {
    bool flags_ended = false;
    while (p->at < p->argc) {
        const char *argument = p->argv[p->at++];
        if (flags_ended || argument[0] != '-' || !argument[1]) {
            if (!p->line->operands)
                return refuse(p, "unexpected argument '%s'", argument);
            RW_PUSH(*p->line->operands, argument);
        } else if (!strcmp(argument, "--")) {
            flags_ended = true;
        } else if (!strcmp(argument, "--help") || !strcmp(argument, "-h")) {
            print_help(p->line);
            *status = RW_EXIT_OK;
            return false;
        } else if (!strcmp(argument, "--version")) {
            printf("roomwire %s\n", RW_VERSION);
            *status = RW_EXIT_OK;
            return false;
        } else if (!read_flag(p, argument)) {
            return false;
        }
    }
    return true;
}

/* Writes "LOG_LEVEL" for --log-level. */
static void name_variable(const rw_option *option, char name[NAME_BYTES_MAX]) {
    snprintf(name, NAME_BYTES_MAX, "%s", option->name);
    for (char *c = name; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
}

static bool is_setting(const parser *p, const char *name) {
    for (size_t i = 0; i < p->line->option_count; i++) {
        char own[NAME_BYTES_MAX];
        name_variable(&p->line->options[i], own);
        if (!strcmp(name, own))
            return true;
    }
    return rw_variable_known(name);
}

static bool check_variables(const parser *p) {
    const size_t prefix = strlen(RW_VARIABLE_PREFIX);
    for (char **entry = environ; *entry; entry++) {
        if (strncmp(*entry, RW_VARIABLE_PREFIX, prefix) != 0)
            continue;
        char name[NAME_BYTES_MAX];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry + prefix, "="), *entry + prefix);
        if (!rw_variable(name) || is_setting(p, name))
            continue;
        /* Its value is not shown, since it may be a secret. */
        const char *near = rw_variable_nearest(name);
        if (near)
            return refuse(p, "there is no setting %s%s; did you mean %s%s?", RW_VARIABLE_PREFIX,
                          name, RW_VARIABLE_PREFIX, near);
        return refuse(p, "there is no setting %s%s", RW_VARIABLE_PREFIX, name);
    }
    return true;
}

static bool read_environment(const parser *p) {
    for (size_t i = 0; i < p->line->option_count; i++) {
        const rw_option *option = &p->line->options[i];
        char variable[sizeof RW_VARIABLE_PREFIX + NAME_BYTES_MAX] = RW_VARIABLE_PREFIX;
        char *name = variable + strlen(variable);
        name_variable(option, name);
        const char *text = rw_variable(name);
        if (!p->given[i] && text && !set_value(p, option, variable, text))
            return false;
    }
    return check_variables(p);
}

bool rw_options_parse(const rw_command_line *line, int argc, char **argv, int *status) {
    parser p = {line, argc, 1, argv, rw_alloc(line->option_count + 1, sizeof(bool))};
    *status = RW_EXIT_USAGE;
    bool carry_on = read_arguments(&p, status) && (!line->environment || read_environment(&p));
    if (carry_on)
        *status = RW_EXIT_OK;
    free(p.given);
    return carry_on;
}
