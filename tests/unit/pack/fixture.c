#include "fixture.h"

#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

static rw_arena arena;
static RW_VEC(rw_pack *) loaded;

rw_bytes bundle_of(const char *game, const char *graph) {
    RwStore__Pack pack = RW_STORE__PACK__INIT;
    pack.format = 1;
    pack.n_files = graph ? 2 : 1;
    pack.files = rw_wire_array(&rw_store__pack_file__descriptor, 2, &arena);
    pack.files[0]->path = "game.yaml";
    pack.files[0]->content = rw_wire_field(rw_bytes_of_text(game));
    pack.files[1]->path = "graphs/g.yaml";
    pack.files[1]->content = rw_wire_field(rw_bytes_of_text(graph ? graph : ""));
    return rw_wire_encode(&pack.base, &arena);
}

const char *report_of(rw_problems *problems) {
    const char *report = "";
    RW_EACH (problem, *problems)
        report = rw_arena_format(&arena, "%s%s:%u:%u: %s\n", report, problem->file, problem->line,
                                 problem->column, problem->message);
    rw_problems_free(problems);
    return report;
}

const rw_pack *try_load(rw_bytes bundle, const char **report) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_load(bundle, "dir", &problems);
    ck_assert(!pack == (problems.count > 0));
    *report = report_of(&problems);
    RW_PUSH(loaded, pack);
    return pack;
}

const rw_pack *load(const char *game) {
    const char *report = NULL;
    const rw_pack *pack = try_load(bundle_of(game, NULL), &report);
    ck_assert_msg(pack, "%s", report);
    return pack;
}

void expect_refusal(const char *game, const char *part) {
    const char *report = NULL;
    ck_assert_msg(!try_load(bundle_of(game, NULL), &report), "it loads, despite: %s", part);
    ck_assert_msg(strstr(report, part) && !strchr(report, '\n')[1], "not just \"%s\":\n%s", part,
                  report);
}
