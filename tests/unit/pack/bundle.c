#include "fixture.h"

#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/roomwire-pack-XXXXXX";
static rw_arena arena;

static void enter_folder(void) {
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    ck_assert(mkdir("graphs", 0700) == 0 && mkdir("assets", 0700) == 0);
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

static void remove_folder(void) {
    ck_assert_int_eq(nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static rw_bytes bundle_folder(void) {
    rw_problems problems = {0};
    rw_buffer bundle = {0};
    ck_assert(rw_pack_bundle(folder, &bundle, &problems));
    rw_bytes kept = {rw_arena_copy(&arena, bundle.data, bundle.length), bundle.length};
    rw_buffer_free(&bundle);
    return kept;
}

static void expect_unbundled(const char *path, const char *part) {
    rw_problems problems = {0};
    rw_buffer bundle = {0};
    ck_assert(!rw_pack_bundle(path, &bundle, &problems));
    const char *report = report_of(&problems);
    ck_assert_msg(strstr(report, part), "%s", report);
}

TEST(a_bundle_holds_the_packs_own_files_in_order) {
    enter_folder();
    ck_assert_int_eq(mkdir("assets/trees", 0700), 0);
    const char *paths[] = {"graphs/b.yaml",   "game.yaml",   "assets/trees/oak.glb",
                           "graphs/a.yaml",   "README.md",   "graphs/a.txt",
                           "graphs/.#a.yaml", "assets/oak~", "assets/.DS_Store"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        write_file(paths[i], paths[i]);
    const RwStore__Pack *pack =
        rw_wire_decode(&rw_store__pack__descriptor, bundle_folder(), &arena);
    remove_folder();
    const char *kept[] = {"assets/trees/oak.glb", "game.yaml", "graphs/a.yaml", "graphs/b.yaml"};
    ck_assert_uint_eq(pack->n_files, 4);
    for (size_t i = 0; i < pack->n_files; i++) {
        ck_assert_str_eq(pack->files[i]->path, kept[i]);
        ck_assert(
            rw_bytes_equal(rw_wire_bytes(pack->files[i]->content), rw_bytes_of_text(kept[i])));
    }
}

TEST(the_hash_is_blake2b_128_of_the_bundle) {
    ck_assert_str_eq(load(HEAD "rooms: {r: }")->hash, "9c66254067b561ae572398ac111851f7");
}

TEST(a_folder_that_is_no_pack_is_refused_with_the_cause) {
    enter_folder();
    expect_unbundled("absent", "absent:1:1: cannot be read: No such file");
    expect_unbundled("./", "./game.yaml:1:1: no such file");
    write_file("game.yml", "");
    expect_unbundled(".", "must be named game.yaml");
    expect_unbundled("game.yml", "name the folder");
    remove_folder();
}

TEST(pipes_loops_and_huge_files_are_refused_without_reading_them) {
    enter_folder();
    write_file("game.yaml", "");
    ck_assert_int_eq(mkfifo("assets/odd", 0600), 0);
    expect_unbundled(".", "assets/odd:1:1: this is not a regular file");
    ck_assert(unlink("assets/odd") == 0 && symlink(".", "assets/odd") == 0);
    expect_unbundled(".", "does a link lead back up?");
    ck_assert(unlink("assets/odd") == 0 && truncate("game.yaml", 65 << 20) == 0);
    expect_unbundled(".", "limit of 64 MiB");
    remove_folder();
}

TEST(a_pack_holds_64_mebibytes) {
    enter_folder();
    write_file("game.yaml", "x");
    write_file("assets/large", "");
    ck_assert_int_eq(truncate("assets/large", (64 << 20) - 1), 0);
    bundle_folder();
    write_file("game.yaml", "xx");
    expect_unbundled(".", "limit of 64 MiB");
    remove_folder();
}

TEST(a_pack_holds_10000_files) {
    enter_folder();
    write_file("game.yaml", "");
    for (int i = 1; i < 10000; i++)
        ck_assert_int_eq(link("game.yaml", rw_arena_format(&arena, "assets/%d", i)), 0);
    bundle_folder();
    write_file("assets/more", "");
    expect_unbundled(".", "limit of 10000 files");
    remove_folder();
}

TEST(a_pack_holds_40000_entries_however_links_multiply_them) {
    enter_folder();
    write_file("game.yaml", "");
    ck_assert_int_eq(mkdir("shared", 0700), 0);
    for (int i = 0; i < 200; i++) {
        ck_assert(!i || mkdir(rw_arena_format(&arena, "shared/%d", i), 0700) == 0);
        ck_assert_int_eq(symlink("../shared", rw_arena_format(&arena, "assets/%d", i)), 0);
    }
    bundle_folder();
    write_file("assets/more", "");
    expect_unbundled(".", "limit of 40000 files and folders");
    remove_folder();
}

TEST(a_packs_folders_nest_16_deep) {
    enter_folder();
    write_file("game.yaml", "");
    const char *path = "assets";
    for (int depth = 2; depth <= 17; depth++) {
        bundle_folder();
        path = rw_arena_format(&arena, "%s/in", path);
        ck_assert_int_eq(mkdir(path, 0700), 0);
    }
    expect_unbundled(".", "limit of 16 nested folders");
    remove_folder();
}
