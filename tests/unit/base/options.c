#include "base/options.h"
#include "base/assert.h"
#include "support/test.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    bool json;
    int64_t port;
    double seconds;
    const char *output;
    rw_text_list games, operands;
} got = {.port = 8080};

static const rw_option options[] = {
    {"json", RW_OPTION_FLAG, &got.json, NULL, "Print JSON"},
    {"game-port", RW_OPTION_INT, &got.port, "N", "A port", 1, 65535},
    {"seconds", RW_OPTION_FLOAT, &got.seconds, "S", "How long", -1, 10},
    {"output", RW_OPTION_TEXT, &got.output, "FILE", "Where to write", .letter = 'o'},
    {"game", RW_OPTION_LIST, &got.games, "DIR", "A game"},
};

static rw_command_line line = {"demo [FLAGS]", "Shows flags.", options, RW_COUNT_OF(options)};
static char printed[2048];

enum {
    CARRY_ON = -1
};

/* Returns CARRY_ON or the exit status, and leaves what went to `stream` in `printed`. */
static int parse(FILE *stream, const char *const *words) {
    int count = 0, status = 0;
    while (words[count])
        count++;
    int capture = memfd_create("printed", 0), saved = dup(fileno(stream));
    dup2(capture, fileno(stream));
    bool carry_on = rw_options_parse(&line, count, (char **)words, &status);
    fflush(stream);
    dup2(saved, fileno(stream));
    memset(printed, 0, sizeof printed);
    ck_assert_int_ge(pread(capture, printed, sizeof printed - 1, 0), 0);
    close(capture);
    close(saved);
    return carry_on ? CARRY_ON : status;
}

#define PARSE(stream, ...) parse(stream, (const char *[]){"demo", __VA_ARGS__, NULL})

TEST(flags_of_every_kind_are_read_in_both_forms) {
    line.operands = &got.operands;
    ck_assert_int_eq(PARSE(stderr, "--json", "-", "--game-port=9", "--seconds", "-0.5", "-o", "a=b",
                           "--game", "x", "--game=y", "--", "--json"),
                     CARRY_ON);
    ck_assert(got.json && got.port == 9 && got.seconds == -0.5);
    ck_assert_str_eq(got.output, "a=b");
    ck_assert_uint_eq(got.games.count, 2);
    ck_assert_str_eq(got.games.items[1], "y");
    ck_assert_uint_eq(got.operands.count, 2);
    ck_assert_str_eq(got.operands.items[1], "--json");
}

TEST(a_mistake_is_named_and_is_wrong_usage) {
    static const char *const cases[][2] = {
        {"--jso", "no flag --jso"},
        {"--game-port", "--game-port needs a value"},
        {"--game-port=0", "from 1 to 65535, not '0'"},
        {"--game-port=1.5", "whole number"},
        {"--game-port=", "not ''"},
        {"--game-port=99999999999999999999", "from 1 to 65535"},
        {"--seconds=nan", "not 'nan'"},
        {"--json=maybe", "not 'maybe'"},
        {"stray", "unexpected argument 'stray'"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        ck_assert_int_eq(PARSE(stderr, cases[i][0]), RW_EXIT_USAGE);
        ck_assert_msg(strstr(printed, cases[i][1]), "%s gave %s", cases[i][0], printed);
    }
}

TEST(the_environment_fills_in_only_what_no_flag_sets) {
    setenv("ROOMWIRE_GAME_PORT", "7", 1);
    setenv("ROOMWIRE_GAME", "ignored", 1);
    setenv("ROOMWIRE_SECONDS", "", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), CARRY_ON);
    ck_assert_int_eq(got.port, 8080);

    line.environment = true;
    ck_assert_int_eq(PARSE(stderr, "--game", "x"), CARRY_ON);
    ck_assert_int_eq(got.port, 7);
    ck_assert_uint_eq(got.games.count, 1);

    setenv("ROOMWIRE_GAME_PORT", "seven", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), RW_EXIT_USAGE);
    ck_assert_ptr_nonnull(strstr(printed, "ROOMWIRE_GAME_PORT"));
}

TEST(a_variable_that_no_program_reads_is_refused_without_its_value) {
    setenv("ROOMWIRE_ADMIN_TOKN", "hush", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), CARRY_ON);
    line.environment = true;
    ck_assert_int_eq(PARSE(stderr, "--json"), RW_EXIT_USAGE);
    ck_assert_ptr_nonnull(
        strstr(printed, "no setting ROOMWIRE_ADMIN_TOKN; did you mean ROOMWIRE_ADMIN_TOKEN?"));
    ck_assert_ptr_null(strstr(printed, "hush"));

    setenv("ROOMWIRE_ADMIN_TOKN", "", 1);
    setenv("ROOMWIRE_ADMIN_TOKEN", "the gateway's", 1);
    setenv("ROOMWIRE_BIN", "the tests'", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), CARRY_ON);
}

TEST(what_kubernetes_says_of_a_service_is_no_setting) {
    line.environment = true;
    setenv("ROOMWIRE_GAME_PORT_80_TCP_ADDR", "10.0.0.1", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), RW_EXIT_USAGE);

    setenv("ROOMWIRE_GAME_SERVICE_HOST", "10.0.0.1", 1);
    setenv("ROOMWIRE_GAME_SERVICE_PORT_HTTP", "80", 1);
    setenv("ROOMWIRE_GAME_PORT", "tcp://10.0.0.1:80", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), CARRY_ON);
    ck_assert_int_eq(got.port, 8080);

    setenv("ROOMWIRE_GAME_PORT", "7", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), CARRY_ON);
    ck_assert_int_eq(got.port, 7);
    setenv("ROOMWIRE_GAME_PROT", "7", 1);
    ck_assert_int_eq(PARSE(stderr, "--json"), RW_EXIT_USAGE);
}

TEST(help_shows_defaults_and_succeeds) {
    ck_assert_int_eq(PARSE(stdout, "--help"), RW_EXIT_OK);
    ck_assert_ptr_nonnull(strstr(printed, "A port (default 8080)"));
    ck_assert_ptr_nonnull(strstr(printed, "-o, --output FILE"));
    ck_assert_int_eq(PARSE(stdout, "--version"), RW_EXIT_OK);
    ck_assert_str_eq(printed, "roomwire " RW_VERSION "\n");
}
