/* look.yaml, and the files that a pack makes public. */
#include "fixture.h"

#include "base/assert.h"
#include "pack/public.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

#define FIGURE(keys) "{format: 1, prefabs: {hero: {" keys "}}}"
#define PART(keys) FIGURE("parts: [{shape: box, " keys "}]")
#define ROOM(keys) "{format: 1, rooms: {field: {" keys "}}}"
#define ACTION(keys) ROOM("actions: [{" keys "}]")

static const char game[] = HEAD
    "events: [zap]\n"
    "terrain: {props: {tree: {density: 1}}}\n"
    "prefabs:\n"
    "  hero: {properties: {hp: int, 체력-최대: int, on: bool, tint: color, motto: text,\n"
    "                      plan: {type: int, visible: server}}}\n"
    "  vault: {properties: {gold: int, pin: {type: int, visible: server}}}\n"
    "rooms:\n"
    "  field:\n"
    "    teams: [red]\n"
    "    player: hero\n"
    "    objects: [{name: vault, prefab: vault}]\n"
    "    commands:\n"
    "      wave: {do: [reply: 1]}\n"
    "      grant: {by: server, do: [reply: 1]}\n"
    "      rally: {args: {at: vec3, size: {type: int, max: 9}, cry: {type: text, default: a}},\n"
    "              do: [reply: 1]}\n"
    "  board: {objects: [{name: vault, prefab: vault}]}\n";

static rw_arena arena;

static rw_bytes bundle_with(const char *game_text, const char *look) {
    const char *const files[][2] = {
        {"assets/나무.obj", "v 0 0 0"}, {"game.yaml", game_text}, {"look.yaml", look}};
    RwStore__Pack pack = RW_STORE__PACK__INIT;
    pack.format = 1;
    pack.n_files = look ? 3 : 2;
    pack.files = rw_wire_array(&rw_store__pack_file__descriptor, pack.n_files, &arena);
    for (size_t i = 0; i < pack.n_files; i++) {
        pack.files[i]->path = files[i][0];
        pack.files[i]->content = rw_wire_field(rw_bytes_of_text(files[i][1]));
    }
    return rw_wire_encode(&pack.base, &arena);
}

static rw_public_files *public_files(const char *look) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_load_to_serve(bundle_with(game, look), "dir", &problems);
    ck_assert_msg(pack, "%s", report_of(&problems));
    rw_public_files *files = rw_public_retain(pack->public_files);
    rw_pack_destroy(&pack);
    return files;
}

static const char *json_of(const char *look) {
    rw_public_files *files = public_files(look);
    rw_bytes json;
    ck_assert(rw_public_find(files, "look.json", &json));
    char *text = rw_arena_copy(&arena, json.data, json.length);
    rw_public_release(&files);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return text;
}

TEST(only_assets_and_the_look_are_public_and_they_outlast_the_pack) {
    rw_public_files *files = public_files("format: 1");
    rw_bytes content;
    ck_assert(rw_public_find(files, "assets/\u1102\u1161\u1106\u116e.obj", &content));
    ck_assert(rw_bytes_equal(content, rw_bytes_of_text("v 0 0 0")));
    const char *const hidden[] = {"game.yaml", "look.yaml", "assets/../game.yaml", "assets/\xff"};
    for (size_t i = 0; i < RW_COUNT_OF(hidden); i++)
        ck_assert(!rw_public_find(files, hidden[i], &content));
    rw_public_release(&files);
    ck_assert_ptr_null(load(game)->public_files);
}

TEST(json_has_the_type_that_each_key_means_and_no_defaults) {
    ck_assert_str_eq(json_of(NULL), "{}");
    ck_assert_str_eq(json_of("\xef\xbb\xbf"
                             "format: 1\r\ntitle: 1942\r\nprefabs:\r\n  hero:\r\n"),
                     "{'format':1,'title':'1942','prefabs':{'hero':{}}}");
    ck_assert_str_eq(json_of(PART("size: [1, 0.1, 2], color: $tint, show: yes, lift: $on")),
                     "{'format':1,'prefabs':{'hero':{'parts':[{'shape':'box','size':[1.0,0.1,2.0],"
                     "'color':'$tint','show':true,'lift':'$on'}]}}}");
    ck_assert_str_eq(json_of(ACTION("command: rally, point: at, with: {size: 3, cry: 7}")),
                     "{'format':1,'rooms':{'field':{'actions':[{'command':'rally','point':'at',"
                     "'with':{'size':3,'cry':'7'}}]}}}");
}

