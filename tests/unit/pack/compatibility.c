#include "pack/compatibility.h"

#include "fixture.h"

static const char *losses(const char *old, const char *next, const char *kind) {
    static rw_arena arena;
    rw_losses found = {0};
    for (int repeat = 0; repeat < 2; repeat++)
        rw_pack_losses(load(old), load(next), kind, &found, &arena);
    const char *all = "";
    RW_EACH (loss, found)
        all = rw_arena_format(&arena, "%s%s;", all, *loss);
    RW_FREE(found);
    return all;
}

TEST(additions_numeric_changes_and_behaviours_lose_nothing) {
    ck_assert_str_eq(
        losses(GAME("properties: {a: int, b: bool}, pool: {prewarm: 1}, outputs: {o: bool},"
                    "behaviours: {homing: {speed: 1}}",
                    "jobs: {j: {args: {n: int}, do: []}}"),
               GAME("properties: {c: text, b: int, a: float}",
                    "teams: [red], persistent: true, objects: [{name: o, prefab: p}],"
                    "jobs: {j: {args: {m: {type: int, default: 1}, n: float}, do: []}}"),
               "r"),
        "");
}

TEST(each_loss_is_named_once) {
    static const struct {
        const char *old, *next, *losses;
    } cases[] = {
        {GAME("properties: {a: int, b: text}", ""), GAME("properties: {b: int}", ""),
         "the property p.a is gone;the property p.b changes from text to int;"},
        {GAME("", ""), HEAD "rooms: {r: {}}", "the prefab p is gone;"},
        {GAME("", ""), HEAD "rooms: {s: {}}", "the kind r is gone, and there are rooms of it;"},
        {GAME("", "jobs: {j: {do: []}}"), GAME("", ""), "the job j of r is gone;"},
        {GAME("", "jobs: {j: {args: {a: int}, do: []}}"),
         GAME("", "jobs: {j: {args: {b: int}, do: []}}"),
         "the argument a of the job j is gone;the new argument b of the job j has no default;"},
        {GAME("", "teams: [a, b]"), GAME("", "teams: [b, c]"), "the team a of r is gone;"},
        {GAME("", "objects: [{name: o, prefab: p}]"), GAME("", ""),
         "the object o of r is gone, or is no longer a p;"},
        {GAME("", "player: p"), GAME("", ""), "a player of r is no longer a p;"},
        {HEAD "webhooks: {w: 'http://backend.test'}\nrooms: {r: {}}", HEAD "rooms: {r: {}}",
         "the webhook w is gone;"},
        {GAME("", "persistent: true"), GAME("", ""),
         "r is no longer persistent, so its empty rooms would end;"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_str_eq(losses(cases[i].old, cases[i].next, "r"), cases[i].losses);
}
