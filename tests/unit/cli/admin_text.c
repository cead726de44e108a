#include "admin/access.h"
#include "support/test.h"
#include "text.h"

TEST(text_cannot_steer_the_terminal) {
    rw_arena arena = {0};
    ck_assert_str_eq(rw_show_text("a\x1b[2J\r\n\x7f", &arena), "a\\u001b[2J\\u000d\\u000a\\u007f");
    ck_assert_str_eq(rw_show_text("\xc2\x9b \x9b \xe2\x80\x8f", &arena), "\\u009b \\x9b \\u200f");
    ck_assert_str_eq(rw_show_text("部屋 é/100%", &arena), "部屋 é/100%");
    rw_arena_free(&arena);
}

TEST(a_duration_shows_its_two_largest_units) {
    rw_arena arena = {0};
    ck_assert_str_eq(rw_show_duration(999, &arena), "999ms");
    ck_assert_str_eq(rw_show_duration(59999, &arena), "59.9s");
    ck_assert_str_eq(rw_show_duration(28799000, &arena), "7h 59m");
    ck_assert_str_eq(rw_show_duration(86400000, &arena), "1d");
    rw_arena_free(&arena);
}

TEST(columns_line_up_by_width_on_the_screen) {
    rw_arena arena = {0};
    rw_table table = {&arena, 2};
    rw_table_add(&table, (const char *[]){"部屋", "1"});
    rw_table_add(&table, (const char *[]){"é", "\t"});
    rw_table_add(&table, (const char *[]){"a", ""});
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    rw_table_print(&table, out);
    fclose(out);
    ck_assert_str_eq(text, "部屋  1\né     \\u0009\na\n");
    free(text);
    rw_arena_free(&arena);
}

TEST(only_loopback_counts_as_this_machine) {
    ck_assert(rw_access_is_local("http://127.0.0.1:8080"));
    ck_assert(rw_access_is_local("http://localhost"));
    ck_assert(rw_access_is_local("http://[::1]:1"));
    ck_assert(!rw_access_is_local("http://127.0.0.1.invalid"));
    ck_assert(!rw_access_is_local("http://localhost@game.invalid"));
}