TEST(what_the_page_can_use_is_accepted) {
    const char *const looks[] = {
        FIGURE("parts: [{model: not/drawn yet.obj}]"),
        FIGURE("parts: [], label: {text: \"$hp-$체력-최대. $$cash, $ and $hp|countdown\"}"),
        PART("color: $motto, hide: $motto, glow: true"),
        ROOM("hud: [\"$vault.gold of $hp.\"], result: $result, events: {zap: {text: $value}}"),
        ROOM("actions: [{command: wave, key: F12}, {command: wave, key: Digit0}, {command: wave}]"),
        "{format: 1, rooms: {board: {hud: [$gold]}}, teams: {red: '#FF0000'}}",
        "{format: 1, props: {tree: {parts: [{shape: cone}]}}}",
    };
    for (size_t i = 0; i < RW_COUNT_OF(looks); i++)
        ck_assert_str_ne(json_of(looks[i]), "{}");
}

TEST(each_mistake_is_reported_once_with_its_cause) {
    static const char *const cases[][2] = {
        {"title: x", "dir/look.yaml:1:1: missing key \"format\""},
        {"{format: 2, new: 1}", "needs a newer Roomwire"},
        {"[1]", "a map"},
        {"{format: 1, titel: x}", "did you mean \"title\""},
        {"format: 1\nground: #112233", "\"#rrggbb\", in quotes"},
        {"{format: 1, teams: {rde: '#112233'}}", "unknown team \"rde\""},
        {"{format: 1, props: {tre: {}}}", "did you mean \"tree\""},
        {"{format: 1, props: {tree: {parts: [{shape: box, show: $on}]}}}", "has no properties"},
        {"{format: 1, prefabs: {herro: {label: {text: $hp}}}}", "did you mean \"hero\""},
        {"{format: 1, rooms: {feld: {hud: [$hp]}}}", "did you mean \"field\""},
        {"{format: 1, rooms: {board: {hud: [$pin]}}}", "unknown visible property \"pin\""},
        {FIGURE("parts: [{size: 1}]"), "either a `shape` or a `model`"},
        {FIGURE("parts: [{shpe: box}]"), "did you mean \"shape\""},
        {FIGURE("parts: [{shape: spere}]"), "did you mean \"sphere\""},
        {FIGURE("parts: [{model: ../game.yaml}]"), "inside assets/"},
        {FIGURE("parts: [{model: 'https://example.com/a.obj'}]"), "inside assets/"},
        {FIGURE("bar: {max: 3}"), "missing key \"value\""},
        {FIGURE("label: {text: 'a $moto'}"), "did you mean \"motto\""},
        {FIGURE("label: {text: $vault.gold}"), "only its own"},
        {PART("model: a.obj"), "either a `shape` or a `model`"},
        {PART("size: [1, -1, 1]"), "-1"},
        {PART("opacity: 2"), "opacity"},
        {PART("color: red"), "or team"},
        {PART("color: $hp"), "color cannot use property \"hp\" of type int"},
        {PART("lift: $motto"), "lift cannot use"},
        {PART("show: $plan"), "server-only"},
        {ROOM("hud: [$valt.gold]"), "did you mean \"vault\""},
        {ROOM("hud: [$vault.pin]"), "server-only"},
        {ROOM("hud: [$gold]"), "unknown property \"gold\""},
        {ROOM("hud: [[a]]"), "text"},
        {ROOM("events: {zapp: {}}"), "did you mean \"zap\""},
        {ROOM("events: {zap: {text: $hp}}"), "only $value"},
        {ROOM("result: $winner"), "only $result"},
        {ROOM("actions: [{command: wave, key: KeyA}, {command: wave, key: KeyA}]"), "already"},
        {ROOM("actions: [wave]"), "a map"},
        {ACTION("command: wav"), "did you mean \"wave\""},
        {ACTION("command: grant"), "no player can send"},
        {ACTION("command: wave, key: r"), "such as KeyR"},
        {ACTION("command: rally, point: at"), "needs its argument \"size\""},
        {ACTION("command: rally, point: at, with: {size: 10}"), "above the max"},
        {ACTION("command: rally, point: size, with: {at: [0, 0, 0]}"), "needs a vec3"},
        {ACTION("command: rally, point: at, with: {size: 1, at: [0, 0, 0]}"), "also given"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++) {
        const char *report = NULL;
        ck_assert_msg(!try_load(bundle_with(game, cases[i][0]), &report), "%s", cases[i][0]);
        ck_assert_msg(strstr(report, cases[i][1]) && !strchr(report, '\n')[1], "%s gives:\n%s",
                      cases[i][0], report);
    }
}

TEST(beside_a_broken_game_only_forms_are_checked) {
    const char *report = NULL;
    try_load(bundle_with(HEAD, PART("show: $on, colour: team")), &report);
    ck_assert_ptr_nonnull(strstr(report, "did you mean \"color\""));
    ck_assert_ptr_null(strstr(report, "hero"));
}
